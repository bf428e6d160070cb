"""Compare derived positions with the model-labelled ones.

    python benchmarks/positions.py ../shared/data 104 110 109 [--loyalty]

The unit is a (roll call, party, direction). A party whose leaders disagree has no position, as in a fit.
"""

import argparse
import time
from pathlib import Path

import pandas as pd
from positions_train import TRAINING, labels, read, train
from statsmodels.stats.proportion import proportion_confint

from party_loyalty import fit, load_voteview
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.data_prep.record.confidence import shipped_weights


def stances(table: pd.DataFrame) -> set[tuple[int, str, int]]:
    rows = table[["rollnumber", "party", "direction"]].drop_duplicates()
    return set(rows.drop_duplicates(["rollnumber", "party"], keep=False).itertuples(index=False, name=None))


def share(hits: int, total: int) -> str:
    low, high = proportion_confint(hits, total, method="wilson")
    return f"{hits / total:.3f} ({hits}/{total}; 95% interval {low:.2f}-{high:.2f})"


def accuracy(derived: pd.DataFrame, labelled: pd.DataFrame) -> str:
    ours, theirs = stances(derived), stances(labelled)
    hits = len(ours & theirs)
    return f"precision {share(hits, len(ours))}, recall {share(hits, len(theirs))}"


def loyalty_correlation(folder: Path, congress: int, derived: pd.DataFrame) -> str:
    """Pearson's r between the scores of two fits of one Congress, without the leaders' own."""
    columns = {}
    for name, positions in {"derived": derived, "labelled": labels(congress)}.items():
        data = load_voteview(congress, data_dir=folder / "voteview", positions=positions)
        scores = fit(data, seed=1, cores=1, progress=False).scores
        columns[name] = rankable(scores).set_index(["party", "legislator"])["loyalty"]
    both = pd.DataFrame(columns).dropna()
    groups = {"all": both} | dict(list(both.groupby("party")))
    return ", ".join(
        f"{name} {group.corr().iloc[0, 1]:.3f} (n = {len(group)})" for name, group in groups.items()
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with voteview/ and record/")
    parser.add_argument("congresses", type=int, nargs="+")
    parser.add_argument("--loyalty", action="store_true", help="also correlate loyalty scores")
    args = parser.parse_args()
    readings = {}
    for congress in args.congresses:
        start = time.process_time()
        readings[congress] = read(args.data, congress)
        derived = readings[congress].positions(shipped_weights())
        print(f"{congress}: {accuracy(derived, labels(congress))}; {time.process_time() - start:.1f} CPU s")
        paired = derived.merge(labels(congress), on=["rollnumber", "leader"])
        agrees = (paired["direction_x"] == paired["direction_y"]).groupby(paired["direction_from"])
        print("  direction as labelled:", ", ".join(f"{how} {ok.sum()}/{len(ok)}" for how, ok in agrees))
        if args.loyalty:
            print("  correlation of loyalty:", loyalty_correlation(args.data, congress, derived))
    if set(TRAINING) <= set(readings):
        for tested, trained in (TRAINING, TRAINING[::-1]):
            derived = readings[tested].positions(train([readings[trained]]))
            print(f"{tested} with weights from {trained} alone: {accuracy(derived, labels(tested))}")
