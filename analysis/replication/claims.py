"""The paper's claims, and the rules that decide whether a fit bears them out.

A rule is not to be changed in view of its verdict. Claims about members read the scores, which are within
party and Congress. Only those about whole parties read the paper's uncentred quantity, against its placebos.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from party_loyalty.analysis.placebo.results import LEVEL, Placebo
from party_loyalty.analysis.rivals.measures import RIVALS
from party_loyalty.analysis.rivals.rank_gaps import rank_gaps
from party_loyalty.analysis.scores.averages import party_averages
from party_loyalty.analysis.scores.comparisons import contrast, member_seats
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import CAUCUS
from party_loyalty.analysis.scores.members import interval, scored_seats

HOLDS, DIFFERS, UNTESTABLE = "holds", "differs", "cannot be tested"

# Figures that the paper's text does not give come from its tables at second hand.
_PAPER_SPEECH_SHARE = {"R": 4.7, "D": 5.9}
_PAPER_AIC = {"Freedom Caucus": "AIC 107; unity 184", "Against Boehner": "AIC 91; unity 138"}
_NAMED_VOTES = {
    "the 1990 reconciliation": ("+24", [(101, "HR5835")]),
    "GATT": ("+28", [(103, "HR5110")]),
    "the Homeland Security Act": ("+30", [(107, "HR5005"), (107, "HR5710")]),
    "the Export-Import Bank": ("+29", [(105, "HR1370"), (107, "S1372"), (112, "HR2072")]),
    "leaving Libya": ("large", [(112, "HCONRES51")]),
    "leaving Afghanistan": ("large", [(111, "HCONRES248"), (112, "HCONRES28")]),
}
_TOO_FEW = "too few placebos, or none with a verdict"
GROUPS = {"Freedom Caucus": "freedom_caucus_2015", "Against Boehner": "boehner_2015_rebels"}
NAMED_MEMBERS = ("Sander Levin", "Christopher Smith", "Ron Paul", "Maxine Waters")


@dataclass(frozen=True)
class Claim:
    claim: str
    paper: str
    rule: str
    ours: str = ""
    verdict: str = UNTESTABLE

    def found(self, ours: str, holds: bool | None) -> Claim:
        verdict = UNTESTABLE if holds is None else HOLDS if holds else DIFFERS
        return Claim(self.claim, self.paper, self.rule, ours, verdict)


@dataclass(frozen=True)
class Evidence:
    """What the rules read: a fit, ``rival_measures``, Tables 1 to 4 (the third uncut), and any placebo."""

    run: Fit
    measures: pd.DataFrame
    vote_types: pd.DataFrame
    logits: pd.DataFrame
    gains: pd.DataFrame
    fits: pd.DataFrame
    placebo: Placebo | None = None


def judge_claims(evidence: Evidence) -> pd.DataFrame:
    """A row per claim: ``claim, paper, rule, ours, verdict``."""
    rules = [
        _speeches,
        _rebellions,
        _extremism,
        _fit,
        _named_votes,
        _inverted_u,
        _named_members,
        _averages,
        _placebo,
    ]
    return pd.DataFrame([asdict(claim) for rule in rules for claim in rule(evidence)])


def _listed(values: pd.Series, spec: str) -> str:
    return ", ".join(f"{label} {value:{spec}}" for label, value in values.items())


def _wings(seats: pd.DataFrame) -> pd.Series:
    """``moderate``, ``middle`` or ``extreme``: each seat's third of its party in that Congress."""
    place = seats.groupby(CAUCUS)["extremism"].rank(pct=True)
    return pd.cut(place, [0, 1 / 3, 2 / 3, 1], labels=["moderate", "middle", "extreme"]).astype(str)


def _speeches(evidence: Evidence) -> Iterator[Claim]:
    rows = evidence.vote_types.set_index("metric").loc[
        [f"Leader positions ({p})" for p in _PAPER_SPEECH_SHARE]
    ]
    rows.index = pd.Index(_PAPER_SPEECH_SHARE)
    share, paper = rows["percent_of_rollcalls"], pd.Series(_PAPER_SPEECH_SHARE)
    yield Claim(
        "Leaders speak on about 5% of roll calls",
        _listed(paper, ".1f"),
        "Each party's percentage is within 2 points of the paper's",
    ).found(_listed(share, ".1f"), ((share - paper).abs() <= 2).all())
    types = rows[["amendment", "final_passage", "suspension", "rule", "other_procedure"]]
    yield Claim(
        "They speak mostly on final passage",
        "the commonest type",
        "Final passage is the commonest type in each party",
    ).found(
        _listed(types["final_passage"], ".0f") + " percent",
        (types["final_passage"] == types.max(axis=1)).all(),
    )


def _rebellions(evidence: Evidence) -> Iterator[Claim]:
    for group, table in evidence.logits.groupby("group", sort=False):
        models = table.set_index("measure")
        ours, rivals = models.loc["loyalty"], models.loc[list(RIVALS), "aic"]
        found = f"AIC {ours['aic']:.0f}; unity {rivals['party_unity']:.0f}, MV {rivals['mv_loyalty']:.0f}"
        if evidence.placebo and evidence.placebo.group == GROUPS[group]:
            # No part of the rule, but without it a reader would credit the speeches.
            test = evidence.placebo.tests.loc["group_aic"]
            found += f"; placebos {test['placebo_low']:.0f} to {test['placebo_high']:.0f}"
        yield Claim(
            f"Loyalty predicts better than either rival: {group}",
            _PAPER_AIC[group],
            "Loyalty's coefficient is negative at p < 0.05, and its AIC is over 2 below both rivals'",
        ).found(
            found,
            ours["coefficient"] < 0 and ours["p_value"] < 0.05 and ours["aic"] < rivals.min() - 2,
        )


def _extremism(evidence: Evidence) -> Iterator[Claim]:
    seats = scored_seats(evidence.run, evidence.measures)
    r = seats[[*RIVALS, "loyalty"]].corrwith(seats["extremism"])
    yield Claim(
        "The rivals track extremism", '"almost perfect"', "Both correlate with it at 0.5 or more, pooled"
    ).found(f"r: unity {r['party_unity']:.2f}, MV {r['mv_loyalty']:.2f}", r[list(RIVALS)].min() >= 0.5)
    yield Claim(
        "Loyalty does not track extremism", "no correlation", "The correlation is under 0.1 in size, pooled"
    ).found(f"r = {r['loyalty']:.2f}", abs(r["loyalty"]) < 0.1)

    gaps = pd.DataFrame({rival: rank_gaps(seats, rival, seats["loyalty"].to_numpy()) for rival in RIVALS})
    means = gaps.set_axis(seats.index).groupby([_wings(seats), seats["congress"]]).mean()
    pattern = ((means.loc["moderate"] < 0) & (means.loc["extreme"] > 0)).all(axis=1)
    yield Claim(
        "The rivals underrate moderates and overrate extremists",
        '"clear and consistent"',
        "In 80% of Congresses, both rank each party's moderate third lower on average than loyalty does, "
        "and its extreme third higher",
    ).found(f"in {pattern.sum()} of {len(pattern)} Congresses", pattern.mean() >= 0.8)


def _fit(evidence: Evidence) -> Iterator[Claim]:
    standard, ours = (row for _, row in evidence.fits.set_index("prior").iterrows())
    gain = ours - standard
    yield Claim(
        "The model fits better than the standard one",
        "better on all five",
        "Share correct, log-likelihood, GMP and APRE are higher, and AIC is lower",
    ).found(
        f"correct {gain['percent_correct']:+.2f} points, log-likelihood {gain['log_likelihood']:+,.0f}, "
        f"AIC {gain['aic']:+,.0f}",
        (gain[["percent_correct", "log_likelihood", "gmp", "apre"]] > 0).all() and gain["aic"] < 0,
    )
    yield Claim(
        "Its ideal points are nearly the same",
        "r = 0.99; D 0.978, R 0.967",
        "They correlate at 0.98 or more overall, and 0.95 or more within each party",
    ).found(
        f"r = {ours['r']:.4f}; D {ours['r_D']:.4f}, R {ours['r_R']:.4f}",
        ours["r"] >= 0.98 and min(ours["r_D"], ours["r_R"]) >= 0.95,
    )


def _named_votes(evidence: Evidence) -> Iterator[Claim]:
    gains = evidence.gains.assign(place=evidence.gains["gain"].rank(method="min", ascending=False))
    decisive = gains[gains["vote_type"].isin(["final_passage", "suspension"]) & (gains["positions"] != "")]
    bills = pd.MultiIndex.from_arrays(
        [decisive["congress"], decisive["bill"].str.replace(r"\W", "", regex=True)]
    )
    for name, (paper, candidates) in _NAMED_VOTES.items():
        claim = Claim(
            f"Among the largest gains in classification: {name}",
            f"gain {paper}" if paper != "large" else paper,
            "Of its passage votes with a position, the best has a gain in the top 1% of all roll calls",
        )
        votes = decisive[bills.isin(candidates)]
        if votes.empty:
            yield claim.found("no position on it", None)
            continue
        best = votes.loc[votes["gain"].idxmax()]
        ours = f"gain {best['gain']:+d}, place {best['place']:,.0f} of {len(gains):,}"
        yield claim.found(ours, best["gain"] > 0 and best["place"] <= 0.01 * len(gains))


def _inverted_u(evidence: Evidence) -> Iterator[Claim]:
    seats = scored_seats(evidence.run)
    for party in ("D", "R"):
        claim = Claim(
            f"In the majority, loyalty is an inverted U in ideology ({party})",
            "an inverted U",
            "The middle third of the party is more loyal than each outer third, with probability 0.95",
        )
        caucus = seats[seats["in_majority"] & (seats["party"] == party)]
        if caucus.empty:
            yield claim.found("never in the majority", None)
            continue
        wing = _wings(caucus)
        over = [
            contrast(evidence.run, caucus[wing == "middle"], caucus[wing == w])
            for w in ("moderate", "extreme")
        ]
        ours = f"middle minus moderate {over[0].difference:+.1f}, minus extreme {over[1].difference:+.1f}"
        yield claim.found(ours, all(side.probability >= 0.95 for side in over))


def _named_members(evidence: Evidence) -> Iterator[Claim]:
    steady = Claim(
        "Levin and Smith vary little, Paul and Waters much",
        "Figure 7",
        "Levin's and Smith's sds across Congresses are both below Paul's and Waters's",
    )
    above = Claim(
        "Levin is usually more loyal than Smith",
        "Figure 7",
        "He stands higher in his own party in most Congresses",
    )
    swings = [
        Claim(
            f"{name} is more loyal in the minority",
            '"significantly higher"',
            "Their standing within the party is higher in the minority, with probability 0.95",
        )
        for name in ("Paul", "Waters")
    ]
    try:
        careers = {name.split()[-1]: member_seats(evidence.run, name) for name in NAMED_MEMBERS}
    except ValueError as absent:
        yield from (claim.found(str(absent), None) for claim in (steady, above, *swings))
        return
    paths = pd.DataFrame({name: seats.set_index("congress")["loyalty"] for name, seats in careers.items()})
    sd = paths.std()
    holds = sd[["Levin", "Smith"]].max() < sd[["Paul", "Waters"]].min() if sd.notna().all() else None
    yield steady.found("sd: " + _listed(sd, ".1f"), holds)
    lead = (paths["Levin"] - paths["Smith"]).dropna() > 0
    yield above.found(f"in {lead.sum()} of {len(lead)} Congresses", lead.mean() > 0.5)
    for claim, seats in zip(swings, (careers["Paul"], careers["Waters"]), strict=True):
        if seats["in_majority"].nunique() < 2:
            yield claim.found("not seen in both", None)
            continue
        swing = contrast(evidence.run, seats[~seats["in_majority"]], seats[seats["in_majority"]])
        yield claim.found(f"by {swing.figures}", swing.probability >= 0.95)


def _averages(evidence: Evidence) -> Iterator[Claim]:
    """The roll calls' parameters can absorb a party's average, so only a gap that placebos lack counts."""
    rule = (
        "Holds if the gap is positive and above the placebos' central 95% range, differs if it is otherwise "
        "outside that range, and cannot be tested inside it"
    )
    claims = [
        Claim("Democrats are more loyal than Republicans", "in most Congresses", rule),
        Claim("Majorities are more loyal than minorities", "in both parties", rule),
    ]
    if evidence.placebo is None or evidence.placebo.distinct is None:
        yield from (claim.found(_TOO_FEW, None) for claim in claims)
        return
    bands = evidence.placebo.placebo_averages
    averages = party_averages(evidence.run, bands).query("party in ['D', 'R']").set_index(CAUCUS)
    placebos = bands.pivot(index="replicate", columns=CAUCUS, values="loyalty").reindex(
        columns=averages.index
    )
    sides = averages.index.get_level_values("party") == "D", averages["in_majority"].to_numpy()
    for claim, favoured in zip(claims, sides, strict=True):
        gap = averages["loyalty"][favoured].mean() - averages["loyalty"][~favoured].mean()
        low, high = interval(
            np.asarray(placebos.loc[:, favoured].mean(axis=1) - placebos.loc[:, ~favoured].mean(axis=1))
        )
        outside = gap < low or gap > high
        ours = f"gap {gap:+.1f}; placebos {low:+.1f} to {high:+.1f}"
        yield claim.found(ours, gap > max(high, 0) if outside else None)


def _placebo(evidence: Evidence) -> Iterator[Claim]:
    claim = Claim(
        "Real speeches give other scores than random ones",
        '"no doubt"',
        "The real scores resemble matched placebos' less than those resemble each other, at p <= 0.05",
    )
    placebo = evidence.placebo
    if placebo is None or placebo.distinct is None:
        yield claim.found(_TOO_FEW, None)
        return
    test = placebo.tests.loc["mean_correlation"]
    ours = f"r = {test['real']:.2f}; among placebos {test['placebo_mean']:.2f}; p = {test['p_value']:.3f}"
    yield claim.found(ours, test["p_value"] <= LEVEL)
