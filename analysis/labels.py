"""How the names of columns are printed in tables and figures."""

_LABELS = {
    "aic": "AIC",
    "apre": "APRE",
    "bic": "BIC",
    "gmp": "GMP",
    "log_likelihood": "Log-likelihood",
    "loyalty": "IRT loyalty",
    "loyalty_draws": "IRT (corrected)",
    "mv_loyalty": "MV loyalty",
    "percent_of_rollcalls": "Percent",
    "r": "r",
    "rollcalls": "Roll calls",
    "rollnumber": "Roll",
}


def label(name: object) -> str:
    text = str(name).replace("_", " ")
    if text.startswith("r "):
        return f"r ({text[2:]})"
    return _LABELS.get(str(name), text[:1].upper() + text[1:])
