"""The command line. Each module in ``commands`` is a command, and imports its libraries only when it runs."""

import argparse
import importlib
import io
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version

from party_loyalty import commands


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 on success, 1 on bad input, 2 on bad options, and 3 if what was saved did not converge."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for names that the console's encoding lacks
    args = make_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            return args.run_command(args)
    except (ValueError, OSError) as error:
        print(f"party-loyalty: error: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("party-loyalty: error: out of memory; use fewer terms, cores or replicates", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("party-loyalty: interrupted", file=sys.stderr)
        return 130


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print("party-loyalty: warning:", *str(message).split(), file=sys.stderr)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="party-loyalty",
        description="Measure legislators' party loyalty apart from their ideology.",
        suggest_on_error=True,
    )
    parser.add_argument("--version", action="version", version=version("party-loyalty"))
    subparsers = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        subparser = subparsers.add_parser(
            found.name, help=command.__doc__, description=command.__doc__, suggest_on_error=True
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run_command=command.run)
    return parser
