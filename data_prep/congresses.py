"""Lists of Congresses as people write them."""

import re
from collections.abc import Iterable
from numbers import Integral

import numpy as np

from party_loyalty.data_prep.errors import DataError

type Congresses = int | str | Iterable[int]

_NUMBER = r"\s*(\d{1,4})(?:st|nd|rd|th)?\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:[-\N{{EN DASH}}:]{_NUMBER})?", re.IGNORECASE)


def parse_congresses(congresses: Congresses) -> list[int]:
    """Sorted, distinct numbers from ``112``, ``range(103, 114)``, ``"103-113"`` or ``"103,105-107"``."""
    if isinstance(congresses, str):
        numbers = [number for part in congresses.split(",") for number in _expand(part)]
    else:
        numbers = list(congresses) if isinstance(congresses, Iterable) else [congresses]
    if not numbers or not all(isinstance(number, Integral) for number in numbers):
        raise DataError(f"{congresses!r} names no Congress: write it like 112, 103-113 or 103,105-107")
    return sorted({int(number) for number in numbers})


def _expand(part: str) -> range:
    match = _RANGE.fullmatch(part)
    numbers = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    if not numbers:
        raise DataError(f"{part.strip()!r} names no Congress: write it like 112, 103-113 or 103,105-107")
    return numbers


def opening_day(congress: int) -> str:
    """The day on which the terms of a US Congress begin, in ISO form."""
    return f"{1787 + 2 * congress}-{'01-03' if congress >= 74 else '03-04'}"


def format_congresses(numbers: Iterable[int]) -> str:
    """The reverse of ``parse_congresses``, such as ``103-105, 107``."""
    values = np.unique(list(numbers))
    runs = np.split(values, np.flatnonzero(np.diff(values) > 1) + 1)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
