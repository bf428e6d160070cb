"""Sort roll calls by the kind of question that was put."""

import pandas as pd
import xarray as xr

from party_loyalty.data_prep.questions import is_on_special_rule, is_suspension, question_kind

VOTE_TYPES = ("amendment", "final_passage", "suspension", "rule", "other_procedure", "unknown")


def vote_types(data: xr.Dataset) -> pd.Series:
    """The type of each roll call, from its ``question``, ``bill`` and ``description``: one of ``VOTE_TYPES``.

    ``final_passage`` includes conference reports, the other chamber's amendments, vetoes and the adoption
    of a resolution. ``suspension`` is passage under suspension of the rules. ``rule`` is the adoption of a
    special rule: a House resolution whose description says that it governs another measure. Ordering the
    previous question and recommittal are ``other_procedure``. A roll call without a question is ``unknown``.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.

    Returns
    -------
    Categorical

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.load_voteview(112, data_dir="voteview")
    >>> found = pl.analysis.vote_types(data)
    >>> "final_passage" in found.tolist()
    True
    """
    blank = [""] * data.sizes["rollcall"]
    texts = [data[name].values if name in data else blank for name in ("question", "bill", "description")]
    found = list(map(_vote_type, *texts, strict=True))
    return pd.Series(pd.Categorical(found, VOTE_TYPES), name="vote_type").rename_axis("rollcall")


def _vote_type(question: str, bill: str, description: str) -> str:
    if not question.strip():
        return "unknown"
    kind = question_kind(question)
    if kind not in ("final", "part"):
        return "amendment" if kind == "amendment" else "other_procedure"
    if is_suspension(question):
        return "suspension"
    adopts_rule = "resolution" in question.lower() and is_on_special_rule(question, bill, description)
    return "rule" if adopts_rule else "final_passage"
