"""Each move, as the sampler calls it, against the PyMC model's own logp.

A rigged generator fixes a move's noise. The ratio that the move uses is the threshold at which it starts to
accept. The right one is the change in PyMC's logp, plus the densities of the two proposals and any Jacobian,
which are measured from what the move proposes and not read from its code.
"""

import inspect
import types
from copy import copy
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from scipy import optimize, stats

from party_loyalty.models.kernel import lines, paths, responses
from party_loyalty.models.kernel import rollcalls as rollcall_kernel
from party_loyalty.models.kernel.lanes import LANES
from party_loyalty.models.priors import random_walk, walks
from party_loyalty.models.sampler.chain import Chain, warm_up
from party_loyalty.models.sampler.moves import (
    dissenters,
    gauge,
    joint,
    members,
    rescale,
    rollcalls,
    scales,
    stragglers,
)
from party_loyalty.models.sampler.moves.careers import Careers
from party_loyalty.models.sampler.plan import Plan
from party_loyalty.models.sampler.starts import rough_mode, spread_start

CLOSE = {"abs": 3e-3}


class Rigged:
    """Gives this noise, and lets only one ``group`` be accepted: if its log ratio is above ``threshold``."""

    def __init__(self, noise, group=0, threshold=-np.inf, uniform=0.5):
        self.noise, self.group, self.threshold, self.uniform = noise, group, threshold, uniform

    def standard_normal(self, size, dtype=float):
        return self.noise.reshape(size).astype(dtype)

    def random(self, size=None, dtype=float):
        if dtype is np.float32:  # for a chi-squared that equals its degrees of freedom
            return np.full(size, 1 - 1 / np.e, dtype)
        return self.uniform if size is None else np.full(size, self.uniform)

    def standard_exponential(self, size=None, dtype=float):
        if size is None:
            return -self.threshold
        chosen = np.arange(np.prod(size)).reshape(size) == self.group
        return np.where(chosen, -self.threshold, -np.inf).astype(dtype)


def flat(state):
    return np.concatenate([state.members, state.rollcalls.ravel(), *state.scales.values])


class Bench:
    def __init__(self, design, model):
        rng = np.random.default_rng(0)
        self.design, self.chain = (
            design,
            Chain(Plan(design), spread_start(design, rough_mode(design), rng), rng, 60),
        )
        warm_up([self.chain])
        self.state, self.moves, self._logp = self.chain.state, self.chain.moves, model.compile_logp()
        self.state.rollcalls[:] = self.state.rollcalls.astype(np.float32)  # as the kernel returns them

    def change(self, other):
        """In PyMC's logp. Its walks are in steps of unit variance, which the moves' are not."""
        logp = []
        for state in (self.state, other):
            volume = np.log(state.scales.precision).sum() / 2
            logp.append(self._logp(self.design.to_point(state)) + volume)
        return logp[1] - logp[0]

    def hold(self, move, size, free, *, proposed=None, jacobian=None, density=stats.norm.logpdf, **rigging):
        """``move(state, rng)`` takes ``size`` normals, of which those at ``free`` decide what it proposes.

        That is affine in them: the state, or else ``proposed(state, new)``. ``jacobian(rng)`` is of the rest.
        """
        noise = np.zeros(size)
        noise[free] = np.random.default_rng(1).normal(0, 0.8, len(free))
        new = move(self.state, Rigged(noise, **rigging))
        proposed = proposed or (lambda start, end: flat(end))

        def log_proposal(start, end):
            units = [np.zeros(size), *(np.arange(size) == place for place in free)]
            centre, *ahead = (proposed(start, move(start, Rigged(1.0 * unit, **rigging))) for unit in units)
            spread = (np.array(ahead) - centre).T
            needed = np.linalg.lstsq(spread, proposed(start, end) - centre)[0]
            return np.sum(density(needed)) - np.linalg.slogdet(spread.T @ spread)[1] / 2

        right = self.change(new) + log_proposal(new, self.state) - log_proposal(self.state, new)
        right += jacobian(Rigged(noise, **rigging)) if jacobian else 0
        assert not np.array_equal(flat(new), flat(self.state))
        for margin in (-CLOSE["abs"], CLOSE["abs"]):
            moved = move(self.state, Rigged(noise, threshold=right + margin, **rigging))
            assert np.array_equal(flat(moved), flat(new if margin < 0 else self.state))

    def hold_line(self, module, move, volume=lambda line, u: 0.0, call=0):
        """The density that ``move`` slices along in that ``call``, with the state that a step leads to."""
        asked = []

        def step_along(line, u):
            def sample(coefficients, width, rng, votes=None, ties=None):
                asked.append(
                    (coefficients, votes or lines.LineVotes(np.zeros(99, int), *np.zeros((2, 0), "f4")))
                )
                return u * (np.arange(len(width)) == line) * (len(asked) == call + 1)

            asked.clear()
            with patch.object(module, "slice_sample", sample):
                return move(self.state, np.random.default_rng(0))

        still = self.change(step_along(0, 0.0))
        for line in (0, len(asked[call][0]) - 1):
            change = self.change(step_along(line, 0.05)) - still
            ours = np.diff([lines.log_density(*asked[call], line, u) for u in (0.0, 0.05)])[0]
            assert ours == pytest.approx(change + volume(line, 0.05), **CLOSE)


@pytest.fixture(scope="module")
def bench(design, model):
    return Bench(design, model)


def hold_rollcalls(bench):
    for one in bench.moves.rounds:
        move, size = copy(one.rollcalls), bench.state.rollcalls.shape[1]
        tiles = len(move.layout.row)
        move.proposals = move.proposals._replace(bounds=np.arange(tiles + 1), skewed=np.ones(tiles, bool))
        for uniform in (0.0, 0.9):  # the usual proposal, and Newton's
            bench.hold(
                lambda state, rng, move=move: move(state, rng)[0],
                tiles * size * LANES,
                1 + LANES * np.arange(size),
                density=stats.multivariate_t(np.zeros(size), df=rollcall_kernel.FREEDOM).logpdf,
                group=1,
                uniform=uniform,
            )


def hold_members(bench):
    plan = bench.chain.plan
    for scope in [*plan.scopes, plan.whole]:
        typical, legislator = bench.moves.rounds[-1].typical, np.bincount(scope.blocks.legislator).argmax()

        def move(state, rng, scope=scope, typical=typical):
            return members.move_members(scope, state, scope.evaluate(state).seat, rng, -0.15, typical)[0]

        own = np.flatnonzero(scope.blocks.legislator == legislator)
        bench.hold(move, len(scope.blocks.entry), own, group=legislator)


def hold_joint(bench):
    for one in bench.moves.rounds:
        step = copy(one.joint)
        step.__class__, step.angle = joint.JointMove, 0.9
        shapes = np.array([step.displace(bench.state, t)[0].members for t in np.eye(len(step.axes))])

        def move(state, rng, step=step):
            return step(state, step.scope.evaluate(state), rng, False)[0]

        def along(start, end, shapes=shapes - bench.state.members):
            return np.linalg.lstsq(shapes.T, end.members - start.members)[0]

        def jacobian(rng, step=step, move=move, along=along):
            state, t = bench.state, along(bench.state, move(bench.state, rng))
            bumps = [0, *np.eye(state.rollcalls.shape[1])]
            centre, *ahead = (
                step.displace(state._replace(rollcalls=state.rollcalls + b), t)[0].rollcalls for b in bumps
            )
            return np.linalg.slogdet(np.stack(ahead, axis=2) - centre[..., None])[1].sum()

        bench.hold(move, len(step.axes), np.arange(len(step.axes)), proposed=along, jacobian=jacobian)


def hold_rescale(bench):
    for learned in filter(None, [*bench.moves.rescales, bench.moves.drift]):
        step = copy(learned)
        step.__class__, entry = rescale.Rescale, step.scope.blocks.entry

        def move(state, rng, step=step):
            return step(state, step.scope.evaluate(state).seat, rng)[0]

        def jacobian(rng, move=move, entry=entry):
            bumps = [0, *np.eye(len(bench.state.members))[entry]]
            centre, *ahead = (
                move(bench.state._replace(members=bench.state.members + b), rng).members[entry] for b in bumps
            )
            return np.linalg.slogdet(np.array(ahead) - centre)[1]

        group = step.groups - 1
        free = np.flatnonzero(step.moving & (step.prior.group_of_scale == group))
        scales_of = lambda start, end, e=step.own: end.scales.values[e]  # noqa: E731
        bench.hold(move, len(step.moving), free, proposed=scales_of, jacobian=jacobian, group=group)


def hold_stretch(bench):
    """With drift, a second call stretches all the dimensions and their step."""
    design = bench.design
    for call, dimensions in enumerate([1, len(design.ideology)][: 1 + design.prior.drift]):
        gained = dimensions * (design.priors[0].units - design.data.sizes["rollcall"])
        bench.hold_line(gauge, partial(gauge.move_gauge, design), lambda line, u, n=gained: n * u, call)


def hold_stragglers(bench):
    for learned in bench.moves.for_few[:-1]:
        bench.hold_line(stragglers, learned)


def hold_dissenters(bench):
    """Any member will do. A rigged generator gives the first try its noise, and refuses the second."""
    design, state, whole = bench.design, bench.state, bench.chain.plan.whole
    step = copy(bench.moves.for_few[-1])
    careers = Careers(whole, 0, state.scales, whole.evaluate(state).seat)
    line = careers.lines(np.array([3]))
    path = dissenters._trace_path(design, state, careers.anchor[3], line, 0.1)
    step.__class__, step.found = dissenters.Dissenters, [dissenters.Dissenter(path, line, 0.05)]
    step.tries = 2
    assert len(path.rows) > 0

    def jacobian(rng):
        bumps = [0, *np.eye(state.rollcalls.shape[1])]
        centre, *ahead = (step(state._replace(rollcalls=state.rollcalls + b), rng).rollcalls for b in bumps)
        return np.linalg.slogdet(np.stack(ahead, axis=2) - centre[..., None])[1].sum()

    bench.hold(step, step.tries, [0], proposed=lambda start, end: end.members, jacobian=jacobian)


def hold_scales(bench):
    """Any drift is moved first. Then one call moves each party's scales, and one both levels together."""
    drift = bench.design.prior.drift
    for call in range(drift + 2 * bool(bench.moves.rescales)):

        def move(state, rng, call=call):
            exact = types.SimpleNamespace(normal=lambda mean, sd: mean if call > drift else overall.pop(0))
            overall = [own[:2] for own in state.scales.values[1:]]
            return scales.move_scales(bench.design, state, exact)

        bench.hold_line(walks, move, call=call)


HOLDS = [
    hold_rollcalls,
    hold_members,
    hold_joint,
    hold_rescale,
    hold_stretch,
    hold_stragglers,
    hold_dissenters,
    hold_scales,
]


@pytest.mark.parametrize("hold", HOLDS)
def test_a_move_keeps_the_pymc_posterior(bench, hold):
    hold(bench)


def test_exact_draws_are_from_their_conditionals(bench):
    design, state, shared = bench.design, bench.state, bench.chain.plan.shared
    last = np.diag(np.arange(len(design.ideology)) == len(design.ideology) - 1)
    direction = np.random.default_rng(0).standard_normal(len(shared.entry))
    draws = [lambda sds: gauge.shift(design, state, sds * last)]
    if bench.moves.rescales:
        draws.append(lambda sds: shared.move(state, sds * direction / np.linalg.norm(direction)))

        def overall(sds):
            values = [*state.scales.values[:-1], state.scales.values[-1].copy()]
            prior = design.priors[-1]
            while not isinstance(prior, random_walk.RandomWalk):
                prior = prior.inner
            mean, sd = prior._overall_given(values[-1][2:])
            values[-1][:2] = mean + sds * sd * np.array([0.6, 0.8])
            return state._replace(scales=design.scales(values))

        draws.append(overall)
    for draw in draws:
        for sds in (2.0, -3.0):
            assert bench.change(draw(sds)) - bench.change(draw(0.0)) == pytest.approx(-(sds**2) / 2, **CLOSE)


@pytest.mark.parametrize("design", ["party-line"], indirect=True)
def test_tied_members_see_those_who_moved_before_them(bench):
    """The second member's ratio is the one from where the first left off."""
    design, state, scope, typical = (
        bench.design,
        bench.state,
        bench.chain.plan.whole,
        bench.moves.rounds[0].typical,
    )
    # Long steps the same way, so that the first one's matters to the second on any processor.
    noise, (first, second) = np.full(len(scope.blocks.entry), 1.5), (0, 2)

    def move(start, thresholds):
        rng = Rigged(noise)
        rng.standard_exponential = lambda size: -np.array([thresholds.get(k, np.inf) for k in range(size)])
        return members.move_members(scope, start, scope.evaluate(start).seat, rng, 0.0, typical)[0].members

    def ratio(start, others):
        still = move(start, others)
        return optimize.bisect(
            lambda at: 0.5 - np.array_equal(move(start, others | {second: at}), still), -50, 50, xtol=1e-5
        )

    after_first = state._replace(members=move(state, {first: -np.inf}))
    assert ratio(state, {first: -np.inf}) == pytest.approx(ratio(after_first, {}), abs=1e-3)
    assert abs(ratio(state, {}) - ratio(after_first, {})) > 0.01

    stragglers_move, rng = bench.moves.for_few[0], np.random.default_rng(0)
    sums = [design.steps((state := stragglers_move(state, rng)).members)[design.shared] for _ in range(200)]
    assert np.max(np.std(sums, axis=0) * state.scales.precision[design.shared] ** 0.5) < 1.2


def test_several_joint_steps_are_single_ones_in_a_row(bench):
    """So they can be undone, and their Jacobians add up."""
    move = copy(bench.moves.rounds[0].joint)
    start = (
        bench.state,
        move.scope.evaluate(bench.state),
        np.random.default_rng(0).normal(size=len(move.axes)),
    )
    move.angle = 0.4
    *end, log_jacobian = move.travel(*start, 0.2)
    assert move.steps == 3
    back = move.travel(*end[:2], -end[2], 0.2)
    np.testing.assert_allclose(flat(back[0]), flat(bench.state), atol=2e-3)
    move.angle = 1.2
    for _ in range(3):
        *start, single = move.travel(*start, 0.2)
        log_jacobian -= single
    assert np.array_equal(flat(start[0]), flat(end[0])) and log_jacobian == pytest.approx(0, abs=1e-9)


def test_a_draws_log_likelihood_is_its_own(bench):
    chain = copy(bench.chain)
    chain.rng = np.random.default_rng(0)
    terms = chain.plan.whole.evaluate(chain.sweep())
    assert chain.log_likelihood == pytest.approx(terms.rollcall[:, 0].sum(), abs=0.01)


def test_slice_sampling_keeps_its_density():
    """With these coefficients, 3 exp(2u) is chi-squared on 5 degrees of freedom."""
    rng = np.random.default_rng(0)
    start = u = np.log(rng.chisquare(5, 4000) / 3) / 2
    for _ in range(5):
        coefficients = np.column_stack([5 + 0 * u, 0 * u, 3 * np.exp(2 * u), 0 * u])
        u = u + lines.slice_sample(coefficients, np.full(len(u), 2.0), rng)
    assert stats.kstest(3 * np.exp(2 * u), stats.chi2(5).cdf).pvalue > 0.01
    assert abs(np.corrcoef(start, u)[0, 1]) < 0.1


@pytest.mark.parametrize("design", ["random-walk"], indirect=True)
@pytest.mark.parametrize(
    ("hold", "module", "name", "term", "user"),
    [
        (hold_joint, joint, "JointMove", " + log_jacobian", joint),
        (hold_joint, joint, "JointMove", " + (start @ start - end @ end) / 2", joint),
        (hold_joint, responses, "respond", "behind[i, i, row] / ", joint),
        (hold_members, members, "move_members", " + np.log(here.sd / there.sd)", members),
        (hold_members, members, "move_members", " + (noise**2 - miss**2) / 2", members),
        (hold_members, members, "move_members", "displacement * (slopes - resistance / 2) + ", members),
        (hold_rescale, rescale, "Rescale", " + np.log(there.sd / here.sd)", rescale),
        (hold_rescale, rescale, "Rescale", "np.log(after / before) + ", rescale),
        (hold_rescale, rescale, "Rescale", " - (old - self.centre) ** 2", rescale),
        (
            hold_rollcalls,
            rollcall_kernel,
            "sample_rollcalls",
            " + _log_hastings(size, old.at, new.at, forth, back)",
            rollcalls,
        ),
        (hold_rollcalls, rollcall_kernel, "sample_rollcalls", " + log(volume)", rollcalls),
        (hold_dissenters, dissenters, "Dissenters", " - prior", dissenters),
        (hold_dissenters, paths, "step_along", " / here[i, 1 + i])", dissenters),
        (hold_stretch, gauge, "move_gauge", " - rows", gauge),
        (hold_scales, walks, "step_log_sd", " - offset * prior_sd**-2", random_walk),
    ],
)
def test_deleting_a_term_is_caught(bench, monkeypatch, hold, module, name, term, user):
    source = inspect.getsource(module)
    if module is not rollcall_kernel:  # which runs only when compiled
        source = source.replace("@compiled\n", "").replace("@inner\n", "")
    assert source.count(term) == 1
    mutant = {"__name__": module.__name__}
    exec(source.replace(term, ")" * (term.count(")") - term.count("("))), mutant)
    function = mutant[name]
    if hold in (hold_stretch, hold_scales):  # it must go on finding the patched slice sampler
        function = types.FunctionType(function.__code__, vars(module))
    monkeypatch.setattr(user, name, function)
    with pytest.raises(AssertionError):
        hold(bench)
