"""Solve a block of problems side by side, in rounds: check, choose columns, run epochs.

Every choice that a lane makes rests on its own state and on the round and epoch numbers, and a
column or row that it did not choose adds an exact zero. So its companions cannot change a bit.
"""

from collections.abc import Callable

import numpy as np

from fsel.solver import certificate, steps, tuning, working_set
from fsel.solver.ascent import LONG_ROW, run_epochs
from fsel.solver.duality import balance
from fsel.solver.matrix import Array, Matrix, aligned, keep_columns, no_columns
from fsel.solver.problem import Problem, Settings, Solution
from fsel.solver.state import COST, GOAL, RUNNING, WAKING, Round

# Newton takes over after MAX_EPOCHS. On a large matrix it costs as much as 30,000 more, so a lane
# whose gap is already below NEARLY gets PATIENCE times as many.
MAX_EPOCHS, NEARLY, PATIENCE = 1500, 0.05, 5
FLOAT32_TOLERANCE = 1e-5  # Newton takes over below this too
LONGEST_ROUND = 52  # epochs; the float32 pulls drift until a check renews them
# An L2 round that leaves this share of the gap has stalled, and the next tries other step sizes.
STALLED, BOOSTS = 0.7, (1.0, 4.0, 1.0, 16.0, 1.0, 0.25)
# An L1 lane stalls only once its objective swings up, after LATE epochs. Its rows then overshoot
# as they wake zero weights, so with other step sizes it allows for all of those. In long rows
# that would cost more than it saves.
LATE, SWING, L1_BOOSTS = 150, 2e-5, (1.0, 4.0, 4.0, 16.0, 16.0, 1.0, 0.25)
HOPELESS_PULL = 2.0  # an L1 dual this far from feasible is not worth evaluating


class Block:
    """Up to `width` binary problems, or one softmax problem with up to `width` classes."""

    def __init__(
        self, x: Matrix, n_columns: int, problems: list[Problem], settings: Settings, width: int
    ) -> None:
        self.problems, self.settings, self.width = problems, settings, width
        self.lanes = (0,) * width
        self.tuning = tuning.L1 if settings.l1 else tuning.L2
        self.outputs = problems[0].outputs
        self.live = np.arange(width) < len(problems) * self.outputs
        # The columns in use, as positions in `ids`, with the matrix and the state for those.
        self.working = np.empty(0, np.intp)
        self.compact = no_columns(x)
        self.weights = aligned((1, width))
        self._take_columns(x, n_columns)
        self._take_rows()
        self.stalls = np.zeros(width, np.intp)
        self.short_rows = len(x.indices) < LONG_ROW * len(self.rows)

    def solve(self, poll: Callable[[], None]) -> list[Solution]:
        """Each problem's first certified solution, or its last. `poll` may raise to stop."""
        solutions: dict[int, Solution] = {}
        tolerance = max(self.settings.tolerance, FLOAT32_TOLERANCE)
        aim, paused = np.full(self.width, self.tuning.aim), np.zeros(self.width, bool)
        proven = np.zeros(self.width)  # every check's bound stays valid
        gap = lowest = np.full(self.width, np.inf)
        for epochs in self._rounds():
            poll()
            # L1 needs the first check's pull to choose its columns; L2 has no use for it.
            objective, bound, factors = self._check(epochs.start == 0 and not self.settings.l1)
            proven = np.fmax(proven, np.where(np.isfinite(bound), bound, 0))
            finished = (objective <= proven * (1 + tolerance)) | ~np.isfinite(objective + bound)
            if epochs.start >= MAX_EPOCHS:
                finished |= objective > proven * (1 + NEARLY)
            for k in range(len(self.problems)):
                if self.live[k] and (finished[k] or not epochs):
                    solutions[k] = self._solution(k, objective[k], proven[k])
                    self.live[self._lanes_of(k)] = False
            if not self.live.any():
                break
            swinging = (objective > lowest * (1 + SWING)) & (
                epochs.start >= LATE and self.short_rows
            )
            can_stall = swinging | (self.stalls > 0) | (not self.settings.l1)
            self.stalls += (objective - bound > STALLED * gap) & can_stall
            gap, lowest = objective - bound, np.minimum(objective, lowest)
            # A lane that paused and then failed the check underrates its gap: let it aim lower.
            shortfall = self.tuning.aim * tolerance * objective / (objective - bound)
            aim[paused] *= np.clip(shortfall[paused], 0.4, 1)
            paused = self._run(epochs, factors, aim * tolerance * objective, poll)
            paused &= epochs.start > 0  # the first goal rests on an objective that is far too high
        return [solutions[k] for k in range(len(self.problems))]

    def _rounds(self) -> list[range]:
        """The epochs of each round. The last is empty: it only checks."""
        first, second = int(self.tuning.first_epochs), int(self.tuning.second_epochs)
        length = self.tuning.third_epochs
        rounds = [range(first), range(first, first + second)]
        while (start := rounds[-1].stop) < MAX_EPOCHS * PATIENCE:
            rounds.append(range(start, start + int(length)))
            length = min(length * self.tuning.epoch_growth, LONGEST_ROUND)
        return [*rounds, range(start, start)]

    def _lanes_of(self, k: int) -> slice:
        return slice(k * self.outputs, (k + 1) * self.outputs)

    def _take_columns(self, x: Matrix, n_columns: int) -> None:
        """Narrow the matrix to the columns that some problem may use."""
        subsets = [slice(None) if p.columns is None else p.columns for p in self.problems]
        used = np.zeros(n_columns, bool)
        for subset in subsets:
            used[subset] = True
        self.x, self.ids = keep_columns(x, used), np.flatnonzero(used)
        self.allowed = aligned((0, self.width))  # empty if every lane may use them all
        if any(p.columns is not None and len(p.columns) < len(self.ids) for p in self.problems):
            self.allowed = aligned((len(self.ids), self.width))
            position = np.cumsum(used) - 1
            for k, subset in enumerate(subsets):
                self.allowed[position[subset], self._lanes_of(k)] = 1
        self.pull = aligned((len(self.ids), self.width), np.float64)
        self.peaks = np.empty(len(self.ids))

    def _take_rows(self) -> None:
        """Start from the best model that has no weights."""
        first, sides = self.problems[0], np.arange(max(2, self.outputs))
        self.rows = aligned((len(first.y), 3, self.width))
        costs = np.zeros((len(first.targets), self.width), np.float32)
        prior = np.zeros(self.width, np.float32)
        for k, problem in enumerate(self.problems):
            own, member = self._lanes_of(k), problem.targets[:, None] == sides
            totals = np.ones(len(sides))
            if self.settings.fit_intercept:
                totals = (problem.class_totals[:, None] * member).sum(axis=0)
            prior[own] = totals[-self.outputs :] / totals.sum()
            self.weights[0, own] = np.log(totals[-self.outputs :] / totals[0])
            signs = 2 * member[:, -self.outputs :] - member.any(axis=1, keepdims=True)
            costs[:, own] = problem.C * signs
            self.rows[:, COST, own] = problem.rows[:, None]
        self.classes = first.target_and_cost()[0] if self.outputs > 1 else np.empty(0, np.int32)
        # Without the jitter, any two columns with the same class counts would look like copies.
        jitter = 1 - np.random.default_rng(0).random(len(first.y), np.float32) / 1024
        steps.fill_rows(self.rows, first.y, costs, prior, jitter, self.lanes)

    def _check(self, skip_bound: bool) -> tuple[Array, Array, Array]:
        """Per lane, the objective and a lower bound; and the factors that balance the duals."""
        l1, rows, classes, lanes = self.settings.l1, self.rows, self.classes, self.lanes
        objective, norm, entropy = np.zeros((3, self.width))
        flow = np.zeros((max(2, self.outputs), self.width))
        certificate.sum_objective(
            self.compact,
            rows,
            classes,
            self.weights,
            l1,
            self.tuning.eagerness,
            objective,
            flow,
            lanes,
        )
        factors = np.ones_like(flow)
        if self.settings.fit_intercept and self.outputs > 1:
            factors *= balance(flow[:, : self.outputs])[:, None]
        elif self.settings.fit_intercept:
            factors = balance(np.stack([flow, flow], axis=1))
        factors = np.where(self.live, factors, 0)
        if skip_bound:
            return self._pooled(objective, np.add), entropy, factors
        certificate.sum_pull(
            self.x, rows, classes, factors, self.allowed, l1, self.pull, self.peaks, norm, lanes
        )
        if l1:
            peak = np.maximum(self._pooled(norm, np.maximum), 1)
            feasible = factors * (peak < HOPELESS_PULL) / peak
            if feasible.any():
                certificate.sum_entropy(rows, classes, feasible, entropy, lanes)
        else:
            certificate.sum_entropy(rows, classes, factors, entropy, lanes)
            entropy -= norm
        return self._pooled(objective, np.add), self._pooled(entropy, np.add), factors

    def _pooled(self, values: Array, how: np.ufunc) -> Array:
        """Per lane, the value for its whole problem."""
        if self.outputs == 1:
            return values
        return np.full_like(values, how.reduce(values[: self.outputs]))

    def _choose_columns(self, first: bool) -> Array:
        """Move on to the next round's columns. Return 1 where a lane works on one, else 0."""
        wanted: Array | bool
        if self.settings.l1:
            threshold = self.tuning.first_threshold if first else self.tuning.threshold
            working, wanted = working_set.choose(
                self.pull, self.peaks, self.live, threshold, self.working, self.weights
            )
        else:
            working = np.arange(len(self.ids)) if first else self.working
            wanted = self.allowed if len(self.allowed) else True
        if not np.array_equal(working, self.working):
            kept = np.zeros(len(self.ids), bool)
            kept[working] = True
            staying = np.flatnonzero(kept[self.working])
            weights = aligned((len(working) + 1, self.width))
            weights[np.searchsorted(working, self.working[staying])] = self.weights[staying]
            weights[-1] = self.weights[-1]
            self.working, self.weights = working, weights
            del self.compact  # before its successor takes as much memory again
            self.compact = keep_columns(self.x, kept)
        is_open = aligned(self.weights.shape)
        is_open[:-1], is_open[-1] = wanted, self.settings.fit_intercept
        return is_open

    def _run(self, epochs: range, factors: Array, goal: Array, poll: Callable[[], None]) -> Array:
        """Run one round. Return which lanes paused before its end."""
        n, l1, first = len(self.rows), self.settings.l1, epochs.start == 0
        is_open = self._choose_columns(first)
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
        boost = aligned((1, self.width))
        boost[:] = np.take(L1_BOOSTS if l1 else BOOSTS, self.stalls, mode="wrap")
        state.control[WAKING] = np.where(boost[0] == 1, self.tuning.waking, 1)
        steps.start_round(
            self.compact,
            state,
            self.classes,
            factors,
            self.pull,
            self.working,
            boost,
            first,
            l1,
            self.tuning,
            self.lanes,
        )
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

    def _solution(self, k: int, objective: float, bound: float) -> Solution:
        weights = self.weights[:, self._lanes_of(k)].astype(np.float64)
        weights, intercept = weights[:-1], weights[-1]
        columns = self.ids if len(self.working) == len(self.ids) else self.ids[self.working]
        if self.settings.l1 or self.problems[k].columns is not None:
            kept = np.flatnonzero(weights.any(axis=1) if self.outputs > 1 else weights != 0)
            columns, weights = columns[kept], weights.take(kept, axis=0)
        return Solution(columns, weights, intercept, float(objective), float(bound))
