"""Fill the page's templates. Jinja escapes every value, so users' text stays text."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import numpy as np
import pandas as pd

from party_loyalty.analysis.report import sources
from party_loyalty.analysis.report.findings import run_findings, score_findings, signal_agreement
from party_loyalty.analysis.report.packing import columns, pack
from party_loyalty.analysis.report.panels import Panel, panel_data
from party_loyalty.analysis.report.principals import run_panels
from party_loyalty.analysis.report.rollcalls import LONGEST_TEXT, packed_votes
from party_loyalty.analysis.scores import identification, survival
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.dataset import provenance
from party_loyalty.data_prep.notes import loading_notes
from party_loyalty.models.posterior import convergence
from party_loyalty.models.posterior.predictor import dimension_ends

if TYPE_CHECKING:
    from party_loyalty.analysis.placebo.results import Placebo

DATA_BYTES = 18_000_000  # leaves the text and scripts room within 20 MB
_MARK = '<meta name="generator" content="party-loyalty">'
_FOLDER = Path(__file__).parent
# They run as one module, in this order.
_SCRIPTS = (
    "dom data address controls download table seats columns figure axes labels search survival "
    "overview ranking chamber careers members votes rollcalls covariates checks main"
)


def render_report(run: Fit, info: dict[str, Any], placebos: Sequence[Placebo] = ()) -> str:
    """The whole page, with its styles, scripts and data. ``info`` is the content of ``run.json``."""
    data, facts = run.data, provenance(run.data)
    panels = run_panels(run)
    findings = [(panel, score_findings(panel.scores) | run_findings(run, panel)) for panel in panels]
    evidence = {kind for _, found in findings for kind in found["kinds"].index}
    simulated = facts.get("simulated", False) or "simulated" in evidence
    side = run.posterior.attrs["positive_side"]
    scores = _pack_scores(
        panels, sorted(evidence), simulated=simulated, converged=run.converged, positive_side=side
    )
    # On demand, since the placebo code is slow to import and most runs have no use for it.
    batches = [import_module("party_loyalty.analysis.report.placebos").placebo_findings(b) for b in placebos]
    return _template("run.html").render(
        run=run,
        info=info,
        facts=facts,
        panels=findings,
        terms=panels[0].terms,
        cast=np.count_nonzero(data["vote"].values),
        evidence=evidence,
        dimensions=len(dimension_ends(run.estimates)),
        simulated=simulated,
        notes=loading_notes(data),
        placebos=batches,
        scores=scores,
        votes=packed_votes(run, DATA_BYTES - len(scores)),
    )


def render_published(panels: Sequence[Panel]) -> str:
    """The page of the published scores, which come without their votes. It opens on the first panel."""
    together = pd.concat([panel.scores.assign(panel=panel.key) for panel in panels], ignore_index=True)
    return _template("published.html").render(
        panels=[(panel, score_findings(panel.scores)) for panel in panels],
        together=score_findings(together),
        agreement=signal_agreement(together),
        scores=_pack_scores(panels, [], converged=True, positive_side="party R"),
    )


def is_report(path: Path) -> bool:
    """Whether the file is a page that this module made."""
    with path.open("rb") as file:
        return _MARK.encode() in file.read(500)


def _pack_scores(panels: Sequence[Panel], evidence: Iterable[str], **state: Any) -> str:
    """Figures repeat ``state`` and ``labelled`` in their source line, since they travel without the page."""
    content = panel_data(panels) | state
    for panel, described in zip(panels, content["panels"], strict=True):
        described["labelled"] = bool(sources.evidence_kinds(panel.scores) & sources.MODEL_LABELLED)
    kinds = {kind: sources.describe(kind) for kind in evidence}
    return pack(content | {"evidence": kinds, "version": version("party-loyalty")})


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
    )
    scripts = (_FOLDER / "scripts" / f"{script}.js" for script in _SCRIPTS.split())
    environment.globals.update(
        mark=_MARK,
        script="\n".join(path.read_text(encoding="utf-8") for path in scripts),
        version=version("party-loyalty"),
        rule=convergence,
        limits=identification,
        sources=sources,
        survival_rule=survival,
        longest_text=LONGEST_TEXT,
    )
    environment.filters["number"] = lambda value, spec=",.0f": format(value, spec).replace("-", "\u2212")
    environment.filters["columns"] = columns
    return environment.get_template(name)
