"""Follow the business of one granule: which question is before the House while each member speaks."""

import re
from dataclasses import dataclass, field

from party_loyalty.data_prep.questions import question_kind
from party_loyalty.data_prep.record.citations import cited_measures
from party_loyalty.data_prep.record.turns import CHAIR, REPORTER, Turn

_MEMBER_CALLS_UP = re.compile(r"\bI (?:call (?:up|from)|move to (?:suspend|take|discharge))")
_CALLS_UP = re.compile(
    _MEMBER_CALLS_UP.pattern
    + r"|I (?:offer|submit|send to the desk) a(?! motion| further)|will now resume on the"
    r"|consideration (?:in the House )?of(?! th\w+ (?:amendment|motion))|to take from the Speaker's table"
    r"|(?:unfinished|pending) business is|I am returning herewith"
)
_UNDER_RULE = re.compile(
    r"(?:[Pp]ursuant to|[Uu]nder|provided (?:by|in)) [^,]{0,60}?(?:House Resolution|H\. ?Res\.) ?\d+"
)
_OFFERED = re.compile(
    r"(?P<what>.{0,90}?) offered by (?:mr|mrs|ms|miss)\.? (?P<who>[\w' -]+?)(?: (?:of|to|as)\b|[:.,]|$)", re.I
)
_PUT = re.compile(r"[Tt]he question (?:now )?is(?: now)?(?: on|,|:) (?P<what>.{0,250})")
_RESUMED = re.compile(
    r"(?:unfinished|pending) business is (?!the demand .{0,80}recorded vote\.)(?P<what>.{0,300})"
)
_END_OF_QUESTION = re.compile(r"offered by|on which|\([HS]\.|\. [A-Z][a-z]+ ")
_SPONSOR = re.compile(r"gentle\w+ from [\w ]{0,40}[(\[](?:Mr|Mrs|Ms|Miss)\.? (?P<who>[\w' .-]+)")
_NUMBER = re.compile(r"(?:No\.|numbered) (\d+)", re.I)
_SETTLED = re.compile(r"(?:was|were) (?:agreed to|rejected|passed|ordered|concurred in)\.$")
_RECORDED = re.compile(r"yeas and nays|recorded vote")
_DROPPED = re.compile(
    r"(?:amendments?|motion) (?:is|are|was) withdrawn|point of order is sustained|sustains the point"
)
_OPENED = re.compile(
    r"Clerk will (?:re)?(?:designate|report) the (?:amendment|motion)|now in order to consider"
)
_ADOPTED = re.compile(r"[Tt]he resolution(?:, as amended,)? was agreed to")
_BUNDLE = re.compile(r"suspend the rules and pass the (?:following )?bills")


@dataclass(eq=False)
class Question:
    """A question that was offered or put.

    ``position`` counts turns from the start of the granule. ``roll`` is the Clerk's number if the vote was
    taken there and then. ``opened`` is the turn at which debate on it could begin. ``bundle`` lists
    the measures of a motion that passes several at once.
    """

    kind: str
    measure: str
    position: int
    sponsor: str = ""
    number: str = ""
    en_bloc: bool = False
    substitute: bool = False
    roll: int = 0
    by_voice: bool = False
    bundle: tuple[str, ...] = ()
    opened: int = 0

    def same_as(self, other: Question) -> bool:
        """Whether two mentions can be of one question. What either leaves unsaid does not count against."""
        pairs = [(self.measure, other.measure), (self.sponsor, other.sponsor), (self.number, other.number)]
        return (self.kind, self.en_bloc) == (other.kind, other.en_bloc) and all(
            a == b for a, b in pairs if a and b
        )


def _question(wording: str, who: str, measure: str, position: int) -> Question:
    number = _NUMBER.search(wording)
    # Where the chair says only "the motion", it is the one that disposes of the measure.
    kind = question_kind(_END_OF_QUESTION.split(wording)[0], default="final")
    return Question(
        kind="final" if "suspend the rules" in wording else kind,
        measure=measure,
        position=position,
        sponsor="".join(who.lower().split(" of ")[0].split()[-1:]),
        number=number[1] if number else "",
        en_bloc=bool(re.search("amendments en bloc|en bloc amendment", wording, re.I)),
        substitute="substitute" in wording.lower(),
    )


@dataclass
class Proceedings:
    """The questions that the chair put, and for each turn the measure and what was offered to it."""

    put: list[Question] = field(default_factory=list)
    measures: list[str] = field(default_factory=list)
    pending: list[Question | None] = field(default_factory=list)
    _measure: str = ""
    _opened: int = 0
    _bundle: tuple[str, ...] = ()
    _offered: list[Question] = field(default_factory=list)
    _resumed: Question | None = None

    def hear(self, turn: Turn) -> None:
        """Take in the next turn."""
        if turn.roll:
            self._tally(turn.roll)
        elif turn.speaker in (CHAIR, REPORTER):
            for paragraph in turn.paragraphs:
                self._take_up(paragraph)
                if turn.speaker == REPORTER:
                    self._note(paragraph)
                self._put(paragraph)
        elif not self._measure or _MEMBER_CALLS_UP.search(turn.paragraphs[0][:200]):
            self._take_up(turn.paragraphs[0][:600])
        self.measures.append(self._measure)
        self.pending.append(self._offered[-1] if self._offered else None)

    def under_debate(self, position: int) -> Question | None:
        """The amendment or motion under debate at a turn, judged also by what the chair put afterwards."""
        later = [put for put in self.put if put.position > position and put.kind not in ("routine", "table")]
        offered = self.pending[position]
        if not later or (offered and any(put.same_as(offered) for put in later)):
            return offered
        first = later[0]
        has_mover = first.kind in ("recommit", "instruct") or (first.kind == "amendment" and first.sponsor)
        return first if has_mover and first.opened <= position else None

    def _take_up(self, paragraph: str) -> None:
        if called := _CALLS_UP.search(paragraph[:400]):
            cited = cited_measures(_UNDER_RULE.sub("", paragraph[called.start() :]))
            if cited and cited[0] != self._measure:
                self._offered = self._offered if not self._measure else []
                self._measure = cited[0]
                self._bundle = tuple(cited) if _BUNDLE.search(paragraph) else ()

    def _note(self, paragraph: str) -> None:
        if caption := _OFFERED.match(paragraph):
            self._opened = len(self.measures)
            offer = _question(caption["what"], caption["who"], self._measure, len(self.measures))
            top = self._offered[-1] if self._offered else None
            # The parts of an amendment en bloc are printed under captions of their own.
            if (
                top
                and offer.kind == "amendment"
                and not offer.en_bloc
                and (top.en_bloc or top.same_as(offer))
            ):
                top.substitute |= offer.substitute
            elif offer.kind != "final":
                self._offered.append(offer)
        elif self.put and _SETTLED.search(paragraph) and not _RECORDED.search(paragraph):
            last = self.put[-1]
            last.by_voice |= not last.roll and len(self.measures) - last.position < 5
        if _ADOPTED.search(paragraph):  # the bill may follow its rule with no new heading
            self._measure = ""

    def _spoken(self, wording: str) -> Question:
        """A question in the chair's words, completed from its caption or from the call to resume it."""
        sponsor = _SPONSOR.search(wording)
        question = _question(wording, sponsor["who"] if sponsor else "", self._measure, len(self.measures))
        for earlier in filter(None, [self._resumed, *reversed(self._offered)]):
            if question.same_as(earlier):
                question.sponsor = question.sponsor or earlier.sponsor
                question.number = question.number or earlier.number
                question.substitute |= earlier.substitute
        return question

    def _put(self, paragraph: str) -> None:
        if business := _RESUMED.search(paragraph):
            self._resumed = None
            self._resumed, self._offered = self._spoken(business["what"]), []
        if business or _OPENED.search(paragraph):
            self._opened = len(self.measures)
        if put := _PUT.search(paragraph):
            question = self._spoken(put["what"])
            if question.kind in ("routine", "table"):
                self._offered = [offer for offer in self._offered if offer.kind != question.kind]
            else:  # only a substitute outlasts the vote on an amendment to it
                beneath = self._offered[-2:-1] if question.kind == "amendment" else []
                self._offered = [
                    offer for offer in beneath if offer.substitute and not offer.same_as(question)
                ]
            question.opened, self._opened = self._opened, len(self.measures)
            self.put.append(question)
            self._resumed = None
        elif _DROPPED.search(paragraph):
            self._offered = self._offered[:-1]

    def _tally(self, roll: int) -> None:
        if self._resumed or not self.put or self.put[-1].roll:  # the chair did not say "the question is"
            self.put.append(self._resumed or Question("other", self._measure, len(self.measures)))
        taken = self.put[-1]
        taken.roll, taken.by_voice, taken.bundle, taken.position = (
            roll,
            False,
            self._bundle,
            len(self.measures),
        )
        self._resumed = None


def follow(turns: list[Turn]) -> Proceedings:
    """Read the turns of a granule in order."""
    proceedings = Proceedings()
    for turn in turns:
        proceedings.hear(turn)
    return proceedings
