"""Find a member by identifier or name."""

import re
import unicodedata
from numbers import Integral

import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.text import match_key


def find_person(people: pd.DataFrame, member: int | str) -> list[int | str]:
    """One person's identifiers among ``people``, the index of a table of ``name`` and any ``bioguide_id``."""
    bioguide = people.get("bioguide_id", pd.Series("", people.index)).fillna("")
    people = people.assign(person=bioguide.mask(bioguide == "", people.index.astype(str)))
    found = people[(people.index.map(match_key) == match_key(member)) | (people["person"] == str(member))]
    if found.empty and not isinstance(member, Integral):
        closeness = people["name"].map(lambda name: _closeness(name_words(str(member)), name_words(name)))
        found = people[(closeness > 0) & (closeness == closeness.max())]
    if found.empty:
        surname = set(name_words(str(member))[-1:])
        similar = people[[not surname.isdisjoint(name_words(name)) for name in people["name"]]]
        hint = "" if similar.empty else f"; perhaps {_choices(similar)}"
        raise DataError(f"no member is called {member!r}{hint}")
    if found["person"].nunique() > 1:
        raise DataError(
            f"{member!r} fits {len(found)} members; give more of the name or an id: {_choices(found)}"
        )
    return found.index.tolist()


def _choices(people: pd.DataFrame) -> str:
    return "; ".join(f"{name} ({identifier})" for identifier, name in people["name"].head(8).items())


def name_words(name: str) -> list[str]:
    """The words of a name, without case or accents."""
    return re.findall(r"\w+", re.sub("[\u0300-\u036f']", "", unicodedata.normalize("NFKD", name.casefold())))


def _closeness(asked: list[str], name: list[str]) -> int:
    """Zero unless every word asked for begins a word of the name. Whole words count for more."""
    if not asked or not all(any(word.startswith(start) for word in name) for start in asked):
        return 0
    return 1 + sum(word in name for word in asked)
