import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PASSES = "def test_passes(): pass"


@pytest.mark.parametrize(
    ("source", "status"),
    [
        (PASSES, 0),
        ("import pytest\ndef test_skips(): pytest.skip()", 1),
        ("import pytest\npytest.importorskip('no_such_module')", 1),
    ],
    ids=["none", "test", "module"],
)
def test_a_skip_fails_the_run_on_request(tmp_path, source, status):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_one.py").write_text(PASSES)
    (tmp_path / "test_other.py").write_text(source)
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--fail-on-skip"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status and "passed" in done.stdout
