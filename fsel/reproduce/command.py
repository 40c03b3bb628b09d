"""`reproduce`: run the chapters' recipes and write their report."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from fsel.api import Store
from fsel.report import document
from fsel.report.document import Section
from fsel.report.tables import Table
from fsel.reproduce import elision
from fsel.reproduce.chunk import chapter as chunk
from fsel.reproduce.notebook import Notebook
from fsel.reproduce.pos import chapter as pos
from fsel.runtime.blas import one_blas_thread
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options.showing import ReproduceOptions
from fsel.spec.results.showing import Reproduced

# Each with its usual number of seeds.
CHAPTERS = {"pos": (pos.run, 3), "elision": (elision.run, 2), "chunk": (chunk.run, 3)}
THESIS = (
    "Katalin Pajkossy, Studying feature selection methods applied to classification tasks in "
    "natural language processing, MSc thesis, ELTE, 2013."
)


def reproduce(store: Store, options: ReproduceOptions) -> Reproduced:
    document.check_ending(options.out)
    book = Notebook(store)
    for name, (run, repeats) in CHAPTERS.items():
        if options.chapter in (name, "all"):
            book.seeds = range(options.seed, options.seed + (options.repeats or repeats))
            try:
                # The matrix products are small, and further BLAS threads would only spin.
                with _each_note_once(), one_blas_thread():
                    run(book)
            except FselError as error:
                book.missing.append(f"fitting data for {name}: {error}")
    overview = Section(
        "Conclusions",
        [
            f"{THESIS} The data differs, so compare the trends and not the levels.",
            "Each difference is in points: the mean of the seeds, with its paired 95% interval. A "
            "claim held if its intervals lie wholly within the limits that it needs, did not hold "
            "if one lies wholly outside them, and is otherwise inconclusive. The limits are fsel's "
            "reading of the thesis's words. A plot's bars are those of single scores, so two may "
            "overlap where their difference is clear.",
            *(f"Missing: {text}" for text in book.missing),
            Table("The thesis's conclusions", book.claims),
            Table("Where the data differs", book.data),
        ],
    )
    sections = [overview, *book.sections]
    files = document.write("The thesis, reproduced", sections, options.out, options.formats)
    return Reproduced(claims=book.claims, data=book.data, missing=book.missing, files=files)


@contextmanager
def _each_note_once() -> Iterator[None]:
    """Every seed of every task would repeat the same notes."""
    seen: set[str] = set()

    def is_new(note: logging.LogRecord) -> bool:
        new = note.getMessage() not in seen
        seen.add(note.getMessage())
        return new

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)
