"""Party labels that mean more than their letters."""

from collections.abc import Collection

import pandas as pd

from party_loyalty.data_prep.files.text import is_missing, match_key

NO_PARTY = "NA"

_US_PARTIES = {
    **dict.fromkeys(["100", "dem", "democrat", "democrats", "democratic"], "d"),
    **dict.fromkeys(["200", "rep", "republican", "republicans", "gop"], "r"),
    **dict.fromkeys(["328", "ind", "independent", "independents"], "i"),
}
_NO_PARTY_WORDS = {"ind", "independent", "independents", "unaffiliated", "nonpartisan", "none"}


def party_spellings(labels: Collection[str]) -> dict[str, str]:
    """The label for each ``match_key`` that may name it, such as ``democrats`` for ``D``."""
    own = {match_key(label): label for label in sorted(labels)}
    usual = {_US_PARTIES.get(key, key): label for key, label in own.items()}
    others = {other: usual[short] for other, short in _US_PARTIES.items() if short in usual}
    return usual | others | own


def unaffiliated(labels: Collection[str]) -> list[str]:
    """Those of a chamber's party labels that stand for no party."""
    keys = [match_key(label) for label in labels]
    usual = [_US_PARTIES.get(key, key) for key in keys]
    american = not {"d", "r"}.isdisjoint(usual)  # elsewhere "I" may be a party's letter
    missing = is_missing(pd.Series(list(labels), dtype="str"))
    return [
        label
        for label, key, short, absent in zip(labels, keys, usual, missing, strict=True)
        if absent or key in _NO_PARTY_WORDS or (american and short == "i")
    ]
