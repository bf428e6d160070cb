"""The numbers in the priors."""

import pkgutil
from dataclasses import dataclass, replace
from pathlib import Path

MAX_DIMENSIONS = 5

_SHARED = ("base", "covariates", "drift", "level", "settings", "walks")
PRIOR_KINDS = (
    *sorted(
        (
            m.name.replace("_", "-")
            for m in pkgutil.iter_modules([str(Path(__file__).parent)])
            if m.name not in _SHARED
        ),
        reverse=True,
    ),
    "none",
)


@dataclass(frozen=True)
class Prior:
    """The priors on the pull of a party's signals, on the ideal points, and on the roll calls.

    ``random-walk``: the pull is the party's level in that Congress, ``N(0, level_sd^2)``, plus the member's
    walk. That starts at ``N(0, tau_p^2)`` and takes steps of ``N(0, omega_p^2 * Congresses elapsed)``. Each
    party's ``log tau_p`` is ``N(log tau, party_sd^2)`` and ``log tau`` is ``N(log tau_median,
    overall_sd^2)``; omega likewise. ``level_sd`` may be 0. ``independent``: each pull is ``N(0,
    delta_sd^2)``. ``none``: there is no pull.
    Under the party line each party's mean pull is held near zero instead, except in the Congresses
    ``free_line``. By default those are the ones in which the fit cannot bear it.

    Ideal points are ``N(0, 1)`` in each of ``dimensions``. With ``drift`` that is their start, and they take
    steps of ``N(0, step^2 * Congresses elapsed)``, where ``log step`` is ``N(log drift_median, drift_sd^2)``.

    Parameters
    ----------
    kind : str
        ``"random-walk"``, ``"independent"`` or ``"none"``.
    rollcall_sd : float
        Of each roll call's alpha and beta.
    delta_sd : float
        Of each pull, under the independent prior.
    tau_median : float
        The median of the sd of a walk's start.
    omega_median : float
        The median of the sd of its step over one Congress.
    overall_sd : float
        Of log tau and log omega.
    party_sd : float
        Of each party's log tau and log omega around those.
    level_sd : float
        Of a party's level in a Congress.
    free_line : tuple of int, optional
        The Congresses in which the level under the party line is free.
    dimensions : int
        Of ideology, from 1 to 5.
    drift : bool
        Whether ideal points move from term to term.
    drift_median : float
        The median of the sd of an ideal point's step over one Congress.
    drift_sd : float
        Of the log of that sd.
    covariate_sd : float
        Of the change in pull for one sd of a covariate, within party and Congress.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, pl.Prior(omega_median=0.1), method="mode", progress=False)
    >>> run.prior.omega_median
    0.1
    """

    kind: str = "random-walk"
    rollcall_sd: float = 5.0
    delta_sd: float = 1.0
    tau_median: float = 0.4
    omega_median: float = 0.25
    overall_sd: float = 0.5
    party_sd: float = 0.3
    level_sd: float = 1.0
    free_line: tuple[int, ...] | None = None
    dimensions: int = 1
    drift: bool = False
    drift_median: float = 0.1
    drift_sd: float = 1.0
    covariate_sd: float = 0.5

    def __post_init__(self) -> None:
        if self.kind not in PRIOR_KINDS:
            raise ValueError(f"unknown prior {self.kind!r}; choose from {', '.join(PRIOR_KINDS)}")
        if self.free_line is not None:
            object.__setattr__(self, "free_line", tuple(map(int, self.free_line)))
        if self.dimensions not in range(1, MAX_DIMENSIONS + 1):
            raise ValueError(f"dimensions must be from 1 to {MAX_DIMENSIONS}, not {self.dimensions!r}")
        if self.drift not in (True, False):
            raise ValueError(f"drift is True or False, not {self.drift!r}; its step is estimated")
        object.__setattr__(self, "dimensions", int(self.dimensions))
        object.__setattr__(self, "drift", bool(self.drift))
        for name, value in vars(self).items():
            if (
                name not in ("kind", "free_line", "drift")
                and (name, value) != ("level_sd", 0)
                and not 0 < value < float("inf")
            ):
                raise ValueError(f"{name} must be a positive number, not {value}")


def as_prior(prior: str | Prior, dimensions: int | None = None, drift: bool | None = None) -> Prior:
    """Any ``dimensions`` and ``drift`` take the place of the prior's own."""
    prior = Prior(prior) if isinstance(prior, str) else prior
    if dimensions is not None:
        prior = replace(prior, dimensions=dimensions)
    return prior if drift is None else replace(prior, drift=drift)
