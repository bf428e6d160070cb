"""Move the roll calls so that they undo as much as they can of a displacement of the members.

A *response* is, for each roll call, the regression of a displacement on -1 and the ideal points. One to a
dimension of ideology acts in proportion to that dimension's beta, and one to the pulls acts as it is. So the
roll calls follow a linear flow. Its midpoint step is undone exactly by the opposite responses.
"""

import numpy as np

from party_loyalty.models.kernel.jit import compiled, inner

PULLS = -1  # the source of a response that is not to a dimension


@compiled
def respond(rollcalls: np.ndarray, responses: np.ndarray, sources: np.ndarray) -> tuple[np.ndarray, float]:
    """The roll calls after ``responses (source, parameter, rollcall)``, and the log Jacobian of that map."""
    rows, size = rollcalls.shape
    # The systems (I + A/2) new = (I - A/2) old - g of all roll calls are solved abreast, which vectorises.
    ahead, behind = np.zeros((size, size + 1, rows)), np.zeros((size, size, rows))
    for i in range(size):
        right = ahead[i, size]
        for row in range(rows):
            ahead[i, i, row], behind[i, i, row], right[row] = 1.0, 1.0, rollcalls[row, i]
        for s, source in enumerate(sources):
            if source == PULLS:
                for row in range(rows):
                    right[row] -= responses[s, i, row]
                continue
            for row in range(rows):
                half = responses[s, i, row] / 2
                ahead[i, 1 + source, row] += half
                behind[i, 1 + source, row] -= half
                right[row] -= half * rollcalls[row, 1 + source]
    _eliminate(ahead)
    _eliminate(behind)
    moved, log_jacobian, volume = np.empty_like(rollcalls), 0.0, 1.0
    for row in range(rows):
        for i in range(size):
            moved[row, i] = ahead[i, size, row] / ahead[i, i, row]
            volume *= behind[i, i, row] / ahead[i, i, row]
        if row % 16 == 15 or row == rows - 1:
            log_jacobian, volume = log_jacobian + np.log(abs(volume)), 1.0
    return moved, log_jacobian


@inner
def _eliminate(systems: np.ndarray) -> None:
    """Gauss-Jordan, which leaves each system's diagonal and right side. Alpha's column is done already."""
    for pivot in range(1, len(systems)):
        for i in range(len(systems)):
            for j in range(pivot + 1, systems.shape[1] if i != pivot else 0):
                for row in range(systems.shape[2]):
                    share = systems[i, pivot, row] / systems[pivot, pivot, row]
                    systems[i, j, row] -= share * systems[pivot, j, row]


@compiled
def response_slopes(
    rollcalls: np.ndarray, slopes: np.ndarray, sources: np.ndarray, volume: bool
) -> np.ndarray:
    """The gradient in the responses, at zero, of a log density with these ``slopes`` and any ``volume``."""
    rows, size = rollcalls.shape
    result = np.empty((len(sources), size, rows), np.float32)
    for s, source in enumerate(sources):
        for i in range(size):
            for row in range(rows):
                if source == PULLS:
                    result[s, i, row] = -slopes[row, i]
                else:
                    result[s, i, row] = -slopes[row, i] * rollcalls[row, 1 + source] - volume * (
                        i == 1 + source
                    )
    return result
