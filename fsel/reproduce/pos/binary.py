"""Section 2.4 on the four classes: brain damage, chi-square and L1, the wide and the narrow set."""

from itertools import combinations

from fsel.report.tables import Table
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.pos.datasets import SETS
from fsel.reproduce.pos.tasks import CLASSES, SIZES, Measured, Task, measure
from fsel.reproduce.settings import CHI2, selecting
from fsel.reproduce.verdicts import MARGIN, Quantity, about_zero, condition, mean
from fsel.spec.options.learning import REST, Samples

FEW_WORDS = {"adverb": 17, "noun": 22}  # in each of figure 2.4's samples


def against_chi_square(book: Notebook) -> None:
    curves = {method: selecting(method, SIZES) for method in ("bd", CHI2)}
    pairs, rests = (
        {task.name: measure(book, task, curves) for task in map(Task, classes)}
        for classes in (combinations(CLASSES, 2), ((label, REST) for label in CLASSES))
    )
    runs = pairs | rests
    panels = {
        "2.1a": "adverb against rest",
        "2.1b": "noun against rest",
        "2.2a": "adverb against noun",
        "2.2b": "adverb against verb",
    }
    table = [
        {
            "task": name,
            "all features": run["bd"].full.value,
            "200 by brain damage": run["bd"].at(200).value,
            "200 by chi-square": run[CHI2].at(200).value,
        }
        for name, run in runs.items()
    ]
    book.section(
        "Figures 2.1 and 2.2: brain damage and chi-square",
        *(runs[name].chart(f"Figure {number}: {name}") for number, name in panels.items()),
        "The thesis's text does not name the tasks of figure 2.1.",
        Table("Accuracy on the ten tasks", table),
    )
    of_pairs, of_rests = (mean(run["bd"].full for run in some.values()) for some in (pairs, rests))
    book.claim(
        "Two classes are easier to tell apart than a class and the rest.",
        "97.8 to 99.2 against 95.33 to 97.81 (section 2.4)",
        condition("six pairs minus four rests", of_pairs - of_rests, above=0),
    )
    loss = mean(run["bd"].full - run["bd"].at(200) for run in runs.values())
    book.claim(
        "200 of the 2,100 features are enough.",
        "150 to 200 are near the optimum, or above it (section 2.4)",
        condition("their mean loss on ten tasks", loss, below=MARGIN),
    )
    lead = mean(run["bd"].over(most=200) - run[CHI2].over(most=200) for run in runs.values())
    book.claim(
        "Brain damage beats chi-square by a point or more.",
        "by 2 to 3 points on average (section 2.4)",
        condition("its mean lead up to 200 features", lead, above=1),
    )


def wide_and_narrow(book: Notebook) -> None:
    every = {label: _both_sets(book, label) for label in FEW_WORDS}
    few = {
        label: _both_sets(book, label, Samples(sample_size=size, samples=16))
        for label, size in FEW_WORDS.items()
    }
    book.section(
        "Figures 2.3 and 2.4: the wide and the narrow set",
        *(
            runs[label].chart(f"Figure {number}{panel}: {label} against rest{note}")
            for number, runs, note in (("2.3", every, ""), ("2.4", few, ", few words"))
            for panel, label in zip("ab", FEW_WORDS, strict=True)
        ),
    )
    adverbs, nouns = (run["wide"].over() - run["narrow"].over() for run in every.values())
    book.claim(
        "Neither set is always better: the wide one wins on adverbs, the narrow one on nouns.",
        "figure 2.3",
        condition("the wide set's lead on adverbs", adverbs, above=0),
        condition("its lead on nouns", nouns, below=0),
    )
    every_curve = [series for run in few.values() for series in run.curves.values()]
    gain = mean(series.over(100, 200) - series.full for series in every_curve)
    book.claim(
        "With about 20 words a class, fewer features do better than all.",
        "they tested better, indicating overfitting (section 2.4)",
        condition("the mean of 100 and 200 features minus all", gain, above=0),
    )


def _both_sets(book: Notebook, label: str, samples: Samples | None = None) -> Measured:
    curves = {}
    for width, dataset in SETS.items():
        task = Task((label, REST), dataset, samples=samples)
        run = measure(book, task, {width: selecting("bd", SIZES)})
        curves[width] = run[width]
    return Measured(curves, f"Brain damage. {run.caption}")


def against_l1(book: Notebook) -> None:
    curves = {method: selecting(method, SIZES) for method in ("bd", "l1")}
    runs = {label: measure(book, Task((label, REST)), curves) for label in CLASSES}
    book.section(
        "Figure 2.5: L1 and brain damage",
        *(
            runs[label].chart(f"Figure 2.5{panel}: {label} against rest")
            for panel, label in zip("abcd", CLASSES, strict=True)
        ),
        "The verdicts leave out the sets that brain damage filled up, unless it filled up all.",
    )
    leads = {label: _lead_of_l1(run) for label, run in runs.items()}
    book.claim(
        "L1 beats brain damage on adjectives.",
        "it proved superior (figure 2.5d)",
        condition("its mean lead", leads.pop("adjective"), above=0),
    )
    book.claim(
        "On the other classes, L1 and brain damage are alike.",
        "they proved similar (figure 2.5a to c)",
        about_zero("L1's mean lead", mean(leads.values())),
    )


def _lead_of_l1(run: Measured) -> Quantity:
    sizes = [k for k in SIZES if not run["l1"].at(k).filled_up] or SIZES
    return mean(run["l1"].at(k) - run["bd"].at(k) for k in sizes)
