"""Spellings of yea and nay."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.text import is_missing, match_key

type Codes = Mapping[Any, int | str | None]

UNKNOWN = 2
EXAMPLE = "1=yea,2=nay,9=missing"

_SPELLINGS = {
    1: "yea,aye,yes,y,yay,for,in favor,in favour,support,supports,true,paired yea,announced yea",
    -1: "nay,no,n,against,oppose,opposes,opposed,false,paired nay,announced nay",
    0: "absent,abstain,abstained,abstention,present,not voting,did not vote,nv,excused,missing,none,neither,"
    "free,free vote,no position,not a member",
}
_WORDS = {word: sign for sign, words in _SPELLINGS.items() for word in words.split(",")}
_NUMBERS = {"1": 1, "-1": -1, "0": 0}


def _key(code: object) -> str:
    return re.sub(r"(?<=\w)[_-]", " ", match_key(code).removeprefix("+"))


def _meaning(code: object, meaning: object) -> int:
    sign = (_WORDS | _NUMBERS | {"": 0}).get(_key(meaning))
    if sign is None:
        raise DataError(f"the code {code!r} must mean 'yea', 'nay' or 'missing', not {meaning!r}")
    return sign


def decode(texts: Collection[str], codes: Codes | None = None, *, binary: bool = True) -> np.ndarray:
    """+1, -1, 0 or ``UNKNOWN`` for each of the distinct cells of a column of votes or directions.

    ``codes`` comes first, then the usual words. Numbers are read unaided only if they are +1/-1, +1/0/-1
    or, if ``binary``, 1/0, and 0 can mean just one thing.
    """
    given = {_key(code): _meaning(code, meaning) for code, meaning in (codes or {}).items()}
    keys = [_key(text) for text in texts]
    known = _WORDS | dict.fromkeys(np.array(keys)[is_missing(pd.Series(keys, dtype="str"))], 0)
    if not any(given.values()):
        known |= {"1": 1, "-1": -1}
        if "-1" in keys:
            known["0"] = 0
        elif binary and "1" in keys and "+1" not in list(texts) and all(known.get(key) != -1 for key in keys):
            known["0"] = -1
    known |= given
    return np.array([known.get(key, UNKNOWN) for key in keys], dtype=np.int8)


def advice(texts: Collection[str], argument: str, example: str = EXAMPLE) -> str:
    """What to do about a code that ``decode`` does not know."""
    found = ", ".join(repr(text[:20]) for text in sorted(texts)[:12]) + (", ..." if len(texts) > 12 else "")
    flag = "--" + argument.replace("_", "-")
    return (
        f"is unknown or ambiguous among {found}; say in `{argument}` which codes mean yea, nay and missing "
        f"(on the command line, as in {flag} {example})"
    )
