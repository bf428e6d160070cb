"""Fit the rational functions in models/kernel/link.py, and print their coefficients and errors.

root(z) = (CEILING - z) * P(z) / Q(z)     approximates sqrt(-log Phi(z))
root(z) * M(z) / Q(z)                     approximates phi(z) / Phi(z)
"""

import numpy as np
from scipy.special import log_ndtr

CEILING = 5.75
DEGREE = 7


def fit(degree: int) -> list[np.ndarray]:
    """Near-minimax coefficients, by linearised least squares with Lawson's reweighting."""
    z = np.concatenate([-np.geomspace(200, 6, 600), np.linspace(-6, CEILING, 2000)])
    loss = -log_ndtr(z)
    mills = np.exp(loss - z * z / 2) / np.sqrt(2 * np.pi)
    root = np.sqrt(loss)
    # Errors count absolutely near zero, relatively in the left tail, and less where no vote is ever seen.
    slack = np.maximum(1, -z / 30) ** 4
    root_weight = 2 * np.maximum(root, 3e-4) / np.maximum(1, loss) / slack
    mills_weight = np.maximum(root, 3e-4) / np.maximum(1, mills) / slack / 2
    powers = np.vander(z, degree + 1)
    zeros = np.zeros_like(powers)
    system = np.block(
        [
            [(CEILING - z)[:, None] * powers, zeros, -root[:, None] * powers[:, :-1]],
            [zeros, powers, -(mills / root)[:, None] * powers[:, :-1]],
        ]
    )
    target = np.concatenate([root, mills / root])
    weight = np.concatenate([root_weight, mills_weight])
    denominator, emphasis = np.tile((1 + z * z / 16) ** (degree / 2), 2), np.ones_like(target)
    best = (np.inf, [])
    for _ in range(300):
        rows = weight * np.sqrt(emphasis) / denominator
        scaled = system * rows[:, None]
        norms = np.linalg.norm(scaled, axis=0)
        solution = np.linalg.lstsq(scaled / norms, target * rows, rcond=None)[0] / norms
        p, m, q = np.split(np.append(solution, 1.0), 3)
        denominator = np.tile(np.abs(powers @ q), 2)
        error = np.abs(system @ solution - target) * weight / denominator
        emphasis *= np.sqrt(error / error.max()) + 1e-3
        emphasis /= emphasis.max()
        best = min(best, (error.max(), [p, m, q]), key=lambda pair: pair[0])
    print(f"degree {degree}: largest weighted error {best[0]:.1e}")
    return best[1]


if __name__ == "__main__":
    for name, coefficients in zip("PMQ", fit(DEGREE), strict=True):
        print(name, ", ".join(f"{c:.9g}" for c in coefficients))
