"""Find the roll calls that a speech may be about, by the House's procedure.

==============  ==========================================================================
``pending``     the amendment or motion under debate, wherever its vote was postponed to
``final``       the vote that disposes of the measure under debate
``divided``     one of several such votes, where the question was divided
``rule``        adoption of the special rule under debate
``underlying``  the final vote on a bill that this rule brings up
``motion``      the motion to recommit, or the previous question, still to come
``amendment``   an amendment to the measure, still to come
``next``        another question that ends the debate: to table, postpone, refer, instruct
``upcoming``    the likeliest bill of today or tomorrow, for a speech outside any debate
``elsewhere``   a measure that the speech cites, or whose title it repeats
==============  ==========================================================================
"""

import re

from party_loyalty.data_prep.record.citations import cited_measures
from party_loyalty.data_prep.record.docket import Docket, RollCall, days_between, words
from party_loyalty.data_prep.record.speeches import Speech

_RULE_HEADING = re.compile(r"providing for (?:\w+ )?consideration|waiving", re.I)
_ALL_BILLS = re.compile(
    r"\b(?:votes?|support|pass)\b[^.]{0,30}\b(?:both|all|these|two|three|four|five) bills"
)
_APPEAL_FROM_CHAIR = re.compile("ruling|appeal", re.I)


def related_votes(speech: Speech, text: str, docket: Docket) -> list[tuple[RollCall, str]]:
    """Each roll call once, under the closest relation in which it stands to the speech."""
    rolls, spoken = docket.after(speech), words(text)
    measure = _measure(speech, rolls, docket)
    here = [roll for roll in rolls if roll.tally and roll.tally.question in speech.later]
    own = [roll for roll in rolls if roll.is_on(measure) or (roll in here and not (measure and roll.bill))]
    governed = next((roll.governs for roll in own if roll.governs), [])
    if not governed and _RULE_HEADING.match(speech.heading) and (measure or "HRES").startswith("HRES"):
        governed = cited_measures(speech.heading)

    ending = next((put for put in speech.later if put.kind == "final" and put.measure in ("", measure)), None)
    finals = [] if ending and ending.by_voice else _final_votes(measure, own)
    before = [roll for roll in _within(3, speech, own) if not finals or roll.number < finals[-1].number]
    first = [roll for roll in here or before if roll in own and roll.kind != "previous_question"][:1]
    others = [roll for roll in rolls if roll.kind == "final" and not roll.governs and not roll.is_on(measure)]
    major = [roll for roll in _within(1, speech, others) if not roll.is_suspension]
    outside_debate = not (measure or speech.debate or speech.pending)
    closest_first = {
        "pending": _pending_vote(speech, text, own),
        "rule" if governed else "divided" if len(finals) > 1 else "final": finals,
        "motion": [*_first("recommit", before), *_first("previous_question", before)],
        "amendment": [roll for roll in before if roll.kind == "amendment"],
        "next": [roll for roll in first if not (finals and _APPEAL_FROM_CHAIR.search(roll.question))],
        "underlying": _underlying(speech, text, governed, rolls, docket),
        "upcoming": _likeliest(major, spoken, docket) if outside_debate else [],
        "elsewhere": [
            roll for bill in dict.fromkeys(cited_measures(text)) for roll in _final_votes(bill, rolls)
        ]
        + [roll for roll in _within(3, speech, others) if docket.likeness(roll, spoken) >= 0.5],
    }
    related: dict[RollCall, str] = {}
    for relation, candidates in closest_first.items():
        for roll in candidates:
            related.setdefault(roll, relation)
    return list(related.items())


def _within(days: int, speech: Speech, rolls: list[RollCall]) -> list[RollCall]:
    return [roll for roll in rolls if days_between(speech.date, roll.date) <= days]


def _first(kind: str, rolls: list[RollCall]) -> list[RollCall]:
    return [roll for roll in rolls if roll.kind == kind][:1]


def _likeliest(rolls: list[RollCall], spoken: frozenset[str], docket: Docket) -> list[RollCall]:
    return sorted(rolls, key=lambda roll: -docket.likeness(roll, spoken))[:1]


def _measure(speech: Speech, rolls: list[RollCall], docket: Docket) -> str:
    """The measure under debate, also where a granule begins in the middle of the debate."""
    if speech.measure or not (speech.debate or speech.pending):
        return speech.measure
    titled = cited_measures(speech.heading)
    if titled and _RULE_HEADING.match(speech.heading):
        titled = [roll.bill for roll in rolls if titled[0] in roll.governs]
    near, heading = [roll for roll in _within(3, speech, rolls) if roll.bill], words(speech.heading)
    taken_here = [roll.bill for roll in near if roll.tally and roll.tally.question in speech.later]
    alike = [roll.bill for roll in near if not roll.governs and docket.likeness(roll, heading) > 0.6]
    bills = {roll.bill for roll in near}
    cited = [name for name, count in speech.cited.most_common(2) if count > 1 and name in bills]
    return next(iter(taken_here + titled + alike + cited), "")


def _final_votes(measure: str, rolls: list[RollCall]) -> list[RollCall]:
    """The vote that next disposes of a measure, or the run of them if the question was divided."""
    own = [roll for roll in rolls if roll.is_on(measure) and roll.kind in ("final", "part")]
    asked: dict[str, RollCall] = {}
    for roll in own:
        in_run = (
            roll.number - own[0].number <= 2 * len(asked) + 2 and days_between(own[0].date, roll.date) <= 1
        )
        if in_run and roll.is_suspension == own[0].is_suspension:
            asked.setdefault(roll.question, roll)
    return list(asked.values())


def _pending_vote(speech: Speech, text: str, own: list[RollCall]) -> list[RollCall]:
    """The vote on the amendment or motion under debate, unless that was settled by voice."""
    pending = speech.pending
    # A leader takes the floor whenever it suits, often while a bundle of small amendments is pending.
    if pending is None or (pending.en_bloc and not re.search("amendment|en bloc", text)):
        return []
    put = next((put for put in speech.later if put.same_as(pending)), None)
    if put and put.by_voice:
        return []
    one_of_a_kind = pending.kind != "amendment"
    printed = [(roll, roll.tally.question) for roll in own if roll.tally]
    alike = {
        roll: (taken is not put, taken.number != pending.number)
        for roll, taken in printed
        if taken.same_as(pending) and (taken is put or taken.sponsor or taken.number or one_of_a_kind)
    }
    if alike:
        return [min(alike, key=alike.__getitem__)]
    unprinted = [roll for roll in own if roll.kind == pending.kind and not roll.tally]
    return unprinted[:1] if one_of_a_kind or len(unprinted) == 1 else []


def _underlying(
    speech: Speech, text: str, governed: list[str], rolls: list[RollCall], docket: Docket
) -> list[RollCall]:
    """One rule may bring up a whole week's bills, and a speech need not be about them all."""
    votes = [roll for bill in governed for roll in _final_votes(bill, rolls)]
    if len(set(governed)) <= 1 or _ALL_BILLS.search(text):
        return votes
    spoken, cited = words(text), cited_measures(text)
    named = [roll for roll in votes if roll.bill in cited or docket.likeness(roll, spoken) >= 0.7]
    return named or _likeliest(_within(2, speech, votes), spoken, docket)
