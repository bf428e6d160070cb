"""Name the measures that a sentence of the Record or a line of Voteview cites."""

import re

_CITATION = re.compile(
    r"\b(?:(?P<chamber>H|S)(?:\. ?|ouse |enate )"
    r"(?P<form>R\.?|(?:J\. ?|Joint |Con\. ?|Concurrent )?Res(?:\.|olution))"
    r"|(?<![A-Z]\.)S\.) ?(?P<number>\d{1,5})\b"
)


def cited_measures(text: str) -> list[str]:
    """Measures in order of mention, spelled as in Voteview: ``H. Con. Res. 9`` is ``HCONRES9``."""
    names = []
    for cited in _CITATION.finditer(text):
        form = cited["form"] or ""
        prefix = "J" if form.startswith("J") else "CON" if form.startswith("C") else ""
        names.append(
            f"{cited['chamber'] or 'S'}{prefix}{'RES' if 'Res' in form else form[:1]}{cited['number']}"
        )
    return names
