import os
import shutil
import socket
import threading
import time
from datetime import date
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest
import xarray as xr

from party_loyalty.data_prep import DataError, load_voteview
from party_loyalty.data_prep.sources import download


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.server.fault is None or "votes" not in self.path:
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if self.server.fault == "page" else "text/csv")
        self.send_header("Content-Length", "9" if self.server.fault == "page" else "5000")
        self.end_headers()
        self.wfile.write(b"congress,")

    def log_request(self, code, *_):
        self.server.answers.append(code)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PARTY_LOYALTY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def server(site, cache, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        server.requests, server.answers, server.fault = [], [], None
        monkeypatch.setenv("PARTY_LOYALTY_VOTEVIEW_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_downloads_a_past_congress_once_and_records_hashes(server, site, capsys):
    expected = load_voteview(112, data_dir=site, positions=[])
    for _ in range(2):
        xr.testing.assert_identical(load_voteview(112, positions=[]), expected)
    assert server.requests == [f"/{kind}/H112_{kind}.csv" for kind in ("members", "rollcalls", "votes")]
    assert "H112_votes.csv" in capsys.readouterr().err


@pytest.mark.parametrize("fault", ["cut", "page"])
def test_a_bad_download_is_not_kept(server, cache, fault):
    server.fault = fault
    with pytest.raises(DataError, match="--data"):
        load_voteview(112, positions=[])
    assert not list((cache / "voteview" / "votes").iterdir())
    server.fault = None
    assert load_voteview(112, positions=[]).sizes["rollcall"] == 28


def test_unpublished_congress(server):
    with pytest.raises(DataError, match="answered 404"):
        load_voteview(150)


def test_offline(cache, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        monkeypatch.setenv("PARTY_LOYALTY_VOTEVIEW_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(DataError, match=r"connection failed.*--data"):
            load_voteview(112)


@pytest.fixture
def today(monkeypatch):
    """Sets the date. It starts in the middle of the 112th Congress."""

    class Calendar(date):
        today = staticmethod(lambda: now[0])

    now = [date(2011, 6, 1)]
    monkeypatch.setattr(download, "date", Calendar)
    return lambda day: now.__setitem__(0, date.fromisoformat(day))


def add_a_roll_call(site):
    for kind in ("rollcalls", "votes"):
        path = site / kind / f"H112_{kind}.csv"
        table = pd.read_csv(path)
        last = table["rollnumber"].max()
        new = table[table["rollnumber"] == last].assign(rollnumber=last + 1)
        modified = path.stat().st_mtime + 60
        pd.concat([table, new]).to_csv(path, index=False)
        os.utime(path, (modified, modified))


def last_roll_call():
    return load_voteview(112, positions=[])["rollnumber"].values[-1]


def test_a_sitting_congress_is_revalidated_until_it_has_settled(server, site, today):
    assert last_roll_call() == last_roll_call() == 30
    assert server.answers == [200] * 3 + [304] * 3
    add_a_roll_call(site)
    today("2013-01-10")
    assert last_roll_call() == 31
    assert server.answers[6:] == [304, 200, 200]
    add_a_roll_call(site)
    today("2020-01-01")
    assert last_roll_call() == last_roll_call() == 32
    assert len(server.answers) == 12


@pytest.mark.parametrize("fault", ["cut", "page"])
def test_a_failed_refresh_keeps_all_three_files_and_tells_their_age(server, site, today, caplog, fault):
    before = load_voteview(112, positions=[])
    add_a_roll_call(site)
    today("2011-06-11")
    server.fault = fault
    xr.testing.assert_identical(load_voteview(112, positions=[]), before)
    assert "as cached on 2011-06-01, 10 days ago" in caplog.text
    server.fault = None
    assert last_roll_call() == 31


def test_offline_the_cache_serves(server, today, monkeypatch, caplog):
    last_roll_call()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PARTY_LOYALTY_VOTEVIEW_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert last_roll_call() == 30
    assert "0 days ago" in caplog.text and "connection failed" in caplog.text


def test_one_deleted_file_brings_all_three_anew(server, site, cache):
    last_roll_call()
    add_a_roll_call(site)
    (cache / "voteview" / "rollcalls" / "H112_rollcalls.csv").unlink()
    assert last_roll_call() == 31


@pytest.mark.parametrize(("year", "expected"), [(2012, 31), (2014, 30)])
def test_files_cached_without_a_stamp_are_dated_by_their_age(server, site, cache, year, expected):
    shutil.copytree(site, cache / "voteview")
    cached = time.mktime((year, 6, 1, 0, 0, 0, 0, 0, 0))
    os.utime(cache / "voteview" / "votes" / "H112_votes.csv", (cached, cached))
    add_a_roll_call(site)
    assert last_roll_call() == expected
