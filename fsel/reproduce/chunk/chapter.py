"""Build the chunker's features, and draw the chapter's figures."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from fsel.evaluate.points import Point
from fsel.features import sequences
from fsel.report.tables import Table
from fsel.reproduce.chunk import timing
from fsel.reproduce.chunk.taggers import Chunkers
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.scores import Series, chart
from fsel.reproduce.settings import all_features, selecting
from fsel.reproduce.verdicts import MARGIN, Interval, about_zero, condition
from fsel.spec.options.corpora import ChunkOptions
from fsel.spec.options.learning import Size

DATASET = "thesis-chunk"
BY_CHI2 = selecting("chi2", [Size(critical=value) for value in (5, 15, 35, 75)])
BY_L1 = selecting("l1", [Size(C=C) for C in (0.125, 0.25, 1, 8)])
AT_1, AT_8 = BY_L1[-2:]
RULES = {"average": 88.46, "min": 88.58, "max": 88.37}  # with their F in table 4.1


def run(book: Notebook) -> None:
    if not (corpus := _build(book)):
        return
    chunkers = Chunkers.of(book.experiment(DATASET, metric="f1"), book.seeds)
    chunkers = chunkers.with_points([all_features(), *BY_CHI2, *BY_L1])
    _selection(book, chunkers)
    _transitions(book, chunkers)
    _cpu_time(book, chunkers, corpus)


def _build(book: Notebook) -> str | None:
    """Return the name of the corpus, if there is one."""
    chunked = """
        select source from tokens join sources on name = source group by source, kind
        having count(chunk) = count(*)
        order by list_position(['szeged', 'conll'], kind), count(*) desc, source
    """
    if not (corpus := next((row["source"] for row in book.store.rows(chunked)), None)):
        book.missing.append(
            "a chunked corpus, for chapter 4. The Szeged Treebank needs a licence; CoNLL-2000 is in "
            "NLTK's data: `fsel ingest conll train.txt`, and test.txt with `--split test`."
        )
        return None
    built = book.store.features_chunk(
        name=DATASET,
        corpus=corpus,
        scheme=8 if book.has_rows(corpus, "phrases") else 5,
        preset="thesis",
        radius=5,
        pattern_radius=3,
        conjunctions=False,
        history=False,
        min_count=1,
    )
    book.differs(
        "chunks",
        "Szeged Treebank, maximal NPs: 8 labels, 2.4 million features",
        f"{corpus}: {built.instances:,} tokens, {len(built.labels)} labels, {built.features:,} features",
        next(source for source in book.store.status().sources if source.name == corpus),
    )
    return str(corpus)


def _series(chunkers: Chunkers, points: Sequence[Point], **decoding: Any) -> Series:
    scores = {point: chunkers.score(point, **decoding) for point in points}
    return Series(scores, chunkers.score(all_features(), **decoding))


def _caption(book: Notebook, chunkers: Chunkers) -> str:
    fold, lambdas = (
        chunkers.folds[0],
        ", ".join(f"{each:g}" for each in sorted({*chunkers.lambdas})),
    )
    has_test = not chunkers.experiment.examples.training.all()
    return (
        f"Trained on {fold.train.sum():,} tokens, and scored on {fold.test.sum():,} "
        f"({'the test split' if has_test else 'a held-out tenth'}); {book.over_seeds}. "
        f"Tuned lambda: {lambdas}."
    )


def _selection(book: Notebook, chunkers: Chunkers) -> None:
    l1 = _series(chunkers, BY_L1)
    at_1, at_8, caption = l1.scores[AT_1], l1.scores[AT_8], _caption(book, chunkers)
    k = max(round(at_1.features), 1)
    alike = {rule: selecting("bd", [k], rule=rule)[0] for rule in RULES}
    alike["chi2"] = selecting("chi2", [k])[0]
    chunkers = chunkers.with_points([*alike.values()])
    found = {name: chunkers.score(point) for name, point in alike.items()}
    rows = [
        *((f"brain damage, {rule}", found[rule], 140_000, f) for rule, f in RULES.items()),
        ("L1, C = 1", at_1, 140_000, 89.01),
        ("L1, C = 8", at_8, 40_100, 88.86),
        ("chi-square", found["chi2"], None, None),
        ("all features", l1.full, 2_400_000, None),
    ]
    table = [
        {"method": name, "features": round(score.features), "F": score.value}
        | {"thesis: features": features, "thesis: F": f}
        for name, score, features, f in rows
    ]
    curves = {"chi2": _series(chunkers, BY_CHI2), "l1": l1}
    book.section(
        "Figures 4.1 and 4.2 and table 4.1: NP chunking",
        chart("Figures 4.1 and 4.2: chunking", "f1", curves, caption),
        "Chi-square's critical values are 75, 35, 15 and 5, and L1's C is 0.125, 0.25, 1 and 8. The "
        "thesis drew figure 4.2 by ten folds of its training data, and scored table 4.1 on its test data.",
        Table("Table 4.1: the methods at one size", table),
    )
    few = [score for score in l1.scores.values() if score.features <= l1.full.features / 20]
    small = few[-1] if few else l1.nearest(0)
    dropped = Interval.exactly(100 * (1 - small.features / l1.full.features))
    book.claim(
        "Chunks: 95% of the features can go.",
        "2.4 million are reduced by 95% (introduction)",
        condition("the percentage that L1 drops", dropped, above=95),
        condition("its loss", l1.full - small, below=MARGIN),
    )
    book.claim(
        "Chunks: at one size, L1 beats every rule of brain damage.",
        "89.01 against 88.37 to 88.58 (table 4.1)",
        *(condition(f"its lead over {rule}", at_1 - found[rule], above=0) for rule in RULES),
    )
    book.claim(
        "Chunks: at one size, L1 beats chi-square.",
        "chi-square gives inferior results (section 4.8)",
        condition("its lead", at_1 - found["chi2"], above=0),
    )


def _transitions(book: Notebook, chunkers: Chunkers) -> None:
    on, off = _series(chunkers, BY_L1), _series(chunkers, BY_L1, lambda_=0, any_order=True)
    well_formed = _series(chunkers, BY_L1, lambda_=0)
    weights = (on.over() - well_formed.over()).interval()
    measures = {"token accuracy": _series(chunkers, BY_L1, metric="accuracy"), "chunk F": on}
    models = {
        "on, lambda tuned": on,
        "on, lambda 1": _series(chunkers, BY_L1, lambda_=1),
        "only well-formed chunks": well_formed,
        "off": off,
    }
    caption = f"L1. {_caption(book, chunkers)}"
    book.section(
        "Figure 4.3: accuracy, F and the transition model",
        chart("Figure 4.3a: token accuracy and chunk F", "score", measures, caption),
        chart("Figure 4.3b: the transition model", "f1", models, caption),
        "Off, each token gets its likeliest label. Lambda is tuned among the values above 0, on an "
        "eighth of the training sentences. Only well-formed chunks is fsel's lambda 0: it weighs no "
        "transition, but rules out those that no chunking has. "
        f"Over that, the tuned lambda gains {weights}.",
    )
    gains = [on.scores[point] - off.scores[point] for point in BY_L1]
    book.claim(
        "Chunks: the transition model makes a difference.",
        "a noticeable one (figure 4.3b)",
        condition("its mean gain on L1's sets", on.over() - off.over(), above=0),
    )
    book.claim(
        "Chunks: the transition model does as much for small sets as for large ones.",
        "the relative performances are unaffected (figure 4.3b)",
        about_zero("its gain at C = 0.125 minus that at 8", gains[0] - gains[-1]),
    )


def _cpu_time(book: Notebook, chunkers: Chunkers, corpus: str) -> None:
    options = ChunkOptions(name=DATASET, corpus=corpus)
    tokens = sequences.read_corpus(book.catalog, options, "chunk", "a chunk label").tokens
    points = {"all features": all_features(), "L1, C = 8": AT_8}
    seconds = timing.seconds(chunkers, tokens, points)
    held_out = int(chunkers.folds[0].test.sum())
    book.section(
        "Section 4.8: CPU time",
        Table(
            f"CPU time of tagging {held_out:,} tokens: the mean of {timing.ROUNDS} rounds",
            [{"features": name, "CPU seconds": fmean(times)} for name, times in seconds.items()],
            ".3f",
        ),
        "The time runs from the tokens to their labels, with the model in memory. The thesis does "
        "not say what it timed.",
    )
    # A coarse clock can show no time at all.
    savings = [
        100 * (1 - few / full) if full else 0 for full, few in zip(*seconds.values(), strict=True)
    ]
    book.claim(
        "Chunks: selection saves a tenth or more of the tagger's CPU time.",
        "about 20%, from 114.3 to 91.5 seconds (section 4.8)",
        condition("the percentage saved at C = 8", Interval.of_mean(savings), above=10),
    )
