import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("package", "allowed"),
    [
        ("data_prep", {"data_prep"}),
        ("models", {"data_prep", "models"}),
        ("analysis", {"data_prep", "models", "analysis"}),
    ],
)
def test_imports_run_one_way(package, allowed):
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py"))
    assert (
        set(re.findall(r"^\s*(?:from|import) party_loyalty(?:\.| import )(\w+)", source, re.MULTILINE))
        == allowed
    )
