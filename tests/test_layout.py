"""Imports run one way, with no circle. One inside a function, or for typing alone, counts like any other."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["data_prep", "models", "analysis", "workflow"]


def module_name(path):
    parts = [part for part in path.with_suffix("").parts if part not in ("workflow", "__init__")]
    return ".".join(["party_loyalty", *parts])


def named_modules(node, package):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        above = [package.rsplit(".", node.level - 1)[0]] if node.level else []
        return [".".join([*above, *filter(None, [node.module]), alias.name]) for alias in node.names]
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
        return [argument.value for argument in node.args if isinstance(argument, ast.Constant)]
    return []


def import_graph(root):
    """What each module imports. A package imports what its stub exports, which it loads on first use."""
    files = [path.relative_to(root) for layer in LAYERS for path in (root / layer).rglob("*")]
    files = [path for path in files if path.suffix in (".py", ".pyi")]
    graph = {module_name(path): set() for path in files}
    for path in files:
        for node in ast.walk(ast.parse((root / path).read_text(encoding="utf-8"))):
            for name in named_modules(node, module_name(path.with_name("__init__.py"))):
                graph[module_name(path)] |= {name if name in graph else name.rpartition(".")[0]} & set(graph)
    return graph


def layer(module):
    name = [*module.split("."), ""][1]
    return LAYERS.index(name if name in LAYERS else "workflow")


def test_imports_run_one_way():
    imports = [(module, other) for module, others in import_graph(ROOT).items() for other in others]
    assert len(imports) > 300
    assert [(module, other) for module, other in imports if layer(other) > layer(module)] == []


def test_there_is_no_circle():
    TopologicalSorter(import_graph(ROOT)).prepare()


@pytest.mark.parametrize(
    "line",
    [
        "from party_loyalty.a import f",
        "import party_loyalty.a",
        "from party_loyalty import a",
        "from .a import f",
        "import_module('party_loyalty.a')",
    ],
)
def test_a_circle_inside_a_function_is_found(tmp_path, line):
    (tmp_path / "workflow").mkdir()
    (tmp_path / "workflow" / "a.py").write_text("from party_loyalty.b import g")
    (tmp_path / "workflow" / "b.py").write_text(f"def g():\n    {line}")
    with pytest.raises(CycleError):
        TopologicalSorter(import_graph(tmp_path)).prepare()
