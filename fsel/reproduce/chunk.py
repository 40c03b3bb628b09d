"""Chapter 4: NP chunking."""

from functools import partial

from fsel.report.plots import Chart, Curve, Mark, sweep_chart
from fsel.report.tables import Table
from fsel.reproduce.notebook import CLASSIFIER, Notebook, chart, mean, only, points

DATASET = "thesis-chunk"
THESIS = {"average": 88.46, "min": 88.58, "max": 88.37, "l1": 89.01}  # table 4.1
VALUES_OF_C = (0.125, 0.5, 1, 4)


def run(book: Notebook) -> None:
    store = book.store
    chunked = """
        select source from tokens join sources on name = source group by source, kind
        having count(chunk) = count(*)
        order by list_position(['szeged', 'conll'], kind), count(*) desc, source
    """
    if not (corpus := next((row["source"] for row in store.rows(chunked)), None)):
        book.missing.append(
            "a chunked corpus, for chapter 4. The Szeged Treebank needs a licence; CoNLL-2000 is in "
            "NLTK's data: `fsel ingest conll train.txt`, and test.txt with `--split test`."
        )
        return
    built = store.features_chunk(
        name=DATASET, corpus=corpus, scheme=8 if book.has_rows(corpus, "phrases") else 5
    )
    here = f"{corpus}: {built.instances:,} tokens, {len(built.labels)} labels, {built.features:,} features"
    book.differs(
        "chunks", "Szeged Treebank, maximal NPs: 1.5M tokens, 8 labels, 2.4M features", here
    )
    sweep = partial(store.sweep, DATASET, C=VALUES_OF_C, tolerance=None, folds=3, **CLASSIFIER)
    swept = sweep(methods=["chi2", "l1"], critical=[5, 15, 35, 75])
    l1 = only(swept, "l1")
    plain = sweep(methods=["l1"], lambda_=0)
    chosen, full = l1.curve[VALUES_OF_C.index(1)], swept.full.f1
    by_rule = {
        rule: store.evaluate(
            DATASET, method="bd", k=max(chosen.k, 1), rule=rule, folds=3, **CLASSIFIER
        ).f1
        for rule in ("average", "min", "max")
    }
    accuracy = [Mark(p.features, p.accuracy, p.accuracy, p.accuracy) for p in l1.curve]
    table = [
        {"method": m, "F": f, "thesis": THESIS[m]} for m, f in (by_rule | {"l1": chosen.f1}).items()
    ]
    book.section(
        "Figures 4.1 to 4.3 and table 4.1: NP chunking",
        sweep_chart(only(swept, "chi2"), "4.1: chi-square, critical values 75 to 5"),
        sweep_chart(l1, "4.2: L1, C from 0.125 to 4"),
        Chart(
            "4.3a: token accuracy and chunk F",
            "score",
            [
                Curve("accuracy", accuracy),
                Curve.of("F", l1.curve, "f1"),
            ],
        ),
        chart("4.3b: the transition model", {"lambda tuned": l1, "lambda 0": plain}),
        "Where the curves of 4.3b coincide, tuning chose a lambda of 0.",
        Table(f"Table 4.1: {chosen.k:,} features each (the thesis had 140,000)", table),
    )
    share = chosen.features / built.features
    here = f"{chosen.f1:.2f} with {share:.1%} of them, against {full:.2f}"
    book.claim(
        "95% of the features can go, for under half a point.",
        "stated, with no figure",
        here,
        share <= 0.05 and chosen.f1 > full - 0.5,
    )
    best = max(by_rule.values())
    book.claim(
        "At one size, L1 beats every rule of brain damage.",
        "89.01 against 88.58",
        f"{chosen.f1:.2f} against {best:.2f}",
        chosen.f1 > best,
    )
    nearest = min(points(swept, "chi2"), key=lambda point: abs(point.features - chosen.features))
    here = f"{nearest.f1:.2f} with {nearest.k:,} features, against L1's {chosen.f1:.2f} with {chosen.k:,}"
    book.claim(
        "Chi-square is inferior to L1.",
        "stated, with no figure",
        here,
        nearest.f1 < chosen.f1,
    )
    gain = mean(l1) - mean(plain)
    book.claim(
        "The transition model makes a noticeable difference (0.2 or more).",
        "stated, with no figure",
        f"{gain:+.2f}, where both give well-formed chunks",
        gain >= 0.2,
    )
