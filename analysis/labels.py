"""How the names of columns are printed in tables and figures."""

_LABELS = {
    "aic": "AIC",
    "apre": "APRE",
    "bic": "BIC",
    "gmp": "GMP",
    "log_likelihood": "Log-likelihood",
    "loyalty": "IRT loyalty",
    "loyalty_draws": "IRT (draws)",
    "mv_loyalty": "MV loyalty",
    "percent_of_rollcalls": "Percent",
    "r": "r",
    "rollcalls": "Roll calls",
    "rollnumber": "Roll",
}


def label(name: object) -> str:
    text = str(name).replace("_", " ")
    return _LABELS.get(str(name), text if text.startswith("r ") else text[:1].upper() + text[1:])
