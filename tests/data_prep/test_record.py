"""Positions from a small invented House, and from the real Record where it is at hand."""

import argparse
import io
import os
import tarfile
import textwrap
import threading
import zipfile
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

from party_loyalty.commands import positions as command
from party_loyalty.data_prep import DataError, Filters, load_voteview, read_positions
from party_loyalty.data_prep.files.writing import write_csv
from party_loyalty.data_prep.record import derive_positions, govinfo
from party_loyalty.data_prep.record.granules import read_granules
from party_loyalty.data_prep.record.speeches import collect

DAY, NEXT_DAY = "2021-03-02", "2021-03-03"
MEMBERS = [
    ("ADLER, Ann", 100, "NM"),
    ("BOYD, Ben", 100, "OH"),
    ("COLE, Cy", 200, "TX"),
    ("COLE, Di", 200, "IA"),
    ("DUNN, Ed", 100, "ME"),
    ("EAMES, Flo", 200, "UT"),
]
OFFICES = [
    ("speaker", 1),
    ("majority_leader", 2),
    ("minority_leader", 3),
    ("majority_whip", 5),
    ("minority_whip", 6),
]
# Date, bill, question and the Democrats' side. Republicans take the other, and the Speaker never votes.
ROLLS = [
    (DAY, "HR7", "On Motion to Recommit", -1),
    (DAY, "HRES9", "On Motion to Table", 1),
    (NEXT_DAY, "HR7", "On Agreeing to the Amendment", -1),
    (NEXT_DAY, "HR7", "On Agreeing to the Amendment", 1),
    (NEXT_DAY, "HR7", "On Passage", 1),
    (NEXT_DAY, "", "On Motion to Suspend the Rules and Pass Certain Bills", 1),
]
ARGUMENT = "Families in every town of this country have waited long enough for an answer from us. " * 22
CALL_UP = "Mr. DUNN. Mr. Speaker, pursuant to House Resolution 5, I call up the bill (H.R. 7) on widgets."
YIELD = "Mr. DUNN. Mr. Speaker, I yield 1 minute to my friend."


def granule(*paragraphs):
    """Paragraphs set as the Record sets them. A number is a roll call; a leading space centres a line."""
    lines = [" " * 20 + "WIDGETS", ""]
    for text in paragraphs:
        text = f" [Roll No. {text}]" if isinstance(text, int) else text
        lines.append(
            f"\n{' ' * 12}{text}\n" if text[0] == " " else textwrap.fill(text, 72, initial_indent="  ")
        )
    return "\n".join(lines) + "\n"


@pytest.fixture
def house(tmp_path):
    """Voteview's files and a roster, as the keywords of ``derive_positions``."""
    members = pd.DataFrame(MEMBERS, columns=["bioname", "party_code", "state_abbrev"]).assign(
        icpsr=range(1, 7)
    )
    rolls = pd.DataFrame(ROLLS, columns=["date", "bill_number", "vote_question", "side"])
    rolls = rolls.assign(
        rollnumber=rolls.index + 1, clerk_rollnumber=rolls.index + 11, session=1, vote_desc=""
    )
    votes = rolls.merge(members[1:], how="cross")
    votes["cast_code"] = ((votes["side"] == 1) == (votes["party_code"] == 100)).map({True: 1, False: 6})
    members["bioguide_id"] = "X" + members["icpsr"].astype(str)
    for kind, table in {"members": members, "rollcalls": rolls, "votes": votes}.items():
        table.assign(congress=117, chamber="House").to_csv(tmp_path / f"H117_{kind}.csv", index=False)
    leaders = pd.DataFrame(
        (
            role,
            "R" if "minority" in role else "D",
            MEMBERS[icpsr - 1][0].split(",")[0].title(),
            icpsr,
            "2021-01-03",
            "",
        )
        for role, icpsr in OFFICES
    ).set_axis(["role", "party", "name", "icpsr", "start", "end"], axis=1)
    return {"data_dir": tmp_path, "leaders": leaders}


def write_record(house, today, tomorrow=None):
    folder = house["data_dir"] / "record"
    folder.mkdir(exist_ok=True)
    for day, paragraphs in {DAY: today, NEXT_DAY: tomorrow}.items():
        if paragraphs:
            (folder / f"CREC-{day}-pt1-PgH10.txt").write_text(granule(*paragraphs))
    return folder


def coded(house, today, tomorrow=None, **options):
    table = derive_positions(117, record=write_record(house, today, tomorrow), **house, **options)
    return list(table[["leader", "rollnumber", "direction"]].itertuples(index=False, name=None))


FOR_THE_BILL = [CALL_UP, YIELD, f"Mr. BOYD. {ARGUMENT} I urge my colleagues to pass this bill."]


def test_a_speech_on_the_bill_skips_the_motion_to_recommit_and_waits_for_passage(house):
    recommit = ["The SPEAKER pro tempore. The question is on the motion to recommit.", 11]
    assert coded(house, FOR_THE_BILL + recommit) == [("Boyd", 5, 1)]


def test_one_speech_can_hold_two_positions(house):
    speech = f"Mr. COLE of Texas. {ARGUMENT} Vote for the motion to recommit and vote against this bill."
    offer = " Motion to Recommit Offered by Ms. Eames"
    assert coded(house, [CALL_UP, YIELD, offer, speech]) == [("Cole", 1, 1), ("Cole", 5, -1)]


def test_a_postponed_amendment_is_found_by_its_number(house):
    def resumed(number, roll):
        business = (
            "The CHAIR. The unfinished business is the demand for a recorded vote on amendments en bloc."
        )
        return [f" Amendments En Bloc No. {number} Offered by Mr. Dunn of Maine", business, roll]

    speech = f"Mr. BOYD. I rise in support of this amendment. {ARGUMENT} Vote for the amendment."
    today = [CALL_UP, " Amendments En Bloc No. 2 Offered by Mr. Dunn of Maine", YIELD, speech]
    assert coded(house, today, [*resumed(1, 13), *resumed(2, 14)]) == [("Boyd", 4, 1)]


def test_a_bill_passed_in_a_bundle(house):
    today = ["Mr. DUNN. I move to suspend the rules and pass the bill (H.R. 30).", *FOR_THE_BILL[1:]]
    bundle = "Mr. DUNN. I move to suspend the rules and pass the bills: H.R. 29, H.R. 30, and S. 4."
    assert coded(house, today, [bundle, "The SPEAKER. The question is on the motion.", 16]) == [
        ("Boyd", 6, 1)
    ]


def test_words_give_the_direction_when_the_leader_did_not_vote_and_tabling_inverts_them(house):
    today = [
        "Mr. DUNN. I call up the resolution (H. Res. 9).",
        YIELD,
        f"Ms. ADLER. {ARGUMENT} I urge my colleagues to support this resolution.",
        "The SPEAKER pro tempore. The question is on the motion to table.",
        12,
    ]
    assert coded(house, today) == [("Adler", 2, -1)]


def test_an_appeal_that_the_leaders_vote_contradicts_does_not_decide(house):
    speech = f"Mr. BOYD. I urge you to pass this bill. {ARGUMENT} They say: please vote against this bill."
    table = derive_positions(117, record=write_record(house, [CALL_UP, YIELD, speech]), **house)
    assert table[["direction", "sentence"]].values.tolist() == [[1, "I urge you to pass this bill."]]


@pytest.mark.parametrize(("absent", "source"), [([], "floor_leader"), ([2], "whip")])
def test_without_a_vote_or_an_appeal_the_next_in_rank_gives_the_direction(house, absent, source):
    path = house["data_dir"] / "H117_votes.csv"
    votes = pd.read_csv(path)
    votes[~votes["icpsr"].isin(absent)].to_csv(path, index=False)
    record = write_record(house, [CALL_UP, YIELD, f"Ms. ADLER. This bill is overdue. {ARGUMENT}"])
    table = derive_positions(117, record=record, **house)
    assert table[["rollnumber", "direction", "direction_from"]].values.tolist() == [[5, 1, source]]


def test_a_voice_vote_ends_the_matter(house):
    voice = ["The SPEAKER. The question is on the passage of the bill.", "The bill was passed."]
    assert coded(house, FOR_THE_BILL + voice) == []


@pytest.mark.parametrize("who", ["The SPEAKER.", "Ms. COLE of Iowa.", "Mr. COLE.", "Ms. EAMES."])
def test_the_chair_namesakes_and_whips_are_not_leaders(house, who):
    assert coded(house, [CALL_UP, YIELD, f"{who} {ARGUMENT} I urge you to defeat this bill."]) == []


def test_whips_on_request(house):
    today = [CALL_UP, YIELD, f"Ms. EAMES. {ARGUMENT} I urge you to defeat this bill."]
    assert coded(house, today, whips=True) == [("Eames", 5, -1)]


def test_a_leader_counts_only_while_in_office(house):
    house["leaders"].loc[1, "start"] = NEXT_DAY
    assert coded(house, FOR_THE_BILL) == []


def test_unknown_and_missing_leaders(house):
    roster = house["leaders"]
    with pytest.raises(DataError, match=r"unknown leader.*Boyd with ICPSR id 5"):
        coded(house | {"leaders": roster.replace({"icpsr": {2: 5}})}, FOR_THE_BILL)
    with pytest.raises(DataError, match="no speaker for Congress 117"):
        coded(house | {"leaders": roster[1:]}, FOR_THE_BILL)


def package(day, paragraphs, page_id="H10"):
    """A day as govinfo packs it, with a Senate granule and a PDF."""
    page = "<html><body><pre>\n[{}]\nFrom the Congressional Record Online\n\n{}</pre></body></html>"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(
            f"CREC-{day}/html/CREC-{day}-pt1-Pg{page_id}.htm", page.format("House", granule(*paragraphs))
        )
        archive.writestr(f"CREC-{day}/html/CREC-{day}-pt1-PgS10.htm", page.format("Senate", ""))
        archive.writestr(f"CREC-{day}/pdf/CREC-{day}.pdf", "%PDF")
    return content.getvalue()


def test_folders_and_archives_agree_and_damage_is_named(house, tmp_path, caplog):
    expected = derive_positions(117, record=write_record(house, FOR_THE_BILL), **house)
    assert expected["sentence"].tolist() == ["I urge my colleagues to pass this bill."]
    assert expected.attrs["missing_days"] == [NEXT_DAY] and NEXT_DAY in caplog.text
    (tmp_path / "day.zip").write_bytes(package(DAY, FOR_THE_BILL))
    with tarfile.open(tmp_path / "day.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "record", "record")
    for path in (tmp_path / "day.zip", tmp_path / "day.tar.xz"):
        pd.testing.assert_frame_equal(derive_positions(117, record=path, **house), expected)
        path.write_bytes(path.read_bytes()[:200])
        with pytest.raises(DataError, match=f"{path.name}: the archive is damaged"):
            derive_positions(117, record=path, **house)
    (tmp_path / "empty").mkdir()
    with pytest.raises(DataError, match="no House granule of Congress 117"):
        derive_positions(117, record=tmp_path / "empty", **house)


def test_damage_that_leaves_an_archive_readable_is_still_refused(house, tmp_path):
    (tmp_path / "day.zip").write_bytes(package(DAY, FOR_THE_BILL))
    with tarfile.open(tmp_path / "day.tar.gz", "w:gz", compresslevel=0) as archive:
        archive.add(write_record(house, FOR_THE_BILL), "record")
    for name, old, new in [("day.zip", b"PgH10", b"PgX10"), ("day.tar.gz", b"pass this", b"stop this")]:
        before, _, after = (tmp_path / name).read_bytes().rpartition(old)
        (tmp_path / name).write_bytes(before + new + after)
        with pytest.raises(DataError, match="the archive is damaged"):
            list(read_granules([tmp_path / name], {DAY}))


def test_the_command_writes_a_file_that_a_fit_takes_and_keeps_an_existing_one(house, tmp_path):
    record = write_record(
        house, [CALL_UP, YIELD, f"Mr. BOYD. =1+1, so I urge you to pass this bill. {ARGUMENT}"]
    )
    house["leaders"].to_csv(tmp_path / "leaders.csv", index=False)
    out, parser = tmp_path / "out.csv", argparse.ArgumentParser()
    command.add_arguments(parser)
    options = {
        "congress": 117,
        "record": record,
        "data": tmp_path,
        "leaders": tmp_path / "leaders.csv",
        "out": out,
    }
    args = parser.parse_args([f"--{name}={value}" for name, value in options.items()])
    assert command.run(args) == 0
    written = read_positions(out)
    assert list(written.columns[:15]) == list(read_positions().columns.drop("page"))
    assert written["sentence"].item().startswith("'=1+1")
    data = load_voteview(117, positions=out, filters=Filters(speaker_elections=False, min_votes=0), **house)
    assert data["signal"].sel(party="D").values.tolist() == [0, 0, 0, 0, 1, 0]
    with pytest.raises(FileExistsError, match="--overwrite"):
        command.run(args)


@pytest.mark.parametrize("saved_as", ["untouched", "csv", "european_csv", "xlsx"])
def test_a_file_corrected_in_a_spreadsheet_reaches_the_signals(house, tmp_path, saved_as):
    today = [
        *FOR_THE_BILL,
        " Motion to Recommit Offered by Ms. Eames",
        f'Mr. COLE of Texas. {ARGUMENT} Vote for the motion to recommit; and vote against this "bill".',
    ]
    path = tmp_path / "out.csv"
    write_csv(derive_positions(117, record=write_record(house, today), **house), path)
    expected = {"D": [0, 0, 0, 0, 1, 0], "R": [1, 0, 0, 0, -1, 0]}
    if saved_as != "untouched":
        sheet = pd.read_csv(path, parse_dates=["vote_date", "speech_date"])
        sheet["direction"] = sheet["direction"].mask(sheet["rollnumber"] == 1)  # struck out
        sheet.loc[len(sheet), ["congress", "rollnumber", "party", "direction"]] = [117, 3, "D", -1]  # added
        expected = {"D": [0, 0, -1, 0, 1, 0], "R": [0, 0, 0, 0, -1, 0]}
    if saved_as == "csv":
        sheet.to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\r\n", date_format="%m/%d/%Y")
    elif saved_as == "european_csv":
        sheet.to_csv(path, index=False, sep=";", decimal=",", date_format="%d.%m.%Y", float_format="%g")
    elif saved_as == "xlsx":
        sheet.to_excel(path := path.with_suffix(".xlsx"), index=False)
    data = load_voteview(117, positions=path, filters=Filters(speaker_elections=False, min_votes=0), **house)
    assert data["signal"].to_pandas().to_dict("list") == expected
    assert data["evidence"].sel(party="R").values[4] == "rule_coded"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A stand-in for govinfo on loopback. ``answers`` maps an issue to its replies; the last repeats.

    The sitemap lists those issues, unless ``sitemap`` is set to another reply.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/sitemap/CREC_2021_sitemap.xml":
                urls = [f"<url><loc>/app/details/CREC-{name}</loc></url>" for name in site.answers]
                replies = [site.sitemap or (200, {}, f"<urlset>{''.join(urls)}</urlset>".encode())]
            else:
                site.asked.append(self.path.removeprefix("/content/pkg/CREC-").removesuffix(".zip"))
                replies = site.answers.get(site.asked[-1], [(404, {}, b"")])
            status, headers, body = replies.pop(0) if len(replies) > 1 else replies[0]
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as site:
        site.answers, site.asked, site.waits, site.sitemap = {}, [], [], None
        monkeypatch.setenv("PARTY_LOYALTY_GOVINFO_URL", f"http://127.0.0.1:{site.server_port}/content/pkg")
        monkeypatch.setenv("PARTY_LOYALTY_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(govinfo.time, "sleep", site.waits.append)
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()


WEB_PAGE = (200, {}, b"\n<!DOCTYPE html><html>Generating File</html>")


def issue(day, page_id="H10"):
    return 200, {}, package(day, FOR_THE_BILL, page_id)


def granule_ids(paths):
    return [granule.id.removeprefix("CREC-") for granule in read_granules(paths, {DAY, NEXT_DAY})]


@pytest.mark.parametrize(
    ("busy", "wait"),
    [((503, {"Retry-After": "45"}, b""), 45), ((503, {"Retry-After": "soon"}, b""), 30), (WEB_PAGE, 30)],
)
def test_download_waits_for_the_zip_caches_the_house_and_lists_absent_days(
    house, server, tmp_path, busy, wait
):
    server.answers[DAY] = [*[busy] * 7, issue(DAY)]
    table = derive_positions(117, **house)
    assert table["rollnumber"].tolist() == [5] and table.attrs["missing_days"] == [NEXT_DAY]
    assert server.waits.count(wait) == 7
    with zipfile.ZipFile(tmp_path / "cache" / "govinfo" / f"CREC-{DAY}.zip") as archive:
        assert archive.namelist() == [f"CREC-{DAY}/html/CREC-{DAY}-pt1-PgH10.htm"]
    server.waits.clear()  # there is a pause before every request
    assert derive_positions(117, **house).attrs["missing_days"] == [NEXT_DAY]
    assert server.waits == []


def test_every_issue_of_a_day_is_fetched_or_none(server):
    server.answers = {
        f"{DAY}-i79": [issue(f"{DAY}-i79")],
        f"{DAY}-i80": [(403, {}, b""), issue(DAY, "H20")],
        NEXT_DAY: [issue(NEXT_DAY)],
        f"{NEXT_DAY}-v167": [issue(NEXT_DAY, "Hnull-7")],
    }
    with pytest.raises(DataError, match=rf"for {DAY} \(the server answered 403\)\. Run"):
        govinfo.fetch_days([DAY, NEXT_DAY])
    assert granule_ids(govinfo.fetch_days([DAY, NEXT_DAY])) == [
        f"{DAY}-i79-pt1-PgH10",
        f"{DAY}-pt1-PgH20",
        f"{NEXT_DAY}-pt1-PgH10",
        f"{NEXT_DAY}-pt1-PgHnull-7",
    ]


@pytest.mark.parametrize("absent", [(404, {}, b""), WEB_PAGE, (302, {"Location": "/error"}, b"")])
def test_without_a_sitemap_an_absent_day_neither_blocks_nor_is_remembered(server, absent):
    server.sitemap, server.answers = (
        absent,
        {DAY: [absent], NEXT_DAY: [issue(NEXT_DAY)], "/error": [WEB_PAGE]},
    )
    assert granule_ids(govinfo.fetch_days([DAY, NEXT_DAY])) == [f"{NEXT_DAY}-pt1-PgH10"]
    server.answers[DAY] = [issue(DAY)]
    assert len(granule_ids(govinfo.fetch_days([DAY, NEXT_DAY]))) == 2


def test_an_early_copy_is_fetched_again_and_serves_if_that_fails(server, caplog):
    server.answers = {DAY: [issue(DAY), (403, {}, b""), issue(DAY, "H20")]}
    for path in govinfo.fetch_days([DAY, NEXT_DAY]):
        os.utime(path, (datetime(2021, 3, 4).timestamp(),) * 2)
    assert granule_ids(govinfo.fetch_days([DAY])) == [f"{DAY}-pt1-PgH10"]
    assert f"cached Record of {DAY}" in caplog.text
    server.answers[NEXT_DAY] = [issue(NEXT_DAY)]
    assert granule_ids(govinfo.fetch_days([DAY, NEXT_DAY])) == [f"{DAY}-pt1-PgH20", f"{NEXT_DAY}-pt1-PgH10"]


@pytest.mark.parametrize("reply", [(429, {}, b""), WEB_PAGE, (200, {}, b"PK cut short")])
def test_a_failed_day_is_named_and_the_next_run_resumes(server, reply):
    server.answers = {DAY: [reply], NEXT_DAY: [issue(NEXT_DAY)]}
    with pytest.raises(DataError, match=f"for {DAY} .*again"):
        govinfo.fetch_days([DAY, NEXT_DAY])
    server.answers[DAY], server.asked = [issue(DAY)], []
    assert len(govinfo.fetch_days([DAY, NEXT_DAY])) == 2
    assert server.asked == [DAY]


def test_a_site_that_is_down_is_left_alone(server):
    days = [f"2021-03-0{day}" for day in range(1, 9)]
    server.answers = {day: [(403, {}, b"")] for day in days}
    with pytest.raises(DataError, match=r"2021-03-05 \(not tried\) and 3 more days"):
        govinfo.fetch_days(days)
    assert server.asked == days[:3]


@pytest.mark.parametrize("name", ["PgH-FrontMatter-2", "PgHnull-7"])
@pytest.mark.parametrize("paged_rolls", [[], [16]])
def test_a_granule_without_a_page_is_read_in_its_place(house, name, paged_rolls):
    record = write_record(house, None, FOR_THE_BILL)
    passage = ["The SPEAKER. The question is on the passage of the bill.", 15]
    (record / f"CREC-{NEXT_DAY}-pt1-{name}.txt").write_text(granule(*passage))
    (record / f"CREC-{NEXT_DAY}-pt1-PgH30.txt").write_text(granule(YIELD, *paged_rolls))
    _, tallies, _ = collect(read_granules([record], {NEXT_DAY}), [])
    assert [tally.question.roll for tally in tallies] == [15, *paged_rolls]
    assert derive_positions(117, record=record, **house)["rollnumber"].tolist() == [5]


def test_the_roll_calls_of_17_may_2022(shared):
    _, tallies, _ = collect(read_granules([shared / "record" / "house_117.tar.xz"], {"2022-05-17"}), [])
    assert [tally.question.roll for tally in tallies] == list(range(188, 208))


def test_a_real_package_reads_as_plain_text(shared):
    granules = list(read_granules([shared / "record" / "CREC-2005-07-20.zip"], {"2005-07-20"}))
    assert len(granules) > 50
    assert not any("<pre>" in granule.text or "Record Online through" in granule.text for granule in granules)


def test_the_shipped_117th_is_the_unedited_output(shared):
    derived = derive_positions(
        117, record=shared / "record" / "house_117.tar.xz", data_dir=shared / "voteview"
    )
    shipped = read_positions().query("congress == 117").drop(columns="page")
    assert shipped.astype(str).values.tolist() == derived[shipped.columns].astype(str).values.tolist()


def test_the_104th_agrees_with_its_labels(shared):
    derived = derive_positions(
        104, record=shared / "record" / "house_104.tar.xz", data_dir=shared / "voteview"
    )
    ours, theirs = (
        set(table[["rollnumber", "party", "direction"]].itertuples(index=False))
        for table in (derived, read_positions().query("congress == 104"))
    )
    assert len(ours & theirs) >= 0.85 * max(len(ours), len(theirs))
