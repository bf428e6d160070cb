"""The manual stays short, names all that is public, and shows what the README's example prints."""

import re
from pathlib import Path

import party_loyalty

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"


def test_the_guides_stay_under_8000_words():
    guides = set(DOCS.glob("*.md")) - {DOCS / "reference.md", DOCS / "architecture.md"}
    assert guides
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in guides) < 8000


def test_the_reference_has_every_public_name():
    packages = [party_loyalty, party_loyalty.analysis, party_loyalty.models, party_loyalty.data_prep]
    code = " ".join(re.findall(r"`([^`]+)`", (DOCS / "reference.md").read_text(encoding="utf-8")))
    assert {name for package in packages for name in package.__all__} <= set(re.findall(r"\w+", code))


def test_the_readme_shows_what_its_example_prints(capsys):
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    code, shown = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", text, re.DOTALL).groups()
    exec(code, {})
    assert capsys.readouterr().out == shown
