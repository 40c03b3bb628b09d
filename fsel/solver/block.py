"""Solve a block of problems side by side, in rounds: check, choose columns, run epochs.

Every choice that a lane makes rests on its own state and on the round and epoch numbers, and a
column or row that it did not choose adds an exact zero. So its companions cannot change a bit.
"""

from dataclasses import replace

import numpy as np

from fsel.runtime.memory import hand_back
from fsel.solver import certificate, compaction, steps, tuning, working_set
from fsel.solver.ascent import run_epochs
from fsel.solver.boosts import Boosts
from fsel.solver.conflicts import Conflicts, matter
from fsel.solver.duality import balance
from fsel.solver.matrix import Array, aligned, no_columns
from fsel.solver.narrowing import Narrowed
from fsel.solver.problem import Poll, Problem, Settings, Solution
from fsel.solver.state import DUAL, EAGERNESS, GOAL, RUNNING, Round

FLOAT32_TOLERANCE = 1e-5  # Newton takes over below this
KEEP_BEST_FROM = 150  # epochs; until then the objective falls steadily
LONGEST_ROUND = 52  # epochs; the float32 pulls drift until a check renews them
HOPELESS_PULL = 2.0  # an L1 dual this far from feasible is not worth evaluating


class Block:
    """Up to `width` binary problems, or one softmax problem with up to `width` classes."""

    def __init__(
        self,
        shared: Narrowed,
        problems: list[Problem],
        settings: Settings,
        width: int,
        conflicts: Conflicts | None,
    ) -> None:
        self.problems, self.settings, self.width = problems, settings, width
        self.lanes = (0,) * width
        self.tuning = tuning.L1 if settings.l1 else tuning.L2
        self.outputs = problems[0].outputs
        self.live = np.arange(width) < len(problems) * self.outputs
        # The columns in use, as positions in `ids`, with the matrix and the state for those.
        self.working = np.empty(0, np.intp)
        self.compact = no_columns(shared.x)
        self.weights = aligned((1, width))
        self._take_columns(shared.for_problems(problems))
        self._take_rows()
        self.conflicts, self.floor = conflicts, np.zeros(width)  # the loss that no model avoids

    def solve(self, budgets: list[int], poll: Poll) -> list[Solution]:
        """Each problem's first certified solution, or its best within its budget of epochs."""
        solutions: dict[int, Solution] = {}
        tolerance = max(self.settings.tolerance, FLOAT32_TOLERANCE)
        aim, paused = np.full(self.width, self.tuning.aim), np.zeros(self.width, bool)
        proven = np.zeros(self.width)  # every check's bound stays valid
        boosts = Boosts(self.width, self.settings.l1, tolerance)
        for epochs in self._rounds(max(budgets)):
            poll()
            # L1 needs the first check's pull to choose its columns; L2 has no use for it.
            objective, bound, factors = self._check(epochs.start == 0 and not self.settings.l1)
            proven = np.fmax(proven, np.where(np.isfinite(bound), bound, 0))
            finished = (objective <= proven * (1 + tolerance)) | ~np.isfinite(objective + bound)
            for k in np.flatnonzero(self.live[: len(self.problems)]).tolist():
                ends = finished[k] or epochs.start >= budgets[k]
                better = k not in solutions or objective[k] < solutions[k].objective
                if better and (ends or epochs.start >= KEEP_BEST_FROM):
                    solutions[k] = self._solution(k, objective[k])
                self.live[self._lanes_of(k)] = not ends
            if not self.live.any():
                break
            boost = boosts.after(objective, proven if self.settings.l1 else bound, epochs.start)
            # A lane that paused and then failed the check underrates its gap: let it aim lower.
            shortfall = self.tuning.aim * tolerance * objective / (objective - bound)
            aim[paused] *= np.clip(shortfall[paused], 0.4, 1)
            paused = self._run(epochs, factors, aim * tolerance * objective, boost, poll)
            paused &= epochs.start > 0  # the first goal rests on an objective that is far too high
        return [replace(solutions[k], bound=float(proven[k])) for k in range(len(self.problems))]

    def _rounds(self, budget: int) -> list[range]:
        """The epochs of each round. The last is empty: it only checks."""
        first, second = int(self.tuning.first_epochs), int(self.tuning.second_epochs)
        length = self.tuning.third_epochs
        rounds = [range(first), range(first, first + second)]
        while (start := rounds[-1].stop) < budget:
            rounds.append(range(start, start + int(length)))
            length = min(length * self.tuning.epoch_growth, LONGEST_ROUND)
        return [*rounds, range(start, start)]

    def _lanes_of(self, k: int) -> slice:
        return slice(k * self.outputs, (k + 1) * self.outputs)

    def _take_columns(self, own: Narrowed) -> None:
        self.x, self.ids = own.x, own.ids
        self.allowed = aligned((0, self.width))  # empty if every lane may use them all
        if any(p.columns is not None and len(p.columns) < len(self.ids) for p in self.problems):
            self.allowed = aligned((len(self.ids), self.width))
            for k, problem in enumerate(self.problems):
                places = slice(None) if problem.columns is None else own.places(problem.columns)
                self.allowed[places, self._lanes_of(k)] = 1
        self.pull, self.peaks = np.empty((0, self.width)), np.empty(0)

    def _take_rows(self) -> None:
        """Start from the best model that has no weights."""
        first, sides = self.problems[0], np.arange(max(2, self.outputs))
        # These three have the axes (problem, class, side).
        member = np.array([problem.targets for problem in self.problems])[:, :, None] == sides
        sizes = np.array([problem.class_totals for problem in self.problems])[:, :, None] * member
        signs = 2 * member[:, :, -self.outputs :] - member.any(axis=2, keepdims=True)
        C, totals = np.array([problem.C for problem in self.problems]), sizes.sum(axis=1)
        self.total_cost, self.eagerness = np.zeros(self.width), np.zeros(self.width, np.float32)
        self.total_cost[self.live] = C * totals.sum(axis=1)
        totals = totals if self.settings.fit_intercept else np.ones_like(totals)
        costs = np.zeros((len(first.targets), self.width), np.float32)
        costs[:, self.live] = np.hstack(list(C[:, None, None] * signs))
        prior, own = np.zeros(self.width, np.float32), totals[:, -self.outputs :]
        prior[self.live] = (own / totals.sum(axis=1, keepdims=True)).ravel()
        self.weights[0, self.live] = np.log(own / totals[:, :1]).ravel()
        self.rows = aligned((len(first.y), 3, self.width), cleared=False)
        # Many problems share their rows' weights.
        shared = {id(problem.rows): problem.rows for problem in self.problems}
        weights, sources = (
            np.array(list(shared.values()), np.float32),
            np.zeros(self.width, np.intp),
        )
        sources[: len(self.problems)] = [list(shared).index(id(p.rows)) for p in self.problems]
        self.classes = first.target_and_cost()[0] if self.outputs > 1 else np.empty(0, np.int32)
        steps.fill_rows(self.rows, first.y, weights, sources, costs, prior, self.lanes)

    def _check(self, skip_bound: bool) -> tuple[Array, Array, Array]:
        """Per lane, the objective and a lower bound; and the factors that balance the duals."""
        l1, rows, classes, lanes = self.settings.l1, self.rows, self.classes, self.lanes
        objective, norm = np.zeros((2, self.width))
        flow = np.zeros((max(2, self.outputs), self.width))
        certificate.sum_objective(
            self.compact,
            rows,
            classes,
            self.weights,
            l1,
            self.eagerness,
            objective,
            flow,
            lanes,
        )
        # Where a class is rare, no row of the others is very wrong, but together they pull hard.
        wrong = self._pooled(flow.sum(axis=0), np.add) / self.total_cost
        self.eagerness[:] = np.fmax(self.tuning.mean_chance / wrong, self.tuning.eagerness)
        factors = np.ones_like(flow)
        if self.settings.fit_intercept and self.outputs > 1:
            factors *= balance(flow[:, : self.outputs])[:, None]
        elif self.settings.fit_intercept:
            factors = balance(np.stack([flow, flow], axis=1))
        factors = np.where(self.live, factors, 0)
        if skip_bound:
            return self._pooled(objective, np.add), np.zeros(self.width), factors
        if l1 and compaction.is_large(self.x):  # the copy and the pull need not be held at once
            self.compact = no_columns(self.x)
        self.pull = aligned((len(self.ids), self.width), np.float64, cleared=False)
        self.peaks = np.empty(len(self.ids))
        certificate.sum_pull(
            self.x, rows, classes, factors, self.allowed, l1, self.pull, self.peaks, norm, lanes
        )
        if l1:
            bound = self._l1_bound(factors, np.maximum(self._pooled(norm, np.maximum), 1))
        else:
            bound = self._entropy(factors) - self._pooled(norm, np.add)
        return self._pooled(objective, np.add), bound, factors

    def _l1_bound(self, factors: Array, peak: Array) -> Array:
        """Shrink the duals until the `peak` pull is 1: towards zero, or towards the conflicts'."""
        bound = self._entropy(factors * (peak < HOPELESS_PULL) / peak)
        if self.floor.any():  # entropy is concave, so its chord is a bound too
            chord = self.floor + (self._entropy(factors) - self.floor) / peak
            bound = np.where(self.floor > 0, np.maximum(bound, chord), bound)
        return bound

    def _entropy(self, factors: Array) -> Array:
        entropy = np.zeros(self.width)
        if factors.any():
            certificate.sum_entropy(self.rows, self.classes, factors, entropy, self.lanes)
        return self._pooled(entropy, np.add)

    def _pooled(self, values: Array, how: np.ufunc) -> Array:
        """Per lane, the value for its whole problem."""
        if self.outputs == 1:
            return values
        return np.full_like(values, how.reduce(values[: self.outputs]))

    def _choose_columns(self, first: bool) -> Array:
        """Move on to the next round's columns. Return 1 where a lane works on one, else 0."""
        wanted: Array | bool
        places: Array | slice = slice(-1)
        if self.settings.l1:
            threshold = self.tuning.first_threshold if first else self.tuning.threshold
            working, wanted = working_set.choose(
                self.pull, self.peaks, self.live, threshold, self.working, self.weights
            )
            if compaction.is_wasteful(self.x, working, len(self.ids), self.width):
                working, places = np.arange(len(self.ids)), working
        else:
            working = np.arange(len(self.ids)) if first else self.working
            wanted = self.allowed if len(self.allowed) else True
        if not np.array_equal(working, self.working):
            staying = np.flatnonzero(np.isin(self.working, working, kind="table"))
            weights = aligned((len(working) + 1, self.width))
            weights[np.searchsorted(working, self.working[staying])] = self.weights[staying]
            weights[-1] = self.weights[-1]
            self.working, self.weights = working, weights
            self.compact = no_columns(self.x)
        is_open = aligned(self.weights.shape)
        is_open[places], is_open[-1] = wanted, self.settings.fit_intercept
        return is_open

    def _run(self, epochs: range, factors: Array, goal: Array, boost: Array, poll: Poll) -> Array:
        """Run one round. Return which lanes paused before its end."""
        n, l1, first = len(self.rows), self.settings.l1, epochs.start == 0
        is_open = self._choose_columns(first)
        # The pull of a million columns is as large as the round's own state, so it goes first.
        some = l1 and len(self.working) < len(self.ids)
        pull = (self.pull[self.working] if some else self.pull).astype(np.float32)
        self.pull, self.peaks = np.empty((0, self.width)), np.empty(0)
        if compaction.is_large(self.x):
            hand_back()
        if not len(self.compact.indices):
            self.compact = compaction.compacted(self.x, self.working, len(self.ids))
        state = Round(
            rows=self.rows,
            urgency=np.empty(n, np.int32),
            queue=np.empty(n, np.int64),
            columns=aligned((len(self.weights), 2, self.width)),
            weights=self.weights,
            centres=is_open,
            control=aligned((5, self.width)),
        )
        state.control[RUNNING], state.control[GOAL] = self.live, goal
        state.control[EAGERNESS] = self.eagerness
        steps.start_round(
            self.compact,
            state,
            self.classes,
            factors,
            pull,
            boost.astype(np.float32),
            first,
            l1,
            self.tuning,
            self.lanes,
        )
        del pull
        if first:
            self._start_from_conflicts()
        epoch = epochs.start
        while epoch < epochs.stop:
            poll()
            epoch = run_epochs(
                self.compact,
                state,
                epoch,
                epochs.stop,
                l1,
                self.outputs > 1,
                self.tuning,
                self.lanes,
            )
        return state.control[RUNNING] == 0

    def _start_from_conflicts(self) -> None:
        for k, problem in enumerate(self.problems):
            if self.conflicts and matter(problem):
                own = self._lanes_of(k)
                duals, self.floor[own] = self.conflicts.duals(problem)
                self.rows[self.conflicts.rows, DUAL, own] = duals

    def _solution(self, k: int, objective: float) -> Solution:
        own, allowed = self.weights[:, self._lanes_of(k)], self.problems[k].columns
        weights, intercept = own[:-1], own[-1].astype(np.float64)
        if self.settings.l1:
            kept = np.flatnonzero(weights.any(axis=1))
            columns, weights = self.ids[self.working[kept]], weights[kept]
        elif allowed is not None and len(self.working):
            columns, weights = allowed, weights[np.searchsorted(self.ids, allowed)]
        else:
            columns, weights = self.ids[: len(weights)], weights.copy()
        return Solution(columns, weights, intercept, float(objective), 0.0)
