"""Build the chapter's datasets, and run its recipes in the thesis's order."""

from fsel.report.tables import Table
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.pos import binary, datasets, multiclass, penn, regularisation
from fsel.runtime.errors import FselError
from fsel.runtime.progress import progress


def run(book: Notebook) -> None:
    datasets.build_four_classes(book)
    recipes = {
        "tables 2.1 and 2.2": _neighbours,
        "figures 2.1 and 2.2": binary.against_chi_square,
        "figures 2.3 and 2.4": binary.wide_and_narrow,
        "figure 2.5": binary.against_l1,
        "figures 2.6 to 2.8": penn.categories,
        "figures 2.9 and 2.10": multiclass.rules,
        "figures 2.11 and 2.12": regularisation.with_all_words,
        "figures 2.13 and 2.14": regularisation.with_few_words,
    }
    with progress("Chapter 2", len(recipes)) as advance:
        for name, recipe in recipes.items():
            try:
                recipe(book)
            except FselError as error:
                book.missing.append(f"enough data for {name}. {error}")
            advance(1)


def _neighbours(book: Notebook) -> None:
    tables = [
        Table(
            f"Table {number}: some features of {word}",
            book.store.explain_word(word, dataset=datasets.WIDE).neighbours,
        )
        for number, word in (("2.1", "they"), ("2.2", "went"))
    ]
    book.section("Tables 2.1 and 2.2: features of two words", *tables)
