"""Accept members' proposals one after another, where a prior ties their values to a common sum."""

import numpy as np

from party_loyalty.models.kernel.jit import compiled


@compiled
def accept_in_turn(
    margin: np.ndarray,
    owner: np.ndarray,
    step: np.ndarray,
    change: np.ndarray,
    steps: np.ndarray,
    precision: np.ndarray,
) -> np.ndarray:
    """Whether each member's ``margin`` over its threshold stays positive once the ties have their say.

    The proposal of ``owner[k]``, in order, adds ``change[k]`` to ``steps[step[k]]``, which is updated in
    place.
    """
    accepted, first = margin > 0, 0
    for last in range(len(owner)):
        if last + 1 < len(owner) and owner[last + 1] == owner[last]:
            continue
        total = margin[owner[last]]
        for k in range(first, last + 1):
            total -= precision[step[k]] * change[k] * (steps[step[k]] + change[k] / 2)
        accepted[owner[last]] = total > 0
        for k in range(first, last + 1 if total > 0 else 0):
            steps[step[k]] += change[k]
        first = last + 1
    return accepted
