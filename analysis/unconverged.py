"""Tell whoever is handed numbers from a fit that did not converge."""

import inspect
import warnings


class ConvergenceWarning(UserWarning):
    """These numbers come from a fit that did not converge, or from a placebo test that has no verdict.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=pl.ConvergenceWarning):
    ...     run = pl.fit(pl.simulate(20, 40, 1).data, max_draws=20, progress=False)
    Traceback (most recent call last):
    party_loyalty.analysis.unconverged.ConvergenceWarning: the fit ... did not converge...
    """


def warn_caller(message: str) -> None:
    """Warn once for each call into this package, at the line that made it.

    ``warnings.warn`` shows a line's warning only once, so a loop or a notebook would hear of one bad run and
    not of the next. The user's own filters still apply.
    """
    frame = entry = inspect.currentframe()
    while frame:
        if frame.f_globals.get("__name__", "").startswith("party_loyalty."):
            entry = frame
        frame = frame.f_back
    assert entry is not None
    said = entry.f_locals.setdefault("<warned>", set())  # kept on the call's frame, so that it ends with it
    if message in said:
        return
    said.add(message)
    caller = entry.f_back or entry
    while caller.f_globals.get("__name__") == "contextlib" and caller.f_back:  # a plot's decorator
        caller = caller.f_back
    module = caller.f_globals.get("__name__", "")
    warnings.warn_explicit(message, ConvergenceWarning, caller.f_code.co_filename, caller.f_lineno, module)
