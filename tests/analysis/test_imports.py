import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2] / "analysis"


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("depth", [1, 2], ids=["subfolders", "modules"])
def test_imports_form_no_circle(depth):
    graph = {}
    for path in ROOT.rglob("*.py"):
        names = [name[2:] for name in imported(path) if name[:2] == ["party_loyalty", "analysis"]]
        assert all(len(name) > 1 for name in names), f"{path} imports the package that imports it"
        unit = path.relative_to(ROOT).with_suffix("").parts[:depth]
        graph.setdefault(unit, set()).update({tuple(name[:-1][:depth]) for name in names} - {unit})
    assert len(list(TopologicalSorter(graph).static_order())) > depth * 5
