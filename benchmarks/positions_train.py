"""Fit the weights that score a link between a speech and a roll call, and write them into the package.

    python benchmarks/positions_train.py ../shared/data

Only the 104th and 110th Congresses are used, so that the 109th stays a test.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

from party_loyalty.data_prep import read_positions
from party_loyalty.data_prep.record.confidence import WEIGHTS, Weights, terms
from party_loyalty.data_prep.record.derive import Reading, read_congress
from party_loyalty.data_prep.record.links import Link

TRAINING = (104, 110)
# Ridge penalties. A relation's own weights are held closer to zero than those that all relations share.
SHARED_PENALTY, OWN_PENALTY = 0.1, 1.0


def read(folder: Path, congress: int) -> Reading:
    record = folder / "record" / f"house_{congress}.tar.xz"
    return read_congress(congress, record=record, data_dir=folder / "voteview")


def labels(congress: int) -> pd.DataFrame:
    """The model-labelled positions of a Congress."""
    table = read_positions()
    return table[(table["congress"] == congress) & table["evidence"].str.startswith("speech_")]


def examples(reading: Reading) -> list[tuple[Link, bool]]:
    """A label names one granule. Its fullest speech is the example; the leader's others count neither way."""
    granules = labels(reading.congress).set_index(["leader", "rollnumber"])["granule"].to_dict()
    negative, positive = [], {}
    for link in sorted(reading.links, key=lambda link: (link.features["appeal"], link.features["length"])):
        key = (link.speech.officer.name, link.roll.number)
        if key not in granules:
            negative.append((link, False))
        elif granules[key] == link.speech.granule:
            positive[key] = (link, True)
    return negative + list(positive.values())


def train(readings: list[Reading]) -> Weights:
    """Ridge logistic regression."""
    links, outcomes = zip(*(example for reading in readings for example in examples(reading)), strict=True)
    design = pd.DataFrame(map(terms, links)).fillna(0).sort_index(axis=1)
    x, y = design.to_numpy(), np.array(outcomes, dtype=float)
    penalty = np.where(design.columns.str.contains(":"), OWN_PENALTY, SHARED_PENALTY)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        score = x @ weights
        value = np.logaddexp(0, score).sum() - y @ score + penalty @ weights**2 / 2
        return value, x.T @ (expit(score) - y) + penalty * weights

    best = minimize(loss, np.zeros(len(penalty)), jac=True, method="BFGS").x
    return dict(zip(design.columns, best.round(3).tolist(), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with voteview/ and record/")
    parser.add_argument("--out", type=Path, default=Path("data_prep/tables", WEIGHTS.name))
    args = parser.parse_args()
    fitted = train([read(args.data, congress) for congress in TRAINING])
    args.out.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
