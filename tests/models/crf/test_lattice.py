"""The kernels against sums over every sequence of labels."""

from itertools import pairwise, product

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.special import logsumexp

from fsel.linguistics.chunks import ChunkLabels
from fsel.models.crf.corpus import outputs_for
from fsel.models.crf.epoch import Rule, Sentences
from fsel.models.crf.model import Crf, cells_of
from fsel.models.crf.replica import Problem, Replica, Weights

WIDTH = 6


def chunk_labels(kinds):
    return sorted(["O", *(f"{place}-{kind}" for place in "BIE1" for kind in kinds)])


# The last three need several vectors for a row, and one leaves just the boundary for the second.
CASES = [
    (["a", "b"], False, [1]),
    (["a", "b", "c"], False, [0, 2, 2, 1, 0, 1]),
    (chunk_labels("X"), True, [1, 3, 2, 4, 0]),
    (list("abcdefghijklmnop"), False, [15, 0]),
    (chunk_labels("WXYZ"), True, [7, 11, 16]),
    ([f"t{n}" for n in range(35)], False, [34, 17]),
]


class Case:
    def __init__(self, classes, has_chunks, y):
        rng, n = np.random.default_rng(len(classes)), len(classes)
        self.y, self.outputs = np.array(y), outputs_for(classes, has_chunks)
        self.allowed = ChunkLabels(classes).allowed() if has_chunks else np.ones((n + 1,) * 2, bool)
        self.x = sp.csr_array((rng.random((len(y), WIDTH)) < 0.6).astype(np.float32))
        self.weights = rng.normal(0, 0.6, (WIDTH, len(self.outputs.names))).astype(np.float32)
        self.moves = (rng.normal(size=(n + 1, n + 1)) * self.allowed).astype(np.float32)
        scores = (self.x @ self.weights.astype(float)) @ self.outputs.labels
        self.paths = [
            p for p in product(range(n), repeat=len(y)) if self.allowed[self.steps(p)].all()
        ]
        totals = np.array(
            [scores[range(len(y)), p].sum() + self.moves[self.steps(p)].sum() for p in self.paths]
        )
        self.log_chances = totals - logsumexp(totals)

    def steps(self, path):
        boundary = len(self.allowed) - 1
        return tuple(zip(*pairwise([boundary, *path, boundary]), strict=True))

    def counts(self, paths, chances):
        """How often each token has each label, and how often each transition is taken."""
        labels, moves = np.zeros((len(self.y), len(self.moves) - 1)), np.zeros(self.moves.shape)
        for path, chance in zip(paths, chances, strict=True):
            labels[range(len(path)), path] += chance
            np.add.at(moves, self.steps(path), chance)
        return labels, moves


@pytest.fixture(scope="module", params=CASES, ids=lambda case: f"{len(case[0])} labels")
def case(request):
    return Case(*request.param)


def test_marginals_and_best_path_equal_enumeration(case):
    names, outputs = case.outputs
    weights = sp.csr_array(case.weights)
    model = Crf(np.arange(WIDTH), weights, outputs, names, case.moves, case.allowed, 1)
    twice, starts = sp.vstack([case.x] * 2), np.arange(2 * len(case.y)) % len(case.y) == 0
    assert tuple(model.decode(twice, starts)) == 2 * case.paths[case.log_chances.argmax()]
    expected, _ = case.counts(case.paths, np.exp(case.log_chances))
    found = model.marginals(model.scores(twice), starts)
    assert found == pytest.approx(np.vstack([expected] * 2), abs=1e-5)


def test_likelihood_and_gradient_equal_enumeration(case):
    sentences = Sentences(*cells_of(case.x), case.y, np.array([0, len(case.y)]))
    problem = Problem(sentences, WIDTH, case.outputs.labels, case.allowed)
    # After huge gradients the step sizes no longer change, and these rates make them 1.
    rule = Rule(*np.array([1, 1e6, 1e6, 0, -1], np.float32))
    replica = Replica(problem, rule, np.random.default_rng(0))
    replica.features.squares[:] = replica.moves.squares[:] = 1e12
    replica.confine(Weights(sp.csr_array(case.weights), case.moves))
    likelihood = case.log_chances[case.paths.index(tuple(case.y))]
    assert replica.loss(np.array([0])) == pytest.approx(-likelihood, abs=1e-4)

    replica.learn(np.array([0]))
    after = replica.weights()
    expected, true = case.counts(case.paths, np.exp(case.log_chances)), case.counts([case.y], [1])
    by_weight = case.x.T @ (expected[0] - true[0]) @ case.outputs.labels.T
    assert case.weights - after.features.toarray() == pytest.approx(by_weight, abs=1e-4)
    assert case.moves - after.moves == pytest.approx(expected[1] - true[1], abs=1e-4)


def test_marginals_stay_finite_with_huge_scores_and_no_allowed_path():
    classes = ["B-X", "E-X"]
    names, outputs = outputs_for(classes, True)
    weights = sp.csr_array(np.array([[500, -500, 0]], np.float32))
    allowed = ChunkLabels(classes).allowed()
    model = Crf(np.arange(1), weights, outputs, names, np.zeros((3, 3)), allowed, 1)
    x = sp.csr_array(np.ones((5001, 1)))
    assert model.marginals(model.scores(x), np.arange(5001) == 0).sum(axis=1) == pytest.approx(1)
