"""Split a granule of the Congressional Record into turns: who held the floor, and what they said.

The Record marks structure by indentation alone. A spoken paragraph starts two spaces in and wraps to the
margin. Bill text, letters and lists of names are set further in, and headings are centred.
"""

import re
from dataclasses import dataclass

CHAIR = "CHAIR"  # whoever presides, the Speaker included
REPORTER = "REPORTER"  # the Record's own account of what happened

_PAGE_MARK = r"(?:\[\[Page [^\]\n]{1,12}\]\]|[{\[]time[}\]] +\d+)"
_PAGE_BREAK = re.compile(rf"\n(?<!\n\n)\n*+ *+{_PAGE_MARK} *\n+")
_CORRECTION = re.compile(r"={1,40} NOTE =.{0,3000}?= END NOTE =+", re.S)
_INLINE_MARK = re.compile(_PAGE_MARK + " ?")
_CAPTION = re.compile(r"(?i:(?:[\w.]+ ){0,2}?(?:amendments?|motion)\b.{0,70}?offered\s+by\s+m[rsi].*)")
_BLOCK = re.compile(
    r"^(?: {2,3}(?P<spoken>\S.*(?:\n+ ?\S.*)*)"
    r"| ++\[Roll(?:call)? No\.? *(?P<roll>\d{1,4})\]"
    rf"| {{4,}}+(?P<caption>{_CAPTION.pattern}))",
    re.M,
)
_MEMBER = re.compile(
    r"(?P<title>Mr|Mrs|Ms|Miss)[.,]? (?:Manual )?"
    r"(?P<name>(?:[A-Za-z][\w'-]{0,20}\.? ){0,3}?[A-Za-z']{0,3}[A-Z][A-Z'-]+)"
    r"(?: of (?P<state>[A-Z][a-z]+(?: [A-Z][a-z]+)?))?(?: \([^()]{0,60}\))? ?[.:](?: |$)"
)
_PRESIDING = re.compile(
    r"The (?:Acting |ACTING )?(?:SPEAKER|CHAIR(?:MAN|WOMAN)?"
    r"|CLERK)(?: pro tempore)?(?: \([^()]{0,60}\))?\.? ?"
)
_NARRATION = re.compile(
    r"The Clerk (?:read|(?:re)?designated|announced)|The question was taken|The vote was taken"
    r"|There was no objection|The text of the .{0,120}as follows|The result of the vote"
    r"|Accordingly[, ]+(?:the|at|\()"
    r"|A (?:recorded vote|motion to reconsider) was|The yeas and nays were|\((?:Mr|Mrs|Ms|Miss)\. "
    r"|(?:So t|T)he [\w ,]{3,70} (?:was|were) (?:agreed to|rejected|passed|ordered|withdrawn)\.$"
    r"|So \(two-thirds|The material previously referred"
)
_QUORUM_CALL = re.compile(r"call was taken|responded to their names|recorded their presence")


@dataclass
class Turn:
    """An unbroken stretch of the floor.

    ``speaker`` is a name in capitals as the Record prints it, ``CHAIR`` or ``REPORTER``. ``roll`` is the
    Clerk's number where the turn is the tally of a roll call.
    """

    speaker: str
    paragraphs: list[str]
    title: str = ""
    state: str = ""
    roll: int = 0

    @property
    def text(self) -> str:
        return " ".join(self.paragraphs)


def _without_printers_marks(text: str) -> str:
    return _INLINE_MARK.sub("", _PAGE_BREAK.sub("\n", _CORRECTION.sub("", text)))


def split_turns(text: str) -> list[Turn]:
    """The turns of one granule in order, without inserted documents, headings or lists of names."""
    turns: list[Turn] = []
    floor, paragraph = Turn(REPORTER, []), ""
    for block in _BLOCK.finditer(_without_printers_marks(text)):
        if block["roll"]:
            floor = Turn(REPORTER, [])
            if not _QUORUM_CALL.search(paragraph):
                turns.append(Turn(REPORTER, [], roll=int(block["roll"])))
            continue
        paragraph = " ".join((block["spoken"] or block["caption"]).split())
        if _CAPTION.match(paragraph) or _NARRATION.match(paragraph):
            turns.append(Turn(REPORTER, [paragraph]))
        elif member := _MEMBER.match(paragraph):
            floor = Turn(
                member["name"].upper(), [paragraph[member.end() :]], member["title"], member["state"] or ""
            )
            turns.append(floor)
        elif chair := _PRESIDING.match(paragraph):
            floor = Turn(CHAIR, [paragraph[chair.end() :]])
            turns.append(floor)
        elif turns and turns[-1] is floor:
            floor.paragraphs.append(paragraph)
        else:  # whoever had the floor goes on after the reporter's note
            floor = Turn(floor.speaker, [paragraph], floor.title, floor.state)
            turns.append(floor)
    return turns


def heading(text: str) -> str:
    """The title above a granule's first paragraph."""
    top = re.split(r"(?m)^ {1,3}(?:\(?M[rsi]|The |A )", _without_printers_marks(text[:1000]), maxsplit=1)[0]
    return " ".join(top.split())
