"""Cut the votes into panels, each of members who vote on the same roll calls, and put those on one scale.

A panel is usually a Congress. It is less where a term holds two chambers, committees, or members who never
met.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import xarray as xr

from party_loyalty.data_prep.blocks import seat_legislators, vote_blocks
from party_loyalty.data_prep.congresses import format_congresses
from party_loyalty.data_prep.errors import DataError

_APART = (
    0.6  # the canonical correlation of members with the roll calls they attend, above which a panel is cut
)
_SURE = 3.0  # the z-score of shared members' agreement above which a panel's direction is taken as known
_POWER_ITERATIONS = 8
_ROWS_FOR_A_START = 400


@dataclass(frozen=True)
class Panel:
    congress: int
    legislators: np.ndarray  # places in the Dataset
    components: np.ndarray  # (dimension, legislator), each with mean 0 and sd 1
    weight: np.ndarray  # how far each member's votes can be trusted to place them


@dataclass(frozen=True, eq=False)
class Link:
    """How a panel joined those before it: through ``shared`` legislators, to bring in ``new`` ones."""

    panel: int
    shared: np.ndarray
    new: np.ndarray
    doubtful: bool


def find_panels(data: xr.Dataset, dimensions: int) -> list[Panel]:
    panels, legislator = [], seat_legislators(data)
    for block in vote_blocks(data):
        for vote in _cut(block.vote[block.vote.any(axis=1)]):
            cast = np.count_nonzero(vote, axis=0)
            sample = vote[:: max(1, len(vote) // _ROWS_FOR_A_START), cast > 0]
            own = legislator[block.seats][cast > 0]
            panels.append(Panel(block.congress, own, _components(sample, dimensions), cast[cast > 0] ** 0.5))
    return panels


def join_panels(
    data: xr.Dataset, panels: list[Panel], flipped: Collection[int] = ()
) -> tuple[np.ndarray, list[Link]]:
    """Ideal points ``(dimension, legislator)``, each panel turned to agree with those before it.

    The ``flipped`` panels are turned the other way. Raises ``DataError`` if they are not on one scale.
    """
    size = data.sizes["legislator"]
    total, weight, links = np.zeros((len(panels[0].components), size)), np.zeros(size), []
    holds = np.zeros((len(panels), size), bool)
    for place, panel in enumerate(panels):
        holds[place, panel.legislators] = True
    waiting, overlaps = np.ones(len(panels), bool), np.zeros(len(panels), int)
    place = int(np.argmax([panel.weight.sum() for panel in panels]))
    while True:
        panel, waiting[place] = panels[place], False
        known, components = weight[panel.legislators] > 0, panel.components
        shared, new = np.unique(panel.legislators[known]), np.unique(panel.legislators[~known])
        if known.any():
            placed = (total / np.maximum(weight, 1e-9))[:, panel.legislators[known]]
            left, _, right = np.linalg.svd((placed * panel.weight[known]) @ components[:, known].T)
            components = left @ right @ components
            sure = _agreement(placed[0], components[0, known]) * np.sqrt(len(shared) - 1) > _SURE
            links.append(Link(place, shared, new, len(new) > 1 and not sure))
            components[0] *= -1 if place in flipped else 1
        np.add.at(total.T, panel.legislators, (components * panel.weight).T)
        np.add.at(weight, panel.legislators, panel.weight)
        overlaps += holds[:, new].sum(axis=1)
        if not waiting.any():
            return total / np.maximum(weight, 1e-9), links
        place = int(np.argmax(np.where(waiting, overlaps, -1)))
        # One shared member would fix the shift, but neither the stretch nor which side is which.
        if overlaps[place] < 2 and (apart := holds[waiting].any(axis=0) & (weight == 0)).any():
            cause = "share no roll call and fewer than two members"
            raise not_on_one_scale(data, np.flatnonzero(weight), np.flatnonzero(apart), cause)


def not_on_one_scale(data: xr.Dataset, some: np.ndarray, others: np.ndarray, cause: str) -> DataError:
    """The refusal of two groups of legislators, given by their places."""
    legislator, congress = seat_legislators(data), data["seat_congress"].values
    terms = [np.unique(congress[np.isin(legislator, group)]) for group in (some, others)]
    groups = []
    for group, own in zip((some, others), terms, strict=True):
        names = "; ".join(map(str, data["name"].values[group[:3]])) + ("; ..." if len(group) > 3 else "")
        where = f" of Congress {format_congresses(own)}" if data.sizes["congress"] > 1 else ""
        groups.append(f"{len(group):,} members{where} ({names})")
    advice = (
        "each chamber (--chamber) or each group's rows"
        if np.isin(terms[1], terms[0]).all()
        else "each group's terms"
    )
    return DataError(
        f"{groups[0]} and {groups[1]} {cause}, so they are not on one scale; fit {advice} separately, "
        "or check that a member has the same id throughout"
    )


def _agreement(one: np.ndarray, other: np.ndarray) -> float:
    one, other = one - one.mean(), other - other.mean()
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-12))


def _cut(vote: np.ndarray) -> Iterator[np.ndarray]:
    """Split the roll calls, again and again, by a correspondence analysis of who voted."""
    parts = [vote] if len(vote) else []
    while parts:
        cast = np.abs(part := parts.pop()).astype(np.float32)
        by_row, by_member = cast.sum(axis=1), cast.sum(axis=0)
        members, correlation = np.random.default_rng(0).standard_normal(len(by_member), np.float32), 0.0
        for _ in range(_POWER_ITERATIONS):
            members -= by_member @ members / by_member.sum()
            rows = cast @ members / by_row
            correlation = np.sqrt(by_row @ rows**2 / (by_member @ members**2 + 1e-30))
            members = rows @ cast / np.maximum(by_member, 1) / (np.abs(rows).max() + 1e-30)
        if correlation > _APART and 0 < np.count_nonzero(rows > 0) < len(rows):
            parts += [part[rows > 0], part[rows <= 0]]
        else:
            yield part


def _components(vote: np.ndarray, dimensions: int) -> np.ndarray:
    """Principal components, scaled so that absence does not make a member look moderate."""
    cast = np.abs(vote).astype(np.float32)
    centred = vote - cast * (vote.sum(axis=1, keepdims=True) / np.maximum(cast.sum(axis=1, keepdims=True), 1))
    centred, components = centred.astype(np.float32), []
    for k in range(dimensions):
        loading = centred @ centred[np.argmax(np.square(centred).sum(axis=1))]
        for _ in range(_POWER_ITERATIONS):
            loading /= np.linalg.norm(loading) + 1e-12
            component = loading @ centred / (loading**2 @ cast + 0.01)
            unit, loading = loading, centred @ component
        if k + 1 < dimensions:
            centred -= cast * np.outer(unit, component)
        if component.std() == 0:
            component = np.cos((k + 1) * np.arange(len(component)))
        components.append((component - component.mean()) / (component.std() or 1.0))
    return np.array(components, float)
