"""Name the kind of question that was put, from a line of Voteview or the chair's words in the Record."""

import re

# The first match names the kind, so a motion comes before whatever it is a motion about. The Clerk's wording
# varies and has slips ("supend", "withinstructions"), so many of these are stems.
_KINDS = {
    kind: re.compile(pattern, re.I)
    for kind, pattern in {
        "routine": r"journal|adjourn(?!ment)|committee (?:do now )?rise|to rise(?!.*ing clause)|quorum"
        r"|reconsider\b(?! the bill)|election of (?:the )?speaker|clos\w+ portions",
        "table": r"\btabl(?:e|ing)\b",
        "recommit": r"\b(?:re)?commit\b",
        "instruct": r"inst?ruct",
        "previous_question": r"prev(?:ious)? ques",
        "other": r"\brefer\b|postpon(?:e\b|ing)|consider(?:ation of)? the|ruling|decision of the chair"
        r"|(?:question|\bon) (?:of )?consideration|(?:enacting|resolving) clause|engrossment|to proceed"
        r"|to sit|ordering a second|^insist",
        "final": r"sus?pend|passage|\bpass\b|conf\w*\.? ?rep|concur(?:ring)?\b|veto|recede"
        r"|(?:senate|house) (?:amend|amdt|adt)|\bs\.? ?adt|nomination|ratif",
        "amendment": r"amendment|substitute",
        "part": r"\btitle \w+|divided question|portion|division",
    }.items()
}
_MEASURE = re.compile(r"resolution|article|\bsec(?:tion|\.)", re.I)
_SUSPENSION = re.compile(r"sus?pend", re.I)
_HOUSE_RESOLUTION = re.compile(r"h\W*res", re.I)
_GOVERNS = re.compile(
    r"con+[is]+deration|waiv|same.day|^rule\b|motions? to suspend the rules"
    r"|providing for (?:the )?(?:disposition|adoption|recommittal|agreeing|concurr|debate)",
    re.I,
)


def question_kind(question: str, default: str = "other") -> str:
    """What a question does. ``final`` disposes of a measure: passage, adoption, concurrence or override.

    ``part`` is one portion of a divided question. ``default`` is for words that tell nothing, such as
    "the motion".
    """
    found = next((kind for kind, pattern in _KINDS.items() if pattern.search(question)), None)
    return found or ("final" if _MEASURE.search(question) else default)


def is_suspension(question: str) -> bool:
    """Whether a question is on suspending the rules."""
    return _SUSPENSION.search(question) is not None


def is_on_special_rule(question: str, bill: str, description: str) -> bool:
    """Whether a roll call concerns a House resolution that governs how another measure is taken up."""
    governs = _HOUSE_RESOLUTION.match(bill) and _GOVERNS.search(description)
    return bool(governs) and not is_suspension(question)
