"""Which measure of loyalty best predicts what members do in the next Congress?

    python benchmarks/signals.py DATA [--keep FOLDER]

DATA holds voteview/ and criteria/. These rules were committed before any score was set against an outcome.

Scores
    Each House from the 103rd to the 118th is measured alone, so no score has seen a later vote. Loyalty to
    the party line and to speeches are posterior modes under the default prior, whatever the identification
    check says. Party unity and Minozzi-Volden are the package's.
Members
    Democrats and Republicans who have all four measures, were not Speaker or floor leader, and sat for the
    same party in the next House. Every measure is tested on the same members.
Models
    A logit on an ideal point and one measure. A loyalty score stands beside the ideal point of its own fit,
    as in scores.csv, and the others beside that of a fit without loyalty. A secondary table gives all four
    that last ideal point. The logits' few coefficients are fitted to the outcomes, and the AIC counts them.
Tests
    1. Each of the nine events in ``speaker_rebels`` (not voting is no rebellion) and the Freedom Caucus, from
       the House before the event's: a logit for each, within the party.
    2. Defections from the leaders' speeches in the next House, out of the member's votes on them: a binomial
       logit for each party and House, where the party has a defection.
    3. Gaining a seat on Appropriations, Energy and Commerce, Rules or Ways and Means in the next House, among
       those with none, and losing all such seats, among those with one (Stewart and Woon, 103rd-115th). Moves
       are rare, so each is one logit, with an intercept for each party and House that had a move, a slope on
       the ideal point for each party, and both predictors standardised within party and House.
       (Hershberger, Minozzi and Volden's ``best_committee`` is not used: its scale reverses in the 110th.)
Verdict
    A test's AIC is summed over its logits. Two models differ if their AICs are more than 1.96 standard errors
    apart, the error coming from each member's summed difference in deviance. A measure's sign is right if
    low scores go with rebelling, defecting and losing a seat, and high ones with gaining one.
"""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.api import GLM, families
from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

from party_loyalty import fit, load_group, load_voteview
from party_loyalty.analysis import rival_measures
from party_loyalty.analysis.scores.keys import CAUCUS, KEYS
from party_loyalty.analysis.scores.table import score_table
from party_loyalty.data_prep import with_positions

HOUSES = range(103, 120)
MEASURES = ["party_line", "speeches", "party_unity", "mv_loyalty"]
TOP_COMMITTEES = {104: "Appropriations", 128: "Energy and Commerce", 176: "Rules", 196: "Ways and Means"}


@dataclass(frozen=True)
class Logit:
    """``rows`` has ``events`` out of ``trials``. ``sign`` is that of a valid measure's slope."""

    test: str
    name: str
    rows: pd.DataFrame
    sign: int = -1


def measure_house(folder: Path, congress: int) -> pd.DataFrame:
    """A row per seat, with the measures, their ideal points, and the defections from speeches."""
    data = load_voteview(congress, data_dir=folder / "voteview", positions="builtin")

    def scores(positions: str, prior: str = "random-walk") -> pd.DataFrame:
        run = fit(with_positions(data, positions), prior, method="mode", cores=1, progress=False)
        if not run.converged:
            raise RuntimeError(f"no mode was found for House {congress}, {positions}, prior {prior}")
        return score_table(run.data, run.estimates, None, None, run.prior)

    speeches, line = scores("builtin"), scores("party-line")
    seats = speeches[[*KEYS, "is_leader", "signal_votes", "defections"]].assign(
        ideal_point=scores("builtin", "none")["ideal_point"],
        speeches=speeches["loyalty"],
        speeches_ideal_point=speeches["ideal_point"],
        party_line=line["loyalty"],
        party_line_ideal_point=line["ideal_point"],
    )
    return seats.merge(rival_measures(data)[[*KEYS, "party_unity", "mv_loyalty"]])


def returning_members(seats: pd.DataFrame) -> pd.DataFrame:
    """The members who are tested, with the next House's defections as ``events`` out of ``trials``."""
    following = seats[KEYS].assign(
        congress=seats["congress"] - 1, events=seats["defections"], trials=seats["signal_votes"]
    )
    return (
        seats[seats["party"].isin(["D", "R"]) & ~seats["is_leader"]].dropna(subset=MEASURES).merge(following)
    )


def rebellions(members: pd.DataFrame) -> Iterator[Logit]:
    caucus = load_group("freedom_caucus_2015").assign(event="2015 Freedom Caucus", congress=114, party="R")
    groups = pd.concat([load_group("speaker_rebels").query("status != 'not_voting'"), caucus])
    for (event, congress, party), group in groups.groupby(["event", "congress", "party"]):
        rows = members[(members["congress"] == congress - 1) & (members["party"] == party)]
        rebelled = rows["legislator"].isin(group["legislator"]).astype(int)
        yield Logit("rebellions", event, rows.assign(events=rebelled, trials=1))


def defections(members: pd.DataFrame) -> Iterator[Logit]:
    for (congress, party), rows in members[members["trials"] > 0].groupby(CAUCUS):
        if rows["events"].any():
            yield Logit("defections", f"{congress + 1} {party}", rows)


def committee_moves(members: pd.DataFrame, folder: Path) -> Iterator[Logit]:
    seats = pd.read_csv(folder / "criteria" / "stewart_woon_house_103-115.csv.xz")
    on_top = seats["Committee code"].isin(TOP_COMMITTEES)
    top = on_top.groupby([seats["Congress"].rename("congress"), seats["ID #"].rename("legislator")]).any()
    now, then = top.reset_index(name="now"), top.reset_index(name="then")
    both = members.merge(now).merge(then.assign(congress=then["congress"] - 1))
    for name, held, sign in [("gains a top committee", False, 1), ("loses a top committee", True, -1)]:
        rows = both[both["now"] == held]
        rows = rows.assign(events=(rows["then"] != held).astype(int), trials=1)
        yield Logit(name, name, rows[rows.groupby(CAUCUS)["events"].transform("any")], sign)


def fit_model(logit: Logit, ideal_point: str, measure: str | None) -> tuple[pd.Series, int, float, float]:
    """Deviance by member, the number of coefficients, and the measure's slope with its clustered error."""
    rows = logit.rows
    predictors = rows[[ideal_point, *filter(None, [measure])]]
    within = predictors.groupby([rows[name] for name in CAUCUS])
    standard = ((predictors - within.transform("mean")) / within.transform("std")).to_numpy()
    intercepts, parties = pd.get_dummies(within.ngroup()), pd.get_dummies(rows["party"])
    design = np.column_stack([intercepts, parties * standard[:, :1], standard[:, 1:]]).astype(float)
    outcome = np.column_stack([rows["events"], rows["trials"] - rows["events"]])
    with warnings.catch_warnings(), np.errstate(over="ignore", divide="ignore"):
        warnings.simplefilter("ignore", PerfectSeparationWarning)
        model = GLM(outcome, design, family=families.Binomial())
        result = model.fit(cov_type="cluster", cov_kwds={"groups": rows["legislator"].to_numpy()})
        deviance = pd.Series(result.resid_deviance**2, rows["legislator"].to_numpy())
    return deviance, design.shape[1], result.params[-1], result.bse[-1]


def compare(logits: list[Logit], *, own_ideal_points: bool) -> None:
    """Print one test's AICs, slopes and differences."""
    fits = {}
    for measure in [None, *MEASURES]:
        own = f"{measure}_ideal_point"
        ideal_point = own if own_ideal_points and own in logits[0].rows else "ideal_point"
        fits[measure or "alone"] = [fit_model(logit, ideal_point, measure) for logit in logits]
    aic = pd.DataFrame(
        {name: [deviance.sum() + 2 * size for deviance, size, *_ in found] for name, found in fits.items()},
        [logit.name for logit in logits],
    )
    counts = {"rows": [len(x.rows) for x in logits], "events": [x.rows["events"].sum() for x in logits]}
    table = aic.assign(**counts)
    print(
        f"\n{logits[0].test}: AIC\n{pd.concat([table, table.sum().to_frame('sum').T]).round(1).to_string()}"
    )
    for measure in MEASURES:
        slopes = np.array([found[2:] for found in fits[measure]])
        right = sum(np.sign(slopes[:, 0]) == logits[0].sign)
        pooled = "; slope for one sd {:.2f}, error {:.2f}".format(*slopes[0]) if len(logits) == 1 else ""
        print(f"  {measure}: right sign in {right} of {len(logits)}{pooled}")
    by_member = {
        name: pd.concat([deviance for deviance, *_ in found]).groupby(level=0).sum()
        for name, found in fits.items()
    }
    for first, second in combinations(fits, 2):
        gaps = by_member[second] - by_member[first]
        gap, error = aic[second].sum() - aic[first].sum(), gaps.std() * np.sqrt(len(gaps))
        print(f"  {second} minus {first}: {gap:.1f}, error {error:.1f}{' *' * int(abs(gap) > 1.96 * error)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder that keeps each House's measures for another run")
    args = parser.parse_args()
    houses = []
    for congress in HOUSES:
        kept = args.keep and args.keep / f"{congress}.parquet"
        houses.append(pd.read_parquet(kept) if kept and kept.exists() else measure_house(args.data, congress))
        if kept:
            args.keep.mkdir(parents=True, exist_ok=True)
            houses[-1].to_parquet(kept)
    members = returning_members(pd.concat(houses, ignore_index=True))
    tests = [list(rebellions(members)), list(defections(members))]
    tests += [[logit] for logit in committee_moves(members, args.data)]
    for own in (True, False):
        print("\n#", "Each score beside its own ideal point" if own else "One ideal point for all")
        for logits in tests:
            compare(logits, own_ideal_points=own)


if __name__ == "__main__":
    main()
