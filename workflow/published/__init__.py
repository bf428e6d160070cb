"""The scores that ship with the package: ``scores.csv`` and ``run.json`` of one default fit."""

from importlib.resources import files

import pandas as pd


def published_scores() -> pd.DataFrame:
    """A row per seat of the 103rd-118th Houses. ``CODEBOOK.md``, beside the file, explains the columns."""
    with (files(__name__) / "scores.csv").open("rb") as source:
        return pd.read_csv(source).fillna({"evidence": ""})
