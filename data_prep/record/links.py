"""Describe each pairing of a speech and a roll call by the features that the weights score."""

import re
from collections import Counter
from dataclasses import dataclass
from math import log1p

from party_loyalty.data_prep.record.citations import cited_measures
from party_loyalty.data_prep.record.direction import LeaderVotes, as_put
from party_loyalty.data_prep.record.docket import Docket, RollCall, days_between, words
from party_loyalty.data_prep.record.relations import related_votes
from party_loyalty.data_prep.record.speeches import Speech
from party_loyalty.data_prep.record.stance import Appeal, appeals, sentences, topic_counts

_MIN_WORDS = 15
_SCHEDULE_HEADING = re.compile(r"legislative (?:program|business)|order of business|hour of meeting", re.I)
_SCHEDULE_TALK = re.compile(
    r"\b(?:schedul\w+|unanimous.consent|[ap]\.m\.|o'clock|tomorrow|next week|recess|adjourn\w*|time limit\w*"
    r"|(?:mon|tues|wednes|thurs|fri)day|(?:finish|complete) (?:\w+ ){0,3}bill|minutes|clerks?|staff"
    r"|floor manager)",
    re.I,
)


@dataclass
class Link:
    """A speech and a roll call, with the appeals that fit it and the most telling sentence."""

    speech: Speech
    roll: RollCall
    relation: str
    appeals: list[Appeal]
    sentence: str
    features: dict[str, float]


def links(speech: Speech, docket: Docket, leader_votes: LeaderVotes) -> list[Link]:
    """A link for every roll call that stands in some relation to a speech."""
    said = sentences(speech.turns)
    text = " ".join(said)
    length = len(text.split())
    if length < _MIN_WORDS or (_SCHEDULE_HEADING.search(speech.heading) and not speech.measure):
        return []
    related = related_votes(speech, text, docket)
    if not related:
        return []
    relations = Counter(relation for _, relation in related)
    asked = [appeal for sentence in said for appeal in appeals(sentence)]
    topics_by_sentence = [topic_counts(sentence) for sentence in said]
    mentions, spoken, cited = sum(topics_by_sentence, Counter[str]()), words(text), cited_measures(text)
    # The caps keep a speech of hours, which a leader's one minute may become, from outweighing all else.
    of_speech = {
        "base": 1.0,
        "length": log1p(min(max(len(turn.split()) for turn in speech.turns), 450) / 50),
        "scheduling": min(len(_SCHEDULE_TALK.findall(text)) * 50 / length, 1.0),
        "interjections": log1p(len(speech.turns) - 1),
        "debate": float(speech.debate),
    }
    found = []
    for roll, relation in related:
        topics = _topics(roll, relation, speech, relations, mentions)
        own = [a for a in asked if a.topic in topics and (not a.measures or any(map(roll.is_on, a.measures)))]
        put = roll.tally.question if roll.tally else None
        sponsor, substitute = (put.sponsor, put.substitute) if put else ("", False)
        named = bool(sponsor) and (sponsor in text.lower() or sponsor == speech.officer.surname.lower())
        if relation == "amendment" and speech.pending and speech.pending.kind == "amendment":
            named = named and sponsor != speech.pending.sponsor
            own = [a for a in own if (named and sponsor in a.sentence.lower()) or "amendments" in a.sentence]
        elif relation == "amendment" and relations["amendment"] > 1 and not named:
            own = [a for a in own if substitute and re.search("substitute|alternative", a.sentence)]
        own = [as_put(appeal, roll) for appeal in own]
        # Leaders vote as they speak, so an appeal for the other side is about something else, or a quotation.
        cast = leader_votes.own_vote(speech.officer, roll, own)
        own = [appeal for appeal in own if appeal.direction != -cast]
        mentioned = sum(mentions[topic] for topic in topics)
        features = of_speech | {
            "appeal": float(bool(own)),
            "appeal_on_other": float(bool(asked) and not own),
            "mentions": log1p(min(mentioned, 8)),
            "share": mentioned / (1 + mentions.total()),
            "days": log1p(max(days_between(speech.date, roll.date), 0)),
        }
        if relation == "amendment":
            features["named"] = float(named)
            features["substitute"] = float(substitute)
            features["rivals"] = log1p(relations["amendment"] - 1)
            features["other_pending"] = float(speech.pending is not None)
        elif relation in ("final", "divided"):
            pending = speech.pending
            narrow = pending is not None and pending.kind == "amendment" and not pending.substitute
            features["on_amendment"] = float(narrow and mentions["amendment"] > 0)
        elif relation in ("pending", "rule"):
            features["unmentioned"] = float(not mentioned and not named)
        elif relation in ("elsewhere", "upcoming"):
            features["cited"] = float(roll.bill in cited)
            features["likeness"] = docket.likeness(roll, spoken)
            features["other_business"] = float(bool(speech.measure))
        about = [s for s, counts in zip(said, topics_by_sentence, strict=True) if topics & counts.keys()]
        sentence = own[-1].sentence if own else (about or said)[-1]
        found.append(Link(speech, roll, relation, own, sentence, features))
    return found


def _topics(
    roll: RollCall, relation: str, speech: Speech, relations: Counter[str], mentions: Counter[str]
) -> set[str]:
    """What a speaker would call the question. The empty topic is a bare "vote yes"."""
    if relation == "rule":  # with no bill to follow, the rule may itself enact the measure
        return {"rule", ""} if relations["underlying"] else {"rule", "measure", ""}
    if relation == "pending":  # a motion to recommit usually carries an amendment
        return {roll.kind, "motion", "", "amendment" if roll.kind == "recommit" else ""}
    if relation == "next":
        return {roll.kind, "motion", "measure", ""}
    if relation in ("final", "divided") and not speech.pending:
        return {"measure", ""}
    if relation == "underlying" and not mentions["rule"]:
        return {"measure", ""}
    return {"measure"} if roll.kind in ("final", "part") else {roll.kind}
