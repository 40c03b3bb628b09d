"""From jobs to CRFs. Jobs that differ only in their number of weights share one full model."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError

import numpy as np

from fsel.models.columns import take_columns
from fsel.models.crf.averaging import Averaged, averaged
from fsel.models.crf.corpus import Corpus
from fsel.models.crf.epoch import Sentences
from fsel.models.crf.model import Crf, cells_of
from fsel.models.crf.pruning import pruned
from fsel.models.crf.replica import REPLICAS, Problem, Weights
from fsel.models.registry import CrfOptions
from fsel.models.training import Job
from fsel.models.viterbi import sentence_bounds
from fsel.runtime.memory import check_room
from fsel.runtime.parallel import cores, run_jobs
from fsel.runtime.progress import progress

LONGEST = 200  # tokens; a longer sentence is cut up for training, which takes a step a sentence


def fit(corpus: Corpus, jobs: Sequence[Job], options: CrfOptions) -> list[Crf]:
    alike: dict[tuple[int, int], list[int]] = {}
    for place, job in enumerate(jobs):
        alike.setdefault((id(job.rows), id(job.columns)), []).append(place)
    groups, stopped = list(alike.values()), threading.Event()
    models: dict[int, Crf] = {}
    with progress("Fitting", len(groups) + len(jobs)) as advance:

        def report(done: float) -> None:
            if stopped.is_set():
                raise CancelledError
            advance(done)

        work = [(corpus, [jobs[n] for n in group], options, report) for group in groups]
        side_by_side = max(cores() // REPLICAS, 1)
        for place, found in run_jobs(_fit_alike, work, stop=stopped, threads=side_by_side):
            models.update(zip(groups[place], found, strict=True))
    return [models[place] for place in range(len(jobs))]


def _fit_alike(
    corpus: Corpus, jobs: Sequence[Job], options: CrfOptions, report: Callable[[float], None]
) -> list[Crf]:
    data, first = corpus.data, jobs[0]
    wanted = np.zeros(data.x.shape[1], bool)
    wanted[slice(None) if first.columns is None else first.columns] = True
    wanted[corpus.unread] = False
    columns = np.flatnonzero(wanted)
    check_room(REPLICAS * 4.0 * len(columns) * len(corpus.outputs.names), "The CRF's weights")
    x = data.x if wanted.all() else take_columns(data.x, columns)
    y = np.require(data.y, np.int64, ["C", "W"])
    bounds = sentence_bounds(_with_cuts(corpus.starts, y, corpus.allowed))
    sentences = Sentences(*cells_of(x), y, bounds)
    problem = Problem(sentences, len(columns), corpus.outputs.labels, corpus.allowed)
    training = np.flatnonzero(first.rows.train[bounds[:-1]])
    full = averaged(problem, training, corpus.units[bounds[training]], options, corpus.seed, report)
    models = []
    for job in jobs:
        weights = full.weights
        if job.weights and job.weights < weights.size:
            weights = pruned(problem, training, full, job.weights, options, corpus.seed, report)
        else:
            report(1)
        models.append(_model(corpus, columns, weights, full))
    return models


def _with_cuts(starts: np.ndarray, y: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """`starts`, and the first place between chunks after each `LONGEST` tokens of a sentence."""
    opening = np.flatnonzero(starts)
    lengths = np.diff(opening, append=len(starts))
    if lengths.max() <= LONGEST:
        return starts
    positions = np.arange(len(starts)) - np.repeat(opening, lengths)
    possible = np.flatnonzero(starts | (allowed[np.roll(y, 1), -1] & allowed[-1, y]))
    due = np.flatnonzero(positions % LONGEST == 0)
    cuts = starts.copy()
    cuts[possible[np.minimum(np.searchsorted(possible, due), len(possible) - 1)]] = True
    return cuts


def _model(corpus: Corpus, columns: np.ndarray, weights: Weights, full: Averaged) -> Crf:
    used = np.flatnonzero(np.diff(weights.features.indptr))
    names, labels = corpus.outputs
    kept = weights.features[used]
    return Crf(columns[used], kept, labels, names, weights.moves, corpus.allowed, full.epochs)
