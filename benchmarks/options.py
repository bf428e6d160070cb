"""The model's options, as the keywords of ``simulate``, for the benchmarks that try each in turn."""

from party_loyalty import Prior

OPTIONS: dict[str, dict] = {
    "dimensions": {"dimensions": 2},
    "drift": {"drift": True},
    "principal": {"principals": ["rival"]},
    "covariates": {"covariates": 2},
}
OPTIONS["all"] = {name: value for option in OPTIONS.values() for name, value in option.items()}


def prior_of(option: str) -> Prior:
    return Prior(**{name: of for name, of in OPTIONS[option].items() if name in ("dimensions", "drift")})
