from dataclasses import replace

import pytest

from party_loyalty import write_report
from party_loyalty.cli import main


def test_the_command_remakes_the_same_page_from_a_moved_folder(small_run, tmp_path):
    replace(small_run).save(tmp_path / "run")
    page = (tmp_path / "run").rename(tmp_path / "moved") / "report.html"
    written = page.read_bytes()
    page.unlink()
    assert main(["report", str(page.parent)]) == 0
    assert page.read_bytes() == written


def test_only_a_report_is_replaced(small_run, tmp_path):
    path = write_report(small_run, tmp_path / "page.html")
    assert write_report(small_run, path) == path
    path.write_text("my notes")
    with pytest.raises(FileExistsError, match="is not a report"):
        write_report(small_run, path)
    assert path.read_text() == "my notes"


def test_an_unsaved_run_needs_a_path(small_run):
    with pytest.raises(ValueError, match="give a path"):
        write_report(small_run)


@pytest.mark.parametrize("arguments", [[], ["run", "--published"]])
def test_the_command_takes_a_run_or_the_published_scores(arguments, capsys):
    with pytest.raises(SystemExit):
        main(["report", *arguments])
    assert "--published" in capsys.readouterr().err
