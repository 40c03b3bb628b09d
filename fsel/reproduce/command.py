"""`reproduce`: run the chapters' recipes and write their report."""

from fsel.api import Store
from fsel.report import document
from fsel.report.document import Section
from fsel.report.tables import Table
from fsel.reproduce import chunk, elision, pos
from fsel.reproduce.notebook import Notebook
from fsel.runtime.errors import FselError
from fsel.spec.options.showing import ReproduceOptions
from fsel.spec.results.showing import Reproduced

CHAPTERS = {"pos": pos.run, "elision": elision.run, "chunk": chunk.run}
THESIS = (
    "Katalin Pajkossy, Studying feature selection methods applied to classification tasks in "
    "natural language processing, MSc thesis, ELTE, 2013."
)


def reproduce(store: Store, options: ReproduceOptions) -> Reproduced:
    document.check_ending(options.out)
    book = Notebook(store)
    for name, run in CHAPTERS.items():
        if options.chapter in (name, "all"):
            try:
                run(book)
            except FselError as error:
                book.missing.append(f"fitting data for {name}: {error}")
    overview = Section(
        "Conclusions",
        [
            f"{THESIS} The data differs, so compare the trends and not the levels. A verdict applies "
            "the stated test to one run; the plots' bands show how close a call it is.",
            *(f"Missing: {text}" for text in book.missing),
            Table("The thesis's conclusions", book.claims),
            Table("Where the data differs", book.data),
        ],
    )
    sections = [overview, *book.sections]
    files = document.write("The thesis, reproduced", sections, options.out, options.formats)
    return Reproduced(claims=book.claims, data=book.data, missing=book.missing, files=files)
