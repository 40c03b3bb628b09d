"""Section 2.4 on the Penn Treebank's tags, with 100 words a class."""

from fsel.reproduce.notebook import Notebook
from fsel.reproduce.pos.datasets import PENN, build_penn
from fsel.reproduce.pos.tasks import CLASSES, SIZES, Task, measure
from fsel.reproduce.settings import CHI2, all_features, selecting
from fsel.reproduce.verdicts import condition, mean
from fsel.spec.options.learning import REST

TASKS = {
    "Figure 2.6: common against proper nouns": ("NN", "NNP"),
    "Figure 2.7: singular against plural nouns": ("NN", "NNS"),
    "Figure 2.8: adjectives against rest": ("JJ", REST),
}


def categories(book: Notebook) -> None:
    if not build_penn(book):
        return
    curves = {method: selecting(method, SIZES) for method in ("bd", CHI2)}
    runs = {
        title: measure(book, Task(tags, PENN, max_per_class=100), curves)
        for title, tags in TASKS.items()
    }
    basic = mean(
        measure(book, Task((label, REST)), {"all": [all_features()]})["all"].full
        for label in CLASSES
    )
    book.section(
        "Figures 2.6 to 2.8: Penn categories",
        *(run.chart(title) for title, run in runs.items()),
        "The thesis's text does not name the task of figure 2.8.",
    )
    proper, plural, adjectives = (run["bd"] for run in runs.values())
    book.claim(
        "Common against proper nouns is at least 5 points harder than the four classes.",
        "10 points below their 95 to 98 (figure 2.6)",
        condition("its gap to a class against the rest", basic - proper.full, above=5),
    )
    book.claim(
        "Context tells singular from plural better than common from proper.",
        "it is largely sufficient for the one, and has very little for the other (section 2.4)",
        condition("the difference", plural.full - proper.full, above=0),
    )
    book.claim(
        "With 100 words a class, 5% of the features do better than all.",
        "under 100 features are best (figure 2.8)",
        condition(
            "the mean of 50 and 100 features minus all",
            adjectives.over(50, 100) - adjectives.full,
            above=0,
        ),
    )
