"""What the page says of a placebo batch, for and against the scores."""

from typing import Any

from party_loyalty.analysis.placebo.results import LEVEL, STATISTIC_NAMES, Placebo

# What a statistic measures, and what it means if the real fit does not stand out on it.
_WORDS = {
    "mean_correlation": (
        "How much the scores resemble those of the other fits",
        "the real scores do not look unusual among the placebos\u2019",
    ),
    "spread": ("How far co-partisans differ", "placebos set co-partisans about as far apart, or further"),
    "gain": (
        "How much better than ideology alone the votes are explained",
        "placebos explain the votes about as well, or better",
    ),
    "group_aic": (
        "How badly the scores predict who is in the group",
        "placebos predict the group \u201c{group}\u201d about as well, or better",
    ),
}


def placebo_findings(batch: Placebo) -> dict[str, Any]:
    """``least`` is the smallest p-value that the batch could give."""
    least = (1 + len(batch.failed)) / (len(batch.fits) + len(batch.failed))
    group, tests = (batch.group or "").replace("_", " "), []
    for name, test in batch.tests.to_dict("index").items():
        meaning, failure = _WORDS[str(name)]
        tests.append(
            {
                "key": name,
                "title": STATISTIC_NAMES[str(name)] + (f": {group}" if name == "group_aic" else ""),
                "meaning": meaning,
                "failure": failure.format(group=group) if least <= LEVEL < test["p_value"] else "",
                "placebos": batch.replicates[name].dropna().tolist(),
                **test,
            }
        )
    parties = batch.party_tests
    outside = (parties["real"] < parties["placebo_low"]) | (parties["real"] > parties["placebo_high"])
    return {
        "batch": batch,
        "level": LEVEL,
        "least": least,
        "tests": tests,
        "resemblance": batch.tests["real"].get("mean_correlation"),
        "parties": parties.assign(outside=outside.map({True: "Outside", False: "Inside"})),
        "outside": outside.sum(),
        "differing": (parties["p_value"] <= LEVEL).sum(),
    }
