"""The numbers in the priors."""

from dataclasses import dataclass

PRIOR_KINDS = ("random-walk", "independent", "none")


@dataclass(frozen=True)
class Prior:
    """The prior on loyalty and on the roll calls. Ideal points are always ``N(0, 1)``.

    ``random-walk``: a member's first delta is ``N(0, tau_p^2)`` and each later one is
    ``N(previous, omega_p^2 * Congresses elapsed)``. Each party's ``log tau_p`` is ``N(log tau, party_sd^2)``
    and ``log tau`` is ``N(log tau_median, overall_sd^2)``; omega likewise.
    ``independent``: each delta is ``N(0, delta_sd^2)``. ``none``: there is no delta.
    """

    kind: str = "random-walk"
    rollcall_sd: float = 5.0
    delta_sd: float = 1.0
    tau_median: float = 0.4
    omega_median: float = 0.25
    overall_sd: float = 0.5
    party_sd: float = 0.3
    level_sd: float = 1.0

    def __post_init__(self) -> None:
        if self.kind not in PRIOR_KINDS:
            raise ValueError(f"unknown prior {self.kind!r}; choose from {', '.join(PRIOR_KINDS)}")
        for name, value in vars(self).items():
            if name != "kind" and (name, value) != ("level_sd", 0) and not 0 < value < float("inf"):
                raise ValueError(f"{name} must be a positive number, not {value}")


def as_prior(prior: str | Prior) -> Prior:
    return Prior(prior) if isinstance(prior, str) else prior
