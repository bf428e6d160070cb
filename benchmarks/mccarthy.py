"""Do scores from before 2023 predict the Republicans who opposed McCarthy better than party unity does?

    python benchmarks/mccarthy.py ../shared/data

The design was fixed before any score was seen:

- Fit: the 115th-117th, with the shipped positions and the default prior, method and seed.
- Members: Republicans with a score in the 117th who sat in the 118th, other than the leaders.
- Event: voting for someone else, or "present", on any ballot for Speaker in January 2023.
- Test: the paper's. The AIC of a logit on ideal point and loyalty is set against that of one on ideal
  point and the 117th's party unity. A measure is better if the 95% bootstrap interval of the difference
  excludes zero.
- Secondary: the area under the ROC curve of each measure alone, and October's motion to vacate.

Loyalty is taken from the posterior whatever the identification check says; that check is printed.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import bootstrap, mannwhitneyu

from party_loyalty import fit, load_group, load_voteview
from party_loyalty.analysis import party_unity
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.logit import fit_logit, group_sample
from party_loyalty.analysis.scores.table import score_table

WINDOW = "115-117"
EVENTS = ["2023-01 McCarthy", "2023-10 motion to vacate"]
MEASURES = ["loyalty", "party_unity"]
RESAMPLES = 2000


def aic(sample: pd.DataFrame, *measures: str) -> float:
    return fit_logit(sample["in_group"].to_numpy(), sample[["ideal_point", *measures]]).aic


def auc(sample: pd.DataFrame, measure: str) -> float:
    """The chance that an opponent scores lower than a supporter."""
    opponents, others = sample[measure][sample["in_group"]], sample[measure][~sample["in_group"]]
    return float(mannwhitneyu(others, opponents).statistic / (len(others) * len(opponents)))


def statistics(sample: pd.DataFrame) -> pd.Series:
    aics = {f"AIC, ideal point and {measure}": aic(sample, measure) for measure in MEASURES}
    aucs = {f"AUC, {measure} alone": auc(sample, measure) for measure in MEASURES}
    return pd.Series(
        {"AIC, ideal point alone": aic(sample)}
        | aics
        | {"AIC, loyalty minus party_unity": np.subtract(*aics.values())}
        | aucs
        | {"AUC, loyalty minus party_unity": np.subtract(*aucs.values())}
    )


def with_intervals(sample: pd.DataFrame) -> pd.DataFrame:
    """Opponents and supporters are resampled apart, so that every resample has as many opponents."""
    interval = bootstrap(
        (np.flatnonzero(sample["in_group"]), np.flatnonzero(~sample["in_group"])),
        lambda *rows: statistics(sample.iloc[np.concatenate(rows)]).to_numpy(),
        n_resamples=RESAMPLES,
        vectorized=False,
        method="percentile",
        random_state=0,
    ).confidence_interval
    return pd.DataFrame({"estimate": statistics(sample), "low": interval.low, "high": interval.high})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with voteview/")
    parser.add_argument("--cores", type=int)
    args = parser.parse_args()
    run = fit(load_voteview(WINDOW, data_dir=args.data / "voteview"), cores=args.cores, progress=False)
    print(f"Fit of {WINDOW}; converged: {run.converged}")
    print(run.identification[["congress", "party", "supported", "reliability"]].to_string(index=False))
    scores = rankable(score_table(run.data, run.estimates, run.draws, None, run.prior)).merge(
        party_unity(run.data)
    )
    returned = load_voteview(118, data_dir=args.data / "voteview")["legislator"].values
    rebels = load_group("speaker_rebels").query("status != 'not_voting'")
    for event in EVENTS:
        opponents = rebels["legislator"][rebels["event"] == event]
        sample = group_sample(scores, opponents, MEASURES, among=returned)
        count = int(sample["in_group"].sum())
        print(f"\n{event}: {count} of its {len(opponents)} opponents are among the {len(sample)} with scores")
        print(with_intervals(sample).round(3).to_string())
        for measure in MEASURES:
            found = sample.nsmallest(count, measure)["in_group"].sum()
            print(f"Opponents among the {count} lowest on {measure}: {found}")
