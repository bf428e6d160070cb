"""Name the measure and the kind of question in a sentence of the Record or a line of Voteview."""

import re

_CITATION = re.compile(
    r"\b(?:(?P<chamber>H|S)(?:\. ?|ouse |enate )"
    r"(?P<form>R\.?|(?:J\. ?|Joint |Con\. ?|Concurrent )?Res(?:\.|olution))"
    r"|(?<![A-Z]\.)S\.) ?(?P<number>\d{1,5})\b"
)

# The first match names the kind, so a motion comes before whatever it is a motion about.
_KINDS = {
    kind: re.compile(pattern, re.I)
    for kind, pattern in {
        "routine": r"journal|adjourn(?!ment)|committee (?:do now )?rise|reconsider\b(?! the bill)|quorum"
        r"|election of (?:the )?speaker|clos\w+ portions",
        "table": r"\btabl(?:e|ing)\b",
        "recommit": r"\b(?:re)?commit\b",
        "instruct": r"instruct",
        "previous_question": r"previous question",
        "other": r"\brefer\b|postpone\b|consider(?:ation of)? the|ruling|decision of the chair"
        r"|enacting clause"
        r"|engrossment|to proceed|to sit",
        "final": r"suspend|passage|\bpass\b|conference report|concur(?:ring)?\b|senate (?:amend|amdt|adt)"
        r"|veto|recede",
        "amendment": r"amendment|substitute",
        "part": r"\btitle \w+|divided question|portion|division",
    }.items()
}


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


def question_kind(question: str) -> str:
    """What a question does. ``final`` disposes of a measure: passage, adoption, concurrence or override."""
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(question)), "final")
