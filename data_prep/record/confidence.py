"""Score a link by logistic regression: the chance that the speech is a position on that roll call."""

import json

from scipy.special import expit

from party_loyalty.data_prep.files.tables import SHIPPED
from party_loyalty.data_prep.record.links import Link

type Weights = dict[str, float]

WEIGHTS = SHIPPED / "link_weights.json"


def shipped_weights() -> Weights:
    """The weights that ``benchmarks/positions_train.py`` fitted to the 104th and 110th Congresses."""
    return json.loads(WEIGHTS.read_text("utf-8"))


def terms(link: Link) -> dict[str, float]:
    """Each feature twice: once with a weight that all relations share, once with its relation's own."""
    return link.features | {f"{link.relation}:{name}": value for name, value in link.features.items()}


def confidence(link: Link, weights: Weights) -> float:
    return float(expit(sum(weights.get(name, 0.0) * value for name, value in terms(link).items())))
