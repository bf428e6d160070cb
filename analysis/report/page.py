"""Fill the page's templates. Jinja escapes every value, so users' text stays text."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from party_loyalty.analysis.naming import ChamberWords, followed
from party_loyalty.analysis.report.defiance import defiant_votes
from party_loyalty.analysis.report.explorer import explorer_data
from party_loyalty.analysis.report.findings import findings
from party_loyalty.analysis.report.sources import evidence_table
from party_loyalty.analysis.scores import identification
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.dataset import provenance
from party_loyalty.models.posterior import convergence

if TYPE_CHECKING:
    from party_loyalty.analysis.placebo.results import Placebo

_MARK = '<meta name="generator" content="party-loyalty">'


def render_report(run: Fit, info: dict[str, Any], placebos: Sequence["Placebo"] = ()) -> str:
    """The whole page, with its styles, scripts and data. ``info`` is the content of ``run.json``."""
    terms, signal = ChamberWords.of(run.data), followed(run.data)
    has_loyalty = run.prior.kind != "none"
    return _template().render(
        mark=_MARK,
        run=run,
        info=info,
        terms=terms,
        followed=signal,
        facts=provenance(run.data),
        found=findings(run),
        has_loyalty=has_loyalty,
        identification=run.identification if has_loyalty else pd.DataFrame(),
        rule=convergence,
        limits=identification,
        placebos=placebos,
        # On demand, since the placebo code is slow to import and most runs have no use for it.
        placebo_results=import_module("party_loyalty.analysis.placebo.results") if placebos else None,
        evidence=evidence_table(run.data),
        explorer=explorer_data(run, defiant_votes(run), terms, signal),
        plotly=get_plotlyjs(),
    )


def is_report(path: Path) -> bool:
    """Whether the file is a page that ``render_report`` made."""
    with path.open("rb") as file:
        return _MARK.encode() in file.read(500)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters["number"] = lambda value, spec=",.0f": format(value, spec).replace("-", "\u2212")
    return environment.get_template("page.html")
