"""Sort roll calls by the kind of question that was put."""

import numpy as np
import pandas as pd
import xarray as xr

VOTE_TYPES = ("amendment", "final_passage", "suspension", "rule", "other_procedure", "unknown")

# The Clerk's wording varies, and early years lose spaces ("withinstructions"), so these match stems.
_PROCEDURE = (
    r"\btable|previous ques|prev ques|\b(?:re)?comm?itt?\b|recommit|ins?t?ruct|reconsider|consider|adjourn"
    r"|\brise\b|\brefer|postpone|cloture|proceed|waive|point of order|journal|engross|discharge|^insist"
)
_PASSAGE = (
    r"passage|conf\w*\.? ?rep|concur(?!rent)|recede|(?:senate|house) (?:amendment|a?m?dt)|\bs\.? ?adt|veto"
    r"|resolution|article|\bsec(?:tion|\.)|nomination|ratif"
)
_SPECIAL_RULE = (
    r"con+[is]+deration|waiv|same.day|^rule\b|motions? to suspend the rules"
    r"|providing for (?:the )?(?:disposition|adoption|recommittal|agreeing|concurr|debate)"
)


def vote_types(data: xr.Dataset) -> pd.Series:
    """The type of each roll call, from its ``question``, ``bill`` and ``description``: one of ``VOTE_TYPES``.

    ``final_passage`` includes conference reports, the other chamber's amendments, vetoes and the adoption
    of a resolution. ``suspension`` is passage under suspension of the rules. ``rule`` is the adoption of a
    special rule: a House resolution whose description says that it governs another measure. Ordering the
    previous question and recommittal are ``other_procedure``. A roll call without a question is ``unknown``.
    """
    question, bill, description = (
        pd.Series(data[name].values if name in data else "", range(data.sizes["rollcall"]), str).str.lower()
        for name in ("question", "bill", "description")
    )
    asks = question.str.contains
    adopts_house_resolution = asks("resolution") & bill.str.match(r"h\W*res")
    tests = [
        ("unknown", question.str.strip() == ""),
        ("suspension", asks("suspend") & ~asks(r"\btable|second")),
        ("other_procedure", asks(_PROCEDURE)),
        ("rule", adopts_house_resolution & description.str.contains(_SPECIAL_RULE)),
        ("final_passage", asks(_PASSAGE)),
        ("amendment", asks("amendment|substitute")),
    ]
    found = np.select([test for _, test in tests], [name for name, _ in tests], "other_procedure")
    return pd.Series(pd.Categorical(found, VOTE_TYPES), name="vote_type").rename_axis("rollcall")
