"""The joint move of the deltas along directions that need no search.

A roll call absorbs most of a change in one party's deltas that is level or linear in ideology. A search for
the slowest directions costs as much as a few hundred sweeps of the signalled roll calls.
"""

import numpy as np

from party_loyalty.models.design import Design, congress_rows
from party_loyalty.models.kernel import add_curvatures
from party_loyalty.models.moves.joint import JointDeltas
from party_loyalty.models.moves.slow_directions import Directions
from party_loyalty.models.target import State

_STEP = 0.03  # about a posterior sd; the move measures the real ones from here


def learn_party_move(design: Design, states: list[State]) -> JointDeltas:
    """Two directions for each party and Congress. Each roll call follows by weighted least squares."""
    layout, x = design.layout, np.mean([state.x for state in states], axis=0)
    curvature = np.zeros(layout.vote.shape, np.float32)
    share = np.full(len(curvature), 1 / len(states))
    for state in states:
        add_curvatures(layout, state.x, state.alpha, state.beta, state.delta, share, curvature)

    members, responses = [], []
    for congress, rows in congress_rows(layout):
        columns = np.flatnonzero(layout.column_delta[congress] >= 0)
        seats, roster_x = layout.column_delta[congress, columns], x[layout.column_legislator[congress]]
        terms = np.stack([np.ones(len(roster_x)), roster_x])
        normal = (curvature[rows, None] * terms) @ terms.T + np.eye(2) / design.prior.rollcall_sd**2
        loading = (curvature[rows] * layout.signal[layout.signal_row[rows]])[:, None] * terms
        for party in np.unique(design.walk.party[seats]):
            own = design.walk.party[seats] == party
            place = roster_x[columns[own]]
            for shape in [np.ones(len(place)), (place - place.mean()) / (place.std() or 1)]:
                member, response = np.zeros(len(design.seats)), np.zeros((len(curvature), 2))
                member[seats[own]] = _STEP * shape
                moved = loading[:, :, columns[own]] @ member[seats[own], None]
                response[rows] = np.linalg.solve(normal, moved)[..., 0]
                members.append(member)
                responses.append(response)
    parts = np.array(members), *np.moveaxis(responses, 2, 0)
    return JointDeltas(design, Directions(*(part.astype(np.float32) for part in parts)), states[-1])
