import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import xarray as xr

from party_loyalty.data_prep import DataError, load_voteview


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
        server.requests, server.fault = [], None
        monkeypatch.setenv("PARTY_LOYALTY_VOTEVIEW_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_downloads_once_and_records_hashes(server, site, capsys):
    expected = load_voteview(112, data_dir=site, positions=[])
    for _ in range(2):
        xr.testing.assert_identical(load_voteview(112, positions=[]), expected)
    assert server.requests == [f"/{kind}/H112_{kind}.csv" for kind in ("members", "rollcalls", "votes")]
    assert "100%" in capsys.readouterr().err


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
