"""Party labels that mean more than their letters."""

from collections.abc import Collection

import pandas as pd

from party_loyalty.data_prep.files.tables import is_missing, match_key

NO_PARTY = "NA"

US_PARTIES = {
    **dict.fromkeys(["100", "dem", "democrat", "democrats", "democratic"], "d"),
    **dict.fromkeys(["200", "rep", "republican", "republicans", "gop"], "r"),
    **dict.fromkeys(["328", "ind", "independent", "independents"], "i"),
}
_NO_PARTY_WORDS = {"ind", "independent", "independents", "unaffiliated", "nonpartisan", "none"}


def unaffiliated(labels: Collection[str]) -> list[str]:
    """Those of a chamber's party labels that stand for no party."""
    keys = [match_key(label) for label in labels]
    usual = [US_PARTIES.get(key, key) for key in keys]
    american = not {"d", "r"}.isdisjoint(usual)  # elsewhere "I" may be a party's letter
    missing = is_missing(pd.Series(list(labels), dtype="str"))
    return [
        label
        for label, key, short, absent in zip(labels, keys, usual, missing, strict=True)
        if absent or key in _NO_PARTY_WORDS or (american and short == "i")
    ]
