"""Whether a sweep's answer and intervals hold on fresh rows from the same generator."""

import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

from benchmarks.harness import case, line

HEADER = (
    "| Generator | Rows | Runs | Confirmed | Of those, held | At most 3x the smallest "
    "| Covered | With all features | Width over needed |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
)
METRICS = ("accuracy", "f1", "micro-f1", "balanced-accuracy", "auc")
METRICS_HEADER = (
    "| Generator | Rows | Runs | `accuracy` | `f1` | `micro-f1` | `balanced-accuracy` | `auc` |\n"
    "|---|--:|--:|--:|--:|--:|--:|--:|"
)
COVERAGE = (  # a generator, its rows, the runs and the metrics
    ("rare_classes", 300, 60, ("f1", "balanced-accuracy", "auc")),
    ("rare_positives", 600, 150, ("f1", "balanced-accuracy", "auc")),
    ("authors", 600, 100, ("accuracy", "auc")),
    ("drifting", 600, 100, ("accuracy",)),
    ("several_labels", 300, 100, ("f1", "micro-f1")),
    ("sentences", 100, 60, ("f1",)),
)
FIRST_SEED = 2000  # the constants were set on lower ones
RUNS = {300: 60, 3000: 30, 20_000: 12}
FRESH = {300: 20_000, 3000: 50_000, 20_000: 150_000}
FINE_SIZES = (3, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 125, 150, 200, 300)


def fresh_scores(dataset, x, y, settings):
    """Each setting as `train` would fit it on the dataset's rows, scored on the further ones."""
    import polars as pl
    import scipy.sparse as sp

    from fsel.evaluate import folds
    from fsel.evaluate.engine import Engine
    from fsel.evaluate.examples import prepare
    from fsel.evaluate.metrics import Scorer
    from fsel.evaluate.points import Learner, Method, Point
    from fsel.models.registry import LogisticOptions
    from fsel.select.registry import Ranking
    from fsel.spec.options.learning import Decoding, Rows, Size

    n = len(dataset.instances)
    instances = pl.DataFrame(
        {"label": y.astype(str), "split": ["train"] * n + ["test"] * (len(y) - n)}
    )
    examples = prepare(replace(dataset, x=sp.csr_array(x), instances=instances), Rows(), "test")
    fold = replace(folds.whole(examples), protocol=folds.INNER, test=~examples.training)
    learner = Learner("logistic", LogisticOptions(refit_C="cv"), Decoding())
    points = [Point(k and Method(method, Ranking()), Size(k=k), learner) for method, k in settings]
    pooled = Engine(examples, Scorer(examples, "accuracy")).pooled([fold], points)
    return {setting: each.score for setting, each in zip(settings, pooled, strict=True)}


def one_run(generator, n, seed):
    import numpy as np

    import fsel
    from benchmarks.quality import generators

    x, y = getattr(generators, generator)(np.random.default_rng([seed, n]), n + FRESH[n])
    with tempfile.TemporaryDirectory() as folder:
        store = fsel.Store(folder)
        store.features_matrix(x[:n], y[:n])
        run, dataset = store.sweep("matrix"), store.dataset("matrix")
    shown = {("all", None): run.full} | {(point.method, point.k): point for point in run.curve}
    fine = [("l1", k) for k in FINE_SIZES if k < x.shape[1] and n == max(RUNS)]
    true = fresh_scores(dataset, x, y, list(dict.fromkeys([*shown, *fine])))
    enough = [each for each, score in true.items() if score >= max(true.values()) - 1]
    answer = run.answer
    return {
        "confirmed": answer.confirmed,
        "held": (answer.method, None if answer.method == "all" else answer.k) in enough,
        "small": answer.k <= 3 * min(k or x.shape[1] for _, k in enough),
        "misses": [reach(point, true[each]) for each, point in shown.items()],
    }


def reach(point, true):
    """How far the true score is from the point's, as a share of the way to its interval's end."""
    return (true - point.accuracy) / (
        (point.high if true > point.accuracy else point.low) - point.accuracy
    )


def covered(generator, n, metrics, seed):
    """For each metric, whether `evaluate`'s interval holds the score on fresh rows."""
    import numpy as np

    import fsel
    from benchmarks.quality import generators

    build = _store_sentences if generator == "sentences" else _store_rows
    with tempfile.TemporaryDirectory() as folder:
        store = fsel.Store(Path(folder, "store"))
        build(store, partial(getattr(generators, generator), np.random.default_rng([seed, n])), n)
        runs = [[store.evaluate(name, metric=m) for name in ("own", "fresh")] for m in metrics]
    return [run.low <= fresh[run.metric] <= run.high for run, fresh in runs]


def _store_rows(store, draw, n):
    """The dataset `own`; and `fresh`, which also has further rows as its test split."""
    import numpy as np

    x, y, *more = draw(n + 10_000)
    more, is_fresh = dict(*more), np.arange(len(y)) >= n
    if "groups" in more:  # none is in both splits
        more["groups"] += is_fresh
    store.features_matrix(x[:n], y[:n], name="own", **{key: each[:n] for key, each in more.items()})
    store.features_matrix(x, y, name="fresh", splits=np.where(is_fresh, "test", "train"), **more)


def _store_sentences(store, draw, n):
    train, test = (store.path.with_name(split) for split in ("train", "test"))
    train.write_text("".join(draw(n)))
    test.write_text("".join(draw(2000)))
    for name, files in (("own", [train]), ("fresh", [train, test])):
        for file in files:
            store.ingest_conll(file, name=f"{name}_corpus", split=file.name)
        store.features_chunk(corpus=f"{name}_corpus", name=name, types="all")


def _take_one_core(cores):
    os.sched_setaffinity(0, {cores.get()})


def _workers():
    """A process for each core. A run this small gains little from a second one."""
    context = get_context("spawn")
    cores, available = context.Queue(), os.sched_getaffinity(0)
    for core in available:
        cores.put(core)
    return ProcessPoolExecutor(len(available), context, _take_one_core, (cores,))


@case(METRICS_HEADER)
def coverage(scratch):
    with _workers() as pool:
        for generator, n, count, metrics in COVERAGE:
            seeds = range(FIRST_SEED, FIRST_SEED + count)
            runs = pool.map(partial(covered, generator, n, metrics), seeds)
            shares = dict(zip(metrics, map(fmean, zip(*runs, strict=True)), strict=True))
            cells = (f"{shares[each]:.0%}" if each in shares else "" for each in METRICS)
            line(generator, str(n), str(count), *cells)


@case(HEADER)
def claims(scratch):
    import numpy as np

    from benchmarks.quality.generators import PLANTED

    cells = [(each.__name__, n, RUNS[n]) for each in PLANTED for n in RUNS] + [("noise", 300, 100)]
    with _workers() as pool:
        for generator, n, count in cells:
            seeds = range(FIRST_SEED, FIRST_SEED + count)
            runs = list(pool.map(one_run, repeat(generator), repeat(n), seeds))
            confirmed = [run for run in runs if run["confirmed"]]
            misses = np.concatenate([run["misses"] for run in runs])
            line(
                generator,
                f"{n:,}",
                *map(str, (count, len(confirmed))),
                *(str(sum(run[key] for run in confirmed)) for key in ("held", "small")),
                f"{(misses <= 1).mean():.1%}",
                f"{np.mean([run['misses'][0] <= 1 for run in runs]):.0%}",
                f"{1 / np.quantile(misses, 0.95):.2f}",
            )
