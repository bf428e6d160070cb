"""The tables, matrices and lists in R's .rda and .rds files.

rdata parses the file. Its converter is not used, since it fails on a workspace's functions and drops the
shape of a text matrix.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files import cells

R_SUFFIXES = (".rda", ".rdata", ".rds")

_COMPRESSIONS = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz"}
_LATIN1, _UTF8 = 4, 8  # a string's flags


def read_r_objects(path: Path, encoding: str | None = None) -> dict[str, Any]:
    """Each object by name: a DataFrame for a matrix too, a dict for a list, an array, or else ``None``.

    ``encoding`` is that of text which the file does not mark, as R before 3.6 did not.
    """
    from rdata.parser import parse_data

    cells.check_file(path)
    with cells.reading(path), warnings.catch_warnings(action="ignore"):
        try:
            parsed = parse_data(_unpacked(path))
            top = _convert(parsed.object, encoding or parsed.extra.encoding or "utf-8")
        except (NotImplementedError, AssertionError, RecursionError) as error:
            raise DataError(
                f'{path}: cannot be read as R data; save the votes alone, as in saveRDS(rc, "rc.rds")'
            ) from error
    return top if parsed.object.info.type.name == "LIST" else {path.stem: top}


def _unpacked(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(5)
    suffix = next((suffix for magic, suffix in _COMPRESSIONS.items() if start.startswith(magic)), "")
    opener = cells.OPENERS.get(suffix, open)
    with opener(path, "rb") as file:
        while file.read(2**24):
            cells.check_bytes(path, file.tell(), cells.MAX_UNPACKED_BYTES)
        file.seek(0)
        content = file.read()
    if content.startswith(tuple(_COMPRESSIONS)):  # rdata would unpack it again, without a limit
        raise ValueError("it is compressed twice")
    return content


def _pairs(node: Any, encoding: str) -> Iterator[tuple[str, Any]]:
    while node is not None and node.info.type.name == "LIST":
        symbol = node.tag and (node.tag.referenced_object or node.tag)
        yield (_text(symbol.value, encoding) if symbol else None) or "", _convert(node.value[0], encoding)
        node = node.value[1]


def _text(node: Any, encoding: str) -> str | None:
    codec = "utf-8" if node.info.gp & _UTF8 else "cp1252" if node.info.gp & _LATIN1 else encoding
    return None if node.value is None else node.value.decode(codec)


def _convert(node: Any, encoding: str) -> Any:
    kind = node.info.type.name
    if kind == "LIST":
        return dict(_pairs(node, encoding))
    if kind not in ("VEC", "STR", "INT", "REAL", "LGL"):
        return None
    facts = dict(_pairs(node.attributes, encoding))
    classes = list(facts.get("class", []))
    if kind == "VEC":
        items = [_convert(item, encoding) for item in node.value]
        names = facts.get("names", [None] * len(items))
        if "data.frame" in classes:
            columns = [pd.Series(v, name=k) for k, v in zip(names, items, strict=True) if _is_vector(v)]
            frame = pd.concat(columns, axis=1) if columns else pd.DataFrame()
            rows = facts.get("row.names", [None])
            return frame.set_axis(pd.Index(rows, dtype="str")) if _is_text(rows) else frame
        unique = len(set(names)) == len(items) and all(names)
        return dict(zip(names if unique else map(str, range(1, len(items) + 1)), items, strict=True))

    if kind == "STR":
        values = np.array([_text(item, encoding) for item in node.value], dtype=object)
    else:
        numbers = np.ma.asarray(node.value).ravel(order="F")
        if "levels" in facts:
            values = np.array([None, *facts["levels"]], dtype=object)[np.ma.filled(numbers, 0)]
        else:
            values = np.ma.filled(numbers.astype(float), np.nan)
        if "Date" in classes:
            values = pd.to_datetime(values, unit="D").to_numpy()
    if len(facts.get("dim", [])) != 2:
        return values
    rows, columns = (facts.get("dimnames") or {"1": None, "2": None}).values()
    matrix = values.reshape(facts["dim"].astype(int), order="F")
    return pd.DataFrame(matrix, rows, np.arange(1, matrix.shape[1] + 1) if columns is None else columns)


def _is_vector(value: Any) -> bool:
    return isinstance(value, np.ndarray)


def _is_text(values: Any) -> bool:
    return len(values) > 0 and isinstance(values[0], str)
