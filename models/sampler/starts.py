"""Starting values from the votes alone, and the mode that they lead to."""

from dataclasses import replace

import numpy as np

from party_loyalty.models.design import Design, State, make_design
from party_loyalty.models.posterior.levels import Caucuses
from party_loyalty.models.sampler.mode import MAX_SWEEPS, TOLERANCE, Mode, climb, settle
from party_loyalty.models.sampler.moves import gauge
from party_loyalty.models.sampler.moves.scales import SharedValues
from party_loyalty.models.sampler.panels import find_panels, join_panels, not_on_one_scale

_CLEAR_LEAD = 3.0  # in log posterior, of a panel's better direction over its mirror image
_FEW_SHARED = 10


def find_mode(design: Design, *, tolerance: float = TOLERANCE, max_sweeps: int = MAX_SWEEPS) -> Mode:
    return climb(design, design.state(first_ideal_points(design)), tolerance=tolerance, max_sweeps=max_sweeps)


def rough_mode(design: Design) -> State:
    """The mode of ideology alone, near enough to start from, with every pull at zero.

    At the whole posterior's mode a party's level is far from where the posterior's mass lies.
    """
    alone = Design(design.data, design.prior, design.ideology) if design.loyalty else design
    state = find_mode(alone, tolerance=0.05, max_sweeps=40).state
    scales = design.scales([*state.scales.values, *design.scales().values[1:]])
    return design.state(alone.ideal_points(state.members), state.rollcalls)._replace(scales=scales)


def spread_start(design: Design, mode: State, rng: np.random.Generator) -> State:
    """A start that is further from the mode than the posterior reaches, in each party's loyalty too."""
    state = gauge.best_stretch(design, mode, by_volume=True)
    members = state.members.copy()
    x = design.ideal_points(members)
    noise = rng.normal(0, 0.1, (len(x), design.data.sizes["legislator"]))
    x += x.std(axis=1, keepdims=True) * noise[:, design.unit_legislators]
    for effect, units in zip(design.loyalty, design.units[len(x) :], strict=True):
        caucuses = Caucuses(design.data, effect.labels)
        pinned = design.step_matrix[design.shared, units].sum(axis=0) != 0
        members[units] += rng.normal(0, 0.25, len(caucuses))[caucuses.of_seat] * ~pinned
    scales = design.scales(
        [state.scales.values[0], *(prior.draw_scales(rng, 0.5) for prior in design.priors[1:])]
    )
    return settle(design, SharedValues(design).move(State(members, state.rollcalls, scales)), 0.3)[0]


def first_ideal_points(design: Design) -> np.ndarray:
    """Where few members link a panel to the rest, both of its directions are tried, and the likelier is kept.

    Raises ``DataError`` if the votes do not put everyone on one scale.
    """
    data, flipped = design.data, set[int]()
    panels = find_panels(data, len(design.ideology))
    x, links = join_panels(data, panels)
    if not (doubtful := [link for link in links if link.doubtful]):
        return x[:, design.unit_legislators]
    alone = make_design(data, replace(design.prior, kind="none", drift=False))

    def mode_from(start: np.ndarray) -> tuple[np.ndarray, float]:
        mode = climb(alone, alone.state(start), tolerance=0.02, max_sweeps=100)
        return alone.ideal_points(mode.state.members), mode.log_density

    x, level = mode_from(x)
    for link in doubtful:
        other, other_level = mode_from(join_panels(data, panels, flipped | {link.panel})[0])
        mirrored = np.cov(x[0, link.new], other[0, link.new])[0, 1] < 0
        if mirrored and abs(other_level - level) < _CLEAR_LEAD and len(link.shared) < _FEW_SHARED:
            rest = np.setdiff1d(panels[link.panel].legislators, link.shared)
            earlier = np.setdiff1d(
                np.arange(x.shape[1]), np.concatenate([k.new for k in links[links.index(link) :]])
            )
            cause = f"are linked by only {len(link.shared)} members, too alike to tell which side is which"
            raise not_on_one_scale(data, earlier, rest, cause)
        if other_level > level:
            x, level, flipped = other, other_level, flipped | {link.panel}
    return x[:, design.unit_legislators]
