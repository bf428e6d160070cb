"""The error for input that cannot be used."""


class DataError(ValueError):
    """The input cannot be used; the message says where and why.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> pl.data_prep.select_congresses(pl.simulate(20, 40, 1).data, 7)
    Traceback (most recent call last):
    party_loyalty.data_prep.errors.DataError: Congress 7 is not among those loaded: [1]
    """
