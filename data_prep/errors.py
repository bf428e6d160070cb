"""The error for input that cannot be used."""


class DataError(ValueError):
    """The input cannot be used; the message says where and why."""
