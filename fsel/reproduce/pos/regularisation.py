"""Section 2.6: L2 and parameter averaging, on nouns against the rest."""

from collections.abc import Iterable, Sequence

from fsel.evaluate.points import Point
from fsel.models.registry import UNREGULARISED_C
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.pos.datasets import NARROW, SETS
from fsel.reproduce.pos.tasks import Task, measure
from fsel.reproduce.settings import all_features, classifier, selecting
from fsel.reproduce.verdicts import MARGIN, condition, mean
from fsel.spec.options.learning import REST, Samples, Size

NOUNS = ("noun", REST)
NONE, L2, AVERAGING, BOTH = "no regularisation", "L2", "averaging", "L2 and averaging"
REGULARISATIONS = {NONE: "none", L2: "l2", AVERAGING: "averaging", BOTH: "both"}
SIZES = (25, 100, 200, 500)
SAMPLES = {"2.13": Samples(sample_size=20, samples=16), "2.14": Samples(sample_size=40, samples=10)}


def _curves(names: Iterable[str], sizes: Sequence[int]) -> dict[str, list[Point]]:
    """Brain damage goes by the unregularised model's weights, whatever is fitted afterwards."""
    kept = [Size(k=k, C=UNREGULARISED_C) for k in sizes]
    return {name: selecting("bd", kept, classifier(REGULARISATIONS[name])) for name in names}


def with_all_words(book: Notebook) -> None:
    wide = measure(book, Task(NOUNS), _curves(REGULARISATIONS, SIZES))
    narrow = measure(book, Task(NOUNS, NARROW), _curves((NONE, L2), SIZES))
    book.section(
        "Figures 2.11 and 2.12: regularisation, nouns against the rest",
        wide.chart("Figure 2.11a: L2, wide set", NONE, L2),
        narrow.chart("Figure 2.11b: L2, narrow set"),
        wide.chart("Figure 2.12: parameter averaging, wide set"),
        f"No regularisation is L2 at C = {UNREGULARISED_C:,.0f}, since separable data has no "
        "optimum. Brain damage goes by that model's weights.",
    )
    book.claim(
        "L2 does better than no regularisation.",
        "97.5 against 97.4 (section 2.6)",
        condition("its gain with all features", wide[L2].full - wide[NONE].full, above=0),
    )
    without, with_l2 = (wide[name].full - wide[name].at(200) for name in (NONE, L2))
    book.claim(
        "200 features are enough, with or without regularisation.",
        "they are near the optimum (figure 2.11)",
        condition("their loss without L2", without, below=MARGIN),
        condition("their loss with L2", with_l2, below=MARGIN),
    )
    book.claim(
        "With enough words, averaging adds little.",
        "very little (figure 2.12)",
        condition("its gain without L2", wide[AVERAGING].over() - wide[NONE].over(), below=MARGIN),
        condition("its gain with L2", wide[BOTH].over() - wide[L2].over(), below=MARGIN),
    )


def with_few_words(book: Notebook) -> None:
    curves = _curves(REGULARISATIONS, SIZES)
    for points in curves.values():
        points.append(all_features(points[0].learner))
    runs = {
        (number, width): measure(book, Task(NOUNS, dataset, samples=samples), curves)
        for number, samples in SAMPLES.items()
        for width, dataset in SETS.items()
    }
    book.section(
        "Figures 2.13 and 2.14: regularisation with few words, nouns against the rest",
        *(
            runs[number, width].chart(
                f"Figure {number}{panel}: {samples.sample_size} words a class, {width} set"
            )
            for number, samples in SAMPLES.items()
            for panel, width in zip("ab", SETS, strict=True)
        ),
        "The last mark is all features.",
    )
    gain = mean(run[AVERAGING].over(most=200) - run[NONE].over(most=200) for run in runs.values())
    book.claim(
        "With few words and up to 200 features, averaging helps.",
        "it is helpful (figures 2.13 and 2.14)",
        condition("its mean gain", gain, above=0),
    )
    lead = mean(run[L2].over(500) - run[AVERAGING].over(500) for run in runs.values())
    book.claim(
        "With few words and over 200 features, L2 beats averaging.",
        "it becomes more advantageous (figures 2.13 and 2.14)",
        condition("its mean lead", lead, above=0),
    )
    wide, narrow = (mean(s.over() for s in runs["2.14", width].curves.values()) for width in SETS)
    book.claim(
        "With 40 words a class, the narrow set does better than the wide one.",
        "it gave higher accuracies (figure 2.14)",
        condition("its mean lead", narrow - wide, above=0),
    )
