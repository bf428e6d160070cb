"""Starting values from the votes alone."""

import numpy as np

from party_loyalty.data_prep.errors import DataError
from party_loyalty.models.design import Design, congress_rows
from party_loyalty.models.target import State, log_scale_prior_mean

_POWER_ITERATIONS = 8
_ROWS_FOR_A_START = 400


def rough_state(design: Design) -> State:
    """Each Congress's first principal component, turned to agree with those that share its members.

    Raises ``DataError`` if the Congresses are not on one scale.
    """
    layout = design.layout
    components = {}
    for congress, rows in congress_rows(layout):
        voted = layout.vote[rows].any(axis=0)
        every = max(1, (rows.stop - rows.start) // _ROWS_FOR_A_START)
        component = _first_component(layout.vote[rows][::every, voted])
        components[congress] = layout.column_legislator[congress, voted], component

    total, count = np.zeros((2, design.n_legislators))
    while components:
        overlaps = {c: np.count_nonzero(count[np.unique(members)]) for c, (members, _) in components.items()}
        # One shared member would fix the shift, but neither the stretch nor which side is which.
        if count.any() and max(overlaps.values()) < 2:
            apart = ", ".join(map(str, design.data["congress"].values[list(components)]))
            raise DataError(
                f"Congress {apart} shares fewer than two members with the others, so they are not on one "
                "scale; fit them separately, or check that a member has the same id in every Congress"
            )
        members, component = components.pop(max(overlaps, key=overlaps.__getitem__))
        np.add.at(total, members, component if total[members] @ component >= 0 else -component)
        np.add.at(count, members, 1)

    log_scale = log_scale_prior_mean(design)
    return State(
        x=total / np.maximum(count, 1),
        alpha=np.zeros(len(layout.vote)),
        beta=np.zeros(len(layout.vote)),
        delta=np.zeros(len(design.seats)),
        log_scale=log_scale,
        log_party_scale=np.repeat(log_scale[:, None], len(design.parties), axis=1),
    )


def _first_component(vote: np.ndarray) -> np.ndarray:
    """With mean 0 and sd 1, and scaled so that absence does not make a member look moderate."""
    cast = np.abs(vote).astype(np.float32)
    centred = vote - cast * (vote.sum(axis=1, keepdims=True) / np.maximum(cast.sum(axis=1, keepdims=True), 1))
    centred = centred.astype(np.float32)
    loading = centred @ centred[np.argmax(np.square(centred).sum(axis=1))]
    for _ in range(_POWER_ITERATIONS):
        loading /= np.linalg.norm(loading) + 1e-12
        component = loading @ centred / (loading**2 @ cast + 0.01)
        loading = centred @ component
    if component.std() == 0:
        component = np.cos(np.arange(len(component)))
    return (component - component.mean()) / (component.std() or 1.0)
