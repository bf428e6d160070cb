"""Find the sentences in which a speaker asks for a vote: on what, and which way."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from party_loyalty.data_prep.record.citations import cited_measures

_SENTENCE_END = re.compile(
    r"(?:(?<=[a-z]{3}[.?!])|(?<=\d[.?!])|(?<=[.?!]'')|(?<=\b[a-z]{2}[.?!])) +(?=[A-Z`])"
)
_HOUSEKEEPING = re.compile(
    r"\bI (?:\w+ ){0,4}yield\b|unanimous consent|reserve the balance|parliamentary inquiry|\bI demand\b"
    r"|will the gentle\w+ yield|for yielding|\bI move\b|\bI (?:offer|have) an? (?:motion|amendment)"
    r"|\bI call up\b|point of order"
)
_TOPICS = {
    "recommit": r"motion to (?:re)?commit|\bMTR\b|recommittal",
    "instruct": r"motion to instruct",
    "previous_question": r"previous question",
    "motion": r"(?:this|the|that|his|her|our|my) (?:\w+'s )?motion\b(?! to (?:re)?commit| to instruct)",
    "rule": r"(?:this|the) (?:\w+ )?rule\b(?! of)",
    "amendment": r"(?<!first )(?<!second )(?<!th )(?<!senate )(?<!constitutional )(?<!budget )amendments?\b"
    r"|en bloc(?: package)?|substitute|alternative\b(?! minimum| energy| fuel)",
    "measure": r"\bbills?\b|legislation|resolution|conference report|\bmeasure\b|\bact\b|\bbudget\b|package"
    r"|\b(?:omni|mini)bus|\bveto\b"
    r"|override|final passage|agreement|\b[HS]\. ?(?:R|J|Con|\d)|senate amendment|constitutional amendment",
}
_TOPIC = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _TOPICS.items()), re.I)
_SIDE = re.compile(
    r"(?P<nay>\b(?:vot(?:e|ing)|say) (?:a \w+ )?\W{0,2}(?:no|nay)\b|\bno\W{0,3} vote|``no\W?''|\bvot(?:e"
    r"|ing) (?:\w+ ){0,2}?(?:against|down)"
    r"|\b(?:oppos(?:e|ing|ed|ition)|defeat(?:ed)?|reject(?:ed|ion)?|sustain|turn down)\b"
    r"|(?:not|cannot|n't)(?: \w+){0,3}? (?:support|vote for|pass)\b|rise (?:\w+ ){0,2}against)"
    r"|(?P<yea>\b(?:vot(?:e|ing)|say) \W{0,2}(?:yes|aye|yea)\b|\b(?:yes|aye|yea|bipartisan|unanimous"
    r"|favorable|affirmative)\W{0,3} vote|``(?:yes|aye)\W?''"
    r"|\bvot(?:e|ing) (?:\w+ ){0,2}?(?:for|in favor|to pass)\b"
    r"|\b(?:support(?:ing)?|pass(?:ing|age|es)?|(?<=be )passed|adopt(?:ion)?|(?<=be )adopted|approv(?:e|al)"
    r"|override)\b|rise (?:\w+ ){0,2}in favor)",
    re.I,
)
_APPEAL = re.compile(
    r"\b(?:I|we)(?:'m|'ll)? (?:\w+ ){0,4}?(?:urge|ask|encourage|implore|beg|plead|hope|recommend|request"
    r"|rise|call (?:on|upon))\b"
    r"|\burg(?:e|ing)\b|\bplease\b|\blet(?: us|'s)\b|\bjoin (?:me|us)\b"
    r"|\b(?:we|you|members|colleagues|house) (?:all )?(?:should|must|ought to|need to)\b"
    r"|\b(?:I|we)(?:'m|'ll|'re)? (?:(?:will|would|am|are|be|going|to|intend|plan|cannot|can't|must|not|do"
    r"|proud|pleased|stand|in"
    r"|strong|have|every|intention|of|want|\w+ly) ){0,5}(?=vot(?:e|ing)\b|support|oppos)"
    r"|\bdeserves?\b|(?=\b(?:should|must|ought to) (?:not )?(?:be )?(?:pass|defeated|rejected|adopted))"
    r"|(?:^|[,;:] |^So |^And )(?=(?:vote|support|oppose|defeat|reject|pass|adopt)\b)",
    re.I,
)
_PASSIVE = re.compile(
    r"\b(?:be|is|will|should|must|its|our|your) (?:\w+ )?(?:rejected|defeat(?:ed)?|adopt\w+|pass\w*|support)$"
)
_SAYS_VOTE = re.compile(r"\bvot(?:e|ing)\b|``|in (?:\w+ ){0,2}(?:support|opposition)", re.I)


@dataclass(frozen=True)
class Appeal:
    """A call for a vote. ``topic`` is empty if its object is left unsaid, as in "I urge a yes vote"."""

    sentence: str
    topic: str
    direction: int
    measures: tuple[str, ...]


def sentences(turns: list[str]) -> list[str]:
    """The sentences that argue something: yielding, reserving time and formal motions are left out."""
    split = (sentence for turn in turns for sentence in _SENTENCE_END.split(turn))
    return [
        sentence
        for sentence in split
        if sentence
        and (len(sentence) > 250 or not _HOUSEKEEPING.search(sentence) or _SAYS_VOTE.search(sentence))
    ]


def topic_counts(text: str) -> Counter[str]:
    """How often a text speaks of the measure, an amendment, the rule and each motion."""
    return Counter(str(found.lastgroup) for found in _TOPIC.finditer(text))


def appeals(sentence: str) -> list[Appeal]:
    """Each position that a sentence asks for: "reject the substitute and pass the bill" holds two."""
    opening = _APPEAL.search(sentence)
    if not opening:
        return []
    sides = list(_SIDE.finditer(sentence, opening.start()))
    found = []
    for side, following in zip(sides, [*sides[1:], None], strict=False):
        clause = sentence[side.start() : following.start() if following else None][:130]
        topics = list(_TOPIC.finditer(clause))
        # A second object shares the verb only in "this rule and the underlying bill".
        named = topics[:1] + [
            b
            for a, b in pairwise(topics[:2])
            if re.match(r",? and (?:\w+ ){0,3}$", clause[a.end() : b.start()])
        ]
        direction = 1 if side.lastgroup == "yea" else -1
        if re.match(r"(?:support|oppos)\w* (?:\w+ ){0,3}(?:President's )?veto\b(?! override)", clause):
            direction = -direction
        if not named and _PASSIVE.search(sentence[: side.end()]):  # "I hope that the amendment is rejected"
            named = list(_TOPIC.finditer(sentence[: side.start()][-70:]))[-1:]
        if named and named[0].start() < 75:
            found += [
                Appeal(sentence, str(topic.lastgroup), direction, tuple(cited_measures(clause)))
                for topic in named
            ]
        elif re.search(
            r"\b(?:yes|no|aye|nay|yea|bipartisan|unanimous|it|its|this)\b\W*(?:vote|$)|``", clause[:60]
        ):
            found.append(Appeal(sentence, "", direction, ()))
    return found
