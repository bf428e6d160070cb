"""One look for every figure. Series differ in lightness, marker and dashes, so none depends on hue."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from party_loyalty.data_prep.files.writing import atomic

TEXT_WIDTH = 6.5  # inches
# From the palette of Okabe and Ito, with a darker blue so that it parts from the orange in grey.
BLUE, ORANGE, GREEN, PINK, GREY, INK = "#004c80", "#e07b1a", "#009e73", "#cc79a7", "#8c8c8c", "#222222"
SERIES: list[dict[str, Any]] = [
    {"color": BLUE, "marker": "o", "linestyle": "-"},
    {"color": ORANGE, "marker": "^", "linestyle": "--"},
    {"color": GREEN, "marker": "s", "linestyle": "-."},
    {"color": PINK, "marker": "D", "linestyle": ":"},
]
PARTY_NAMES = {"D": "Democrats", "R": "Republicans"}

_SETTINGS: Any = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "figure.labelsize": 8.5,
    "figure.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "figure.constrained_layout.use": True,
    "text.parse_math": False,  # a name with dollar signs stays text
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 300,
}


@contextmanager
def journal_style() -> Iterator[None]:
    """Draw in this style within a ``with`` block, or in a function decorated ``@journal_style()``."""
    with mpl.rc_context(_SETTINGS):
        yield


def party_styles(parties: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Keywords of ``Axes.plot`` for each party. Democrats are always blue and Republicans orange."""
    parties = list(dict.fromkeys(parties))
    order = [*PARTY_NAMES] if PARTY_NAMES.keys() & set(parties) else []
    order += sorted(set(parties).difference(order))
    return {party: SERIES[order.index(party) % len(SERIES)] for party in parties}


def party_name(party: str) -> str:
    return PARTY_NAMES.get(party, str(party))


@journal_style()
def save_figure(figure: Figure, stem: str | Path, formats: Iterable[str] = ("pdf", "png")) -> None:
    """Write ``STEM.pdf`` and ``STEM.png``.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        Any figure.
    stem : path
        The files' name, without an ending.
    formats : iterable of str
        The endings to write.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> pl.analysis.save_figure(pl.analysis.plot_chamber(run), "chamber", ["pdf"])
    """
    for ending in formats:
        with atomic(f"{stem}.{ending}") as scratch:
            figure.savefig(scratch, metadata={"CreationDate": None} if ending == "pdf" else None)
