"""Whether `keyness` finds keywords where there are none, and finds those that there are."""

import math
from functools import partial

from benchmarks.harness import case, corpora, line

HEADER = (
    "| Random split | Runs | With any keyword: fsel | Plain G² | Keywords a run: fsel | Plain G² |\n"
    "|---|--:|--:|--:|--:|--:|"
)
POWER_HEADER = (
    "| Contrast | Keywords: fsel | Plain G² | The strongest, by fsel |\n|---|--:|--:|---|"
)
RUNS, FEW_RUNS, PLANTED_RUNS = 100, 30, 20
PLANTED, LEVEL, COPIES = 100, 0.05, 4
DEMOCRATS = ("Truman", "Kennedy", "Johnson", "Carter", "Clinton")


def addresses(scratch):
    import fsel

    store = fsel.Store(scratch / "addresses")
    store.ingest_documents(
        corpora() / "texts" / "state-union.tar.xz",
        encoding="latin-1",
        pattern="{year}-{president}*.txt",
        label="president",
    )
    return store.sql("select year, label, words_of(text) as words from documents order by name")


def reviews(scratch):
    import fsel

    store = fsel.Store(scratch / "reviews")
    store.ingest_documents(corpora() / "movie-reviews" / "reviews.tar.xz")
    return store.sql("select words_of(text) as words from documents order by name")


def comparer():
    """A function from labels and texts to the keywords of fsel, and of G² with Benjamini-Hochberg."""
    import polars as pl
    from scipy import special, stats

    from fsel import sql

    db = sql.connect().execute(sql.script(["words", "keyness_of"]))
    db.execute("set threads = 1")  # a run this small gains little from more

    def keywords(labels, texts):
        db.register("given", pl.DataFrame({"label": labels, "text": list(map(" ".join, texts))}))
        found = db.sql("select word, g2, q from keyness_of('given') order by q, g2 desc").pl()
        plain = stats.false_discovery_control(special.erfc((found["g2"].to_numpy() / 2) ** 0.5))
        return [
            found["word"].filter(q <= LEVEL).unique(maintain_order=True).to_list()
            for q in (found["q"], plain)
        ]

    return keywords


def split(rng, texts, sizes, cut=None):
    """Classes of these sizes, drawn at random. The texts of class `cut` keep an eighth."""
    labels = [label for label, size in enumerate(sizes) for _ in range(size)]
    drawn = [texts[place] for place in rng.permutation(len(texts))[: len(labels)]]
    for place, words in enumerate(drawn):
        if labels[place] == cut:
            # It may wrap around, so that no part of a text is likelier than another to be kept.
            start = rng.integers(len(words))
            drawn[place] = (words + words)[start : start + len(words) // 8]
    return labels, drawn


def repeated(rng, texts, sizes, length=None):
    """A random split, in which each text comes four times. Each copy gets a number in front, and has
    one word in twenty replaced. With `length`, the texts are first cut to so many words."""
    labels, drawn = split(rng, texts, sizes)
    copies = []
    for words in drawn:
        start = rng.integers(max(len(words) - length, 1)) if length else 0
        original = words[start:][:length]
        for _ in range(COPIES):
            copy, donor = [str(rng.integers(10**6)), *original], drawn[rng.integers(len(drawn))]
            for place in rng.integers(len(copy), size=math.ceil(len(original) / 20)):
                copy[place] = donor[rng.integers(len(donor))]
            copies.append(copy)
    return [label for label in labels for _ in range(COPIES)], copies


@case(HEADER)
def false_keywords(scratch):
    import numpy as np

    keywords = comparer()
    spoken, written = (corpus(scratch)["words"].to_list() for corpus in (addresses, reviews))
    speeches, films = partial(split, texts=spoken), partial(split, texts=written)
    for title, draw in {
        "32 addresses against 33": partial(speeches, sizes=(32, 33)),
        "8 against 57": partial(speeches, sizes=(8, 57)),
        "3 against 62": partial(speeches, sizes=(3, 62)),
        "6 against 6": partial(speeches, sizes=(6, 6)),
        "Four classes: 5, 10, 20 and 30": partial(speeches, sizes=(5, 10, 20, 30)),
        "32 cut to an eighth, against 33 whole": partial(speeches, sizes=(32, 33), cut=0),
        "55 cut to an eighth, against 10 whole": partial(speeches, sizes=(55, 10), cut=0),
        "500 film reviews cut so, against 100 whole": partial(films, sizes=(500, 100), cut=0),
        "Near copies: 16 addresses against 16": partial(repeated, texts=spoken, sizes=(16, 16)),
        "Near copies: 100 film reviews against 100": partial(
            repeated, texts=written, sizes=(100, 100)
        ),
        "Near copies: 20 words of 1,000 film reviews against 1,000": partial(
            repeated, texts=written, sizes=(1000, 1000), length=20
        ),
    }.items():
        seeds = range(FEW_RUNS if "film" in title or "copies" in title else RUNS)
        runs = [keywords(*draw(np.random.default_rng(seed))) for seed in seeds]
        found = np.array([list(map(len, run)) for run in runs])
        line(
            title,
            str(len(runs)),
            *map(str, (found > 0).sum(0)),
            *(f"{n:.2f}" for n in found.mean(0)),
        )


def planted(rng, texts, words):
    """Random halves, of which the second loses three in four occurrences of some of `words`."""
    chosen = set(rng.choice(words, PLANTED, replace=False).tolist())
    labels, drawn = split(rng, texts, (32, 33))
    thinned = [
        [word for word in text if not (label and word in chosen and rng.random() < 0.75)]
        for label, text in zip(labels, drawn, strict=True)
    ]
    return chosen, labels, thinned


@case(POWER_HEADER)
def true_keywords(scratch):
    import numpy as np
    import polars as pl

    keywords, speeches = comparer(), addresses(scratch)
    texts = speeches["words"].to_list()
    for title, labels in {
        "After 1980, against before": speeches["year"] > 1980,
        "Clinton's 8, against the other 57": speeches["label"] == "Clinton",
        "Democrats, against Republicans": speeches["label"].is_in(DEMOCRATS),
    }.items():
        ours, plain = keywords(labels, texts)
        line(title, f"{len(ours):,}", f"{len(plain):,}", ", ".join(ours[:6]))
    counts = speeches["words"].explode().value_counts()
    frequent = counts.filter(pl.col("count") >= 100)["words"].sort().to_list()
    tallies = []
    for seed in range(PLANTED_RUNS):
        chosen, labels, thinned = planted(np.random.default_rng(seed), texts, frequent)
        found = map(set, keywords(labels, thinned))
        tallies.append([(len(each & chosen), len(each - chosen)) for each in found])
    cells = (f"{true:.0f} true, {false:.1f} false" for true, false in np.mean(tallies, axis=0))
    line(f"{PLANTED} planted words", *cells, "")
