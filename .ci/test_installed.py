"""Run against the installed wheel, from folders outside the checkout."""

import importlib
import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import party_loyalty
from party_loyalty.cli import make_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "workflow/published/CODEBOOK.md"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def folder(tmp_path):
    """A researcher's folder, whose own modules share their names with our subpackages."""
    (tmp_path / "models").mkdir()
    for name in ("analysis.py", "data_prep.py", "workflow.py", "models/__init__.py"):
        (tmp_path / name).write_text("raise RuntimeError('the user\\'s own module was imported')")
    return tmp_path


def test_the_wheel_holds_every_source_file():
    installed = Path(party_loyalty.__file__).parent
    assert not installed.is_relative_to(ROOT)
    listed = subprocess.check_output(
        ["git", "ls-files", "workflow", "analysis", "data_prep", "models"], cwd=ROOT
    )
    names = [name.removeprefix("workflow/") for name in listed.decode().split()]
    assert len(names) > 100
    assert [name for name in names if not (installed / name).is_file()] == []


def test_every_module_imports():
    modules = pkgutil.walk_packages(party_loyalty.__path__, "party_loyalty.")
    assert len([importlib.import_module(module.name) for module in modules]) > 100


def test_the_demo(folder):
    command = Path(sys.executable).with_name("party-loyalty")
    printed = subprocess.check_output([command, "demo", "--out", "demo"], cwd=folder, text=True)
    assert "Against the simulated truth" in printed
    assert party_loyalty.open_run(folder / "demo").converged


@each_page
def test_the_examples(page, folder):
    """Python blocks run in order, except those that need real data. Commands must at least parse."""
    text = page.read_text(encoding="utf-8")
    for line in re.findall(r"^\s*party-loyalty ([a-z]+ [^\[\n]*)$", text.replace("\\\n", ""), re.MULTILINE):
        make_parser().parse_args(shlex.split(re.sub(r"\bN\b", "1", line), comments=True))
    blocks = re.findall(r"(<!-- not run -->\n)?```python\n(.*?)```", text, re.DOTALL)
    for _, block in blocks:
        compile(block, page.name, "exec")
    script = "\n".join(block for marked, block in blocks if not marked)
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)


@each_page
def test_the_links(page):
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        text = target.read_text(encoding="utf-8").lower() if anchor and target.is_file() else ""
        anchors = [
            re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in re.findall(r"^#+ (.*)", text, re.MULTILINE)
        ]
        if not target.exists() or (anchor and anchor not in anchors):
            broken.append(f"{name}#{anchor}")
    assert broken == []
