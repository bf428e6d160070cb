"""Measure party loyalty apart from ideology."""

from importlib.metadata import version

import lazy_loader

__version__ = version("party-loyalty")

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
