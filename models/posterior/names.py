"""The draws under members' names, for ArviZ, and under their keys, for analyses and ``posterior.nc``.

ArviZ prints a dimension's index, and its ``summary`` fails on further coordinates such as ``seat_party``. The
group ``estimates`` always has the keys, in the order of the draws.
"""

import pandas as pd
import xarray as xr


def with_names(data: xr.Dataset, tree: xr.DataTree) -> xr.DataTree:
    """Label the group ``posterior`` as in ``PAUL, Ron`` and ``PAUL, Ron (R, 112)``. No draw is copied."""
    if "posterior" not in tree.children:
        return tree
    keys, names = tree["estimates"].to_dataset(), data["name"].to_series().astype(str)
    names = names.where(~names.duplicated(keep=False), names + " #" + names.index.astype(str))
    terms = data["term" if "term" in data else "congress"].to_series()
    labels = (
        {"legislator": names.loc[keys["legislator"].values].tolist()} if "legislator" in keys.dims else {}
    )
    for dim in (str(dim) for dim in keys.dims if f"{dim}_legislator" in keys.coords):
        who, party, when = (keys[f"{dim}_{key}"].values for key in ("legislator", "party", "congress"))
        seats = zip(names.loc[who], party, terms.loc[when], strict=True)
        labels[dim] = [f"{name} ({side}, {term})" for name, side, term in seats]
    draws = tree["posterior"].to_dataset().reset_coords(drop=True)
    return _replaced(tree, draws.assign_coords({dim: pd.Index(of, object) for dim, of in labels.items()}))


def keyed_draws(tree: xr.DataTree) -> xr.Dataset:
    """The group ``posterior``, by legislators' identifiers and seats' numbers."""
    draws = tree["posterior"].to_dataset()
    keys = tree["estimates"].to_dataset()
    return draws.assign_coords(keys.drop_dims(set(keys.dims) - set(draws.dims)).coords)


def with_keys(tree: xr.DataTree) -> xr.DataTree:
    return _replaced(tree, keyed_draws(tree)) if "posterior" in tree.children else tree


def _replaced(tree: xr.DataTree, draws: xr.Dataset) -> xr.DataTree:
    return xr.DataTree.from_dict(tree.to_dict() | {"/posterior": draws})
