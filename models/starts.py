"""Starting values from the votes alone."""

from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.sparse import coo_array

from party_loyalty.data_prep.errors import DataError
from party_loyalty.models.design import Design, congress_rows
from party_loyalty.models.target import State, log_scale_prior_mean

_POWER_ITERATIONS = 8
_ROWS_FOR_A_START = 400


def rough_state(design: Design) -> State:
    """Each Congress's first principal component, turned to agree with those that share its members."""
    layout = design.layout
    components = []
    for congress, rows in congress_rows(layout):
        members = layout.column_legislator[congress]
        every = max(1, (rows.stop - rows.start) // _ROWS_FOR_A_START)
        components.append((members[members >= 0], _first_component(layout.vote[rows][::every, members >= 0])))

    total, count = np.zeros((2, design.n_legislators))
    while components:
        overlaps = [np.count_nonzero(count[members]) for members, _ in components]
        members, component = components.pop(int(np.argmax(overlaps)))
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
