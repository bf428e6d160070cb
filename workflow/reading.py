"""The options of every command that reads votes. Libraries are imported only on use."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import xarray as xr

# The options that only one source takes, by their keywords in its loader.
_ONLY_WITH = {
    "congress": {"data": "data_dir", "leaders": "leaders"},
    "votes": {name: name for name in ("members", "rollcalls", "columns", "encoding", "codes")},
}
_FOR_ANY_TABLE = {"columns", "encoding"}
_WITH_BOTH = ("chamber", "direction_codes", "positions_encoding", "sits_with")
_FILES = ("votes", "members", "rollcalls", "leaders")


def add_reading_arguments(parser: argparse.ArgumentParser, *, positions: bool) -> None:
    """Add the choice of votes and how to read them and, if ``positions``, the same for the signals."""
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--congress", help="Voteview's Congresses, such as 112 or 103-113")
    source.add_argument("--votes", metavar="FILE", help="your own votes: a long table, a matrix or pscl's")

    add = parser.add_argument_group("data").add_argument
    add("--chamber", help="house (the default) or senate; with --votes, one of those in the column 'chamber'")
    add("--data", metavar="DIR", help="folder of Voteview's files (default: download)")
    add("--leaders", metavar="FILE", help="a newer table of House leaders than the shipped one")
    add("--members", metavar="FILE", help="a table of members, with what --votes lacks, such as their party")
    add("--rollcalls", metavar="FILE", help="a table of roll calls, with their term, chamber or description")
    pairs: dict[str, Any] = {"type": _pairs, "action": "extend", "metavar": "MAP"}
    add("--columns", **pairs, help="your own headers, as in legislator=people_id,name=first+last,ignore=age")
    add("--encoding", metavar="NAME", help="of your tables, such as cp1252 (default: utf-8)")
    add("--codes", **pairs, help="vote codes, as in 1=yea,2=nay,9=missing")
    add("--sits-with", **pairs, help='count a member or a label with a party, as in "Angus King=D" or I=D')
    add("--min-votes", type=int, metavar="N", help="drop members with fewer in a term (default: 20)")
    add("--min-voters", type=int, metavar="N", help="drop roll calls with fewer, such as committees'")
    if positions:
        add(
            "--positions",
            action="append",
            metavar="SOURCE",
            help="a file, party-line, president or builtin (default: builtin for Houses that have speeches, "
            "else party-line); a later source replaces an earlier one by party and Congress",
        )
        add("--direction-codes", **pairs, help="as --codes, for the positions")
        add("--positions-encoding", metavar="NAME", help="as --encoding, for the positions")
        add(
            "--principal",
            type=_named_source,
            action="append",
            metavar="NAME=SOURCE",
            help="a further loyalty, as in president=president; SOURCE is as for --positions, and a file may "
            "address a party, a group or all",
        )
        add(
            "--groups",
            action="append",
            metavar="[NAME=]FILE",
            help="who is in the groups that a principal addresses: members or parties, by term if need be",
        )
        add("--covariates", metavar="FILE", help="facts by member and term that shift the mean of loyalty")
        add("--keep-covariates", metavar="A,B", help="use only these of its columns")


def input_files(args: argparse.Namespace) -> list[str]:
    """The files that these options read."""
    return [path for name in _FILES if (path := getattr(args, name))]


def load_for_prior(args: argparse.Namespace) -> xr.Dataset:
    """``load``, for a command that fits the model under ``--prior``."""
    if args.prior == "none" and (args.principal or args.covariates):
        raise ValueError("--prior none has no loyalty, so takes no --principal or --covariates")
    # Without a loyalty term a user's votes need no signals, and so no parties.
    return load(args, args.positions or ([] if args.votes and args.prior == "none" else None))


def load(args: argparse.Namespace, positions: list[str] | None) -> xr.Dataset:
    """The votes that these options name. ``None`` stands for the loader's own default positions."""
    from party_loyalty.data_prep import Filters, load_votes, load_voteview, with_covariates
    from party_loyalty.data_prep.files.columns import ColumnMap
    from party_loyalty.data_prep.principals import check_names, with_principals

    given = {name: value for name, value in vars(args).items() if value is not None}
    source, other = ("votes", "congress") if "votes" in given else ("congress", "votes")
    shared = _FOR_ANY_TABLE if given.keys() & {"principal", "covariates"} else set()
    for name in given.keys() & _ONLY_WITH[other].keys() - shared:
        raise ValueError(f"--{name.replace('_', '-')} does not apply with --{source}")
    for name, needed in {"groups": "principal", "keep_covariates": "covariates"}.items():
        if name in given and needed not in given:
            raise ValueError(f"--{name.replace('_', '-')} applies only with --{needed}")
    check_names([name for name, _ in given.get("principal", [])])
    groups = _groups(given.get("groups", []))
    for name in given.keys() & {"codes", "direction_codes", "sits_with"}:
        given[name] = dict(given[name])
    pairs = given.get("columns", [])
    given["columns"] = ColumnMap({usual: [own for name, own in pairs if name == usual] for usual, _ in pairs})

    keywords = _ONLY_WITH[source] | {name: name for name in _WITH_BOTH}
    options = {keyword: given[name] for name, keyword in keywords.items() if name in given}
    if positions is not None:
        options["positions"] = positions
    filters = Filters(**{name: given[name] for name in ("min_votes", "min_voters") if name in given})
    data = (load_votes if source == "votes" else load_voteview)(given[source], filters=filters, **options)

    tables = {name: given.get(name) for name in _FOR_ANY_TABLE}
    if "principal" in given:
        reading = {name: given.get(name) for name in ("direction_codes", "positions_encoding")}
        data = with_principals(data, dict(args.principal), groups, **tables, **reading)
    if "covariates" in given:
        keep = args.keep_covariates and args.keep_covariates.split(",")
        data = with_covariates(data, args.covariates, keep=keep, **tables)
    given["columns"].refuse_unused()
    return data


def _groups(texts: list[str]) -> dict[str, str] | None:
    """Files by their group's name, and under "" the one that names its own."""
    parts = [("", text) if "=" not in text or Path(text).is_file() else text.split("=", 1) for text in texts]
    named = [(name.strip(), source.strip()) for name, source in parts]
    if len(dict(named)) < len(named):
        raise ValueError("give each of several --groups its own name, as in --groups NAME=FILE")
    return dict(named) or None


def _named_source(text: str) -> tuple[str, str]:
    name, _, source = (part.strip() for part in text.partition("="))
    if not source:
        raise argparse.ArgumentTypeError("write NAME=SOURCE, as in president=president or faction=file.csv")
    return name, source


def _pairs(text: str) -> list[tuple[str, str]]:
    """``a=b,c=d``. What comes before an equals sign may hold commas, as in ``KING, Angus=D``."""
    pair = "([^=]*)=([^=,]*)(?:,|$)"
    if not re.fullmatch(f"(?:{pair})+", text):
        raise argparse.ArgumentTypeError("write it as pairs, as in 1=yea,2=nay,9=missing")
    return [(left.strip(), right.strip()) for left, right in re.findall(pair, text)]
