"""Chapter 3: elision in Hungarian nouns."""

from fsel.report.plots import Chart, Curve
from fsel.report.tables import Table
from fsel.reproduce.notebook import CLASSIFIER, Notebook

DATASET = "thesis-elision"
# The thesis's p of 0.3, 0.01, 0.001 and 0.00001, which it read off the chi-square distribution.
CRITICAL = (1.074, 6.635, 10.828, 19.511)
THESIS_COLUMNS = ("thesis: F dev", "thesis: features", "thesis: F held out")
THESIS = {  # table 3.1
    "all": (97.43, 960_000, 97.70),
    "chi2": (97.30, 46_000, 97.41),
    "bd": (97.08, 20_000, 97.41),
    "l1": (97.67, 1_500, 97.70),
}


def run(book: Notebook) -> None:
    if not (stems := book.source("stems", "stems")):
        book.missing.append(
            "labelled stems, for chapter 3. Install Debian's hunspell-hu, or LibreOffice's Hungarian "
            "dictionary, then `fsel ingest stems hu_HU.dic`."
        )
        return
    built = book.store.features_elision(name=DATASET, stems=stems.name, short=True)
    here = f"{built.instances:,} stems, {min(built.labels.values()):,} eliding; {built.features:,} features"
    book.differs(
        "stems", "49,467 stems, 1,075 eliding, hand-corrected; Rung's 1,043,945 features", here
    )
    tuned = book.store.tune(
        DATASET,
        critical=CRITICAL,
        k=[500, 5000, 20_000, 50_000],
        C=[1, 4, 16],
        metric="f1",
        methods=["chi2", "bd", "l1"],
        **CLASSIFIER,
    )
    figures = {
        "chi2": "3.1 and 3.2: chi-square, critical values 1.07 to 19.51 (nominal p 0.3 to 0.00001)",
        "bd": "3.3: brain damage",
        "l1": "3.4: L1, C from 1 to 16",
    }
    found = {row.method: row for row in tuned.methods}
    table = [
        {
            "method": method,
            "size": row.size,
            "F dev": row.development,
            "features": round(row.features),
            "F held out": row.f1,
            "F grouped": row.grouped.f1 if row.grouped else None,
            **dict(zip(THESIS_COLUMNS, THESIS[method], strict=True)),
        }
        for method, row in found.items()
    ]
    curves = {
        method: Curve.of("development folds", (p for p in tuned.curve if p.method == method), "f1")
        for method in figures
    }
    book.section(
        "Figures 3.1 to 3.4 and table 3.1: elision",
        *(Chart(title, "f1", [curves[m]], tuned.full.f1) for m, title in figures.items()),
        Table("Table 3.1", table),
        "Compounds share their heads, so random folds flatter. F grouped holds out whole heads.",
    )
    l1, full = found["l1"], found["all"]
    book.claim(
        "L1 matches the full set (within half a point) with a few thousand features at most.",
        "97.70 with 1,500",
        f"{l1.f1:.2f} with {l1.features:,}, against {full.f1:.2f}",
        l1.f1 >= full.f1 - 0.5 and l1.features <= 3000,
    )
    scores = {method: found[method].development for method in ("l1", "bd", "chi2")}
    here = ", ".join(f"{method} {score:.2f}" for method, score in scores.items())
    book.claim(
        "L1 is the best method on the development data.",
        "97.67, 97.08, 97.30",
        here,
        scores["l1"] == max(scores.values()),
    )
    sizes_kept = [found[method].features for method in ("l1", "bd", "chi2")]
    here = ", ".join(f"{size:,}" for size in sizes_kept)
    book.claim(
        "L1 needs the fewest features, and chi-square the most.",
        "1,500, 20,000, 46,000",
        here,
        sizes_kept == sorted(sizes_kept),
    )
