"""Chapter 2: word classes from n-grams."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Any

from fsel.models.registry import UNREGULARISED_C
from fsel.report.plots import Chart, Curve, sweep_chart
from fsel.report.tables import Table
from fsel.reproduce.notebook import CLASSIFIER, Notebook, chart, mean, points
from fsel.runtime.errors import FselError
from fsel.spec.results.runs import Swept
from fsel.spec.results.store import EntryStatus

CLASSES = ("adverb", "verb", "noun", "adjective")
SETS = {"wide": "thesis-pos", "narrow": "thesis-pos-narrow"}
PENN = "thesis-penn"
SIZES = (10, 25, 50, 100, 200, 500)
REGULARISATIONS = ("none", "averaging", "l2", "both")


def run(book: Notebook) -> None:
    store = book.store
    ngrams, labels = _sources(book)
    for width, name in SETS.items():
        built = store.features_pos(
            name=name,
            ngrams=ngrams.name,
            labels=labels.name,
            narrow=width == "narrow",
            four_classes=True,
        )
    source = ngrams.params
    if source["sample"] or labels.params["sample"]:
        book.missing.append(
            "real n-grams and a word list, so chapter 2 ran on the built-in sample. Get Google Books "
            "or Web 1T (docs/corpora.md), then `fsel ingest ngrams PATH` and `fsel ingest ldv PATH`."
        )
    here = f"{ngrams.name}: {source['total']:,} tokens, cut-off {source['cutoff']}; {built.coverage:.0%} of bands known"
    book.differs("n-grams", "Web 1T: a trillion tokens, cut-off 40, with punctuation", here)
    sizes = ", ".join(f"{n:,} {label}s" for label, n in built.labels.items())
    book.differs(
        "words",
        "3,600 adjectives, 1,000 nouns, 1,000 verbs, 800 adverbs",
        f"{labels.name}: {sizes}",
    )
    for recipe in (
        _neighbours,
        _binary,
        _wide_and_narrow,
        _l1,
        _penn,
        _multiclass,
        _regularised,
        _starved,
    ):
        try:
            recipe(book)
        except FselError as error:
            book.missing.append(f"enough data for {recipe.__doc__} {error}")


def _sources(book: Notebook) -> tuple[EntryStatus, EntryStatus]:
    """The n-grams and the word list: the user's own, or else the built-in sample."""
    if not book.source("bigrams", "ngrams"):
        status = book.store.status()
        taken = any(entry.name == "ngrams" for entry in (*status.sources, *status.datasets))
        book.store.ingest_ngrams(name="demo-ngrams" if taken else "ngrams")
    if not book.source("lexicon", "ldv"):
        book.store.ingest_ldv()
    ngrams, labels = book.source("bigrams", "ngrams"), book.source("lexicon", "ldv")
    assert ngrams and labels
    return ngrams, labels


def _sweep(book: Notebook, dataset: str = SETS["wide"], /, **options: Any) -> Swept:
    usual = partial(book.store.sweep, methods=["bd"], k=SIZES, tolerance=None, metric="accuracy")
    return usual(dataset, **{**CLASSIFIER, **options})


def _rest(label: str) -> Mapping[str, object]:
    """The options that set one class against a sample of the others."""
    return {"classes": [label, "rest"], "balanced": True}


def _neighbours(book: Notebook) -> None:
    """tables 2.1 and 2.2."""
    found = {word: book.store.explain_word(word, dataset=SETS["wide"]) for word in ("they", "went")}
    book.section(
        "Tables 2.1 and 2.2: features of two words",
        *(Table(w, f.neighbours) for w, f in found.items()),
    )


def _binary(book: Notebook) -> None:
    """figures 2.1 and 2.2."""
    tasks: dict[str, Mapping[str, object]]
    tasks = {f"{a} - {b}": {"classes": [a, b]} for a, b in combinations(CLASSES, 2)}
    tasks |= {f"{label} - rest": _rest(label) for label in CLASSES}
    runs = {name: _sweep(book, methods="bd,chi2", **task) for name, task in tasks.items()}
    full = {name: run.full.accuracy for name, run in runs.items()}
    at_200 = {
        name: next(p for p in points(run, "bd") if p.k == 200).accuracy
        for name, run in runs.items()
    }
    shown = {
        "2.1a": "adverb - rest",
        "2.1b": "noun - rest",
        "2.2a": "adverb - noun",
        "2.2b": "adverb - verb",
    }
    book.section(
        "Figures 2.1 and 2.2: brain damage and chi-square",
        *(sweep_chart(runs[name], f"{number}: {name}") for number, name in shown.items()),
        Table(
            "Accuracy", [{"task": n, "all features": full[n], "200 by bd": at_200[n]} for n in runs]
        ),
    )
    pairs, rests = (
        [score for name, score in full.items() if name.endswith("rest") == r] for r in (False, True)
    )
    book.claim(
        "Two classes are easier to part than a class and its complement.",
        "97.8 to 99.2 against 95.3 to 97.8",
        f"{min(pairs):.1f} to {max(pairs):.1f} against {min(rests):.1f} to {max(rests):.1f}",
        fmean(pairs) > fmean(rests),
    )
    loss = fmean(full[name] - at_200[name] for name in runs)
    book.claim(
        "200 of 2,100 features are enough (within half a point).",
        "near the optimum",
        f"they lose {loss:.2f}",
        loss < 0.5,
    )
    lead = fmean(mean(run, "bd", 200) - mean(run, "chi2", 200) for run in runs.values())
    book.claim(
        "Brain damage beats chi-square by a point or more.",
        "by 2 to 3",
        f"by {lead:.2f}, up to 200 features",
        lead >= 1,
    )


def _wide_and_narrow(book: Notebook) -> None:
    """figures 2.3 and 2.4."""
    charts, leads = [], []
    for figure, how in (("2.3", {}), ("2.4", {"sample_size": 20})):
        for label in ("adverb", "noun"):
            runs = {
                width: _sweep(book, name, **_rest(label), **how) for width, name in SETS.items()
            }
            charts.append(
                chart(f"{figure}: {label} - rest" + (", 20 words a class" if how else ""), runs)
            )
            leads.append(mean(runs["wide"]) - mean(runs["narrow"]))
    book.section("Figures 2.3 and 2.4: the wide and the narrow set", *charts)
    here = f"wide leads by {min(leads):+.1f} to {max(leads):+.1f}"
    book.claim(
        "Neither the wide nor the narrow set is always better.",
        "each wins some",
        here,
        min(leads) < 0 < max(leads),
    )


def _l1(book: Notebook) -> None:
    """figure 2.5."""
    runs = {label: _sweep(book, methods="bd,l1", k=SIZES[:-1], **_rest(label)) for label in CLASSES}
    book.section(
        "Figure 2.5: L1 and brain damage",
        *(sweep_chart(r, f"2.5: {c} - rest") for c, r in runs.items()),
    )
    leads = {label: mean(run, "l1") - mean(run, "bd") for label, run in runs.items()}
    here = "L1 leads by " + ", ".join(f"{lead:+.2f} on {label}s" for label, lead in leads.items())
    book.claim(
        "L1 beats brain damage on adjectives.",
        "better there, similar elsewhere",
        here,
        leads["adjective"] > 0,
    )


def _penn(book: Notebook) -> None:
    """figures 2.6 to 2.8."""
    if not (treebank := book.source("tokens", "ptb", "ptb")):
        book.missing.append(
            "the Penn Treebank, for figures 2.6 to 2.8. NLTK's data has a free sample: "
            "`fsel ingest ptb treebank.zip`."
        )
        return
    built = book.store.features_pos(name=PENN, ngrams=_sources(book)[0].name, labels=treebank.name)
    enough = sum(words >= 10 for words in built.labels.values())
    tokens = sum(split["tokens"] for split in treebank.holds.values())
    here = f"{tokens:,} tokens; {enough} tags with 10 words"
    book.differs("Penn Treebank", "7 million tokens; 21 tags with 10 words", here)
    tasks = {"2.6": "NN,NNP", "2.7": "NN,NNS", "2.8": "JJ,rest"}
    runs = {
        n: _sweep(book, PENN, methods="bd,chi2", classes=c, max_per_class=100)
        for n, c in tasks.items()
    }
    charts = (
        sweep_chart(runs[n], f"{n}: {c.replace(',', ' - ')}, 100 words each")
        for n, c in tasks.items()
    )
    book.section("Figures 2.6 to 2.8: Penn categories", *charts)
    proper, plural = (runs[n].full.accuracy for n in ("2.6", "2.7"))
    here = f"{proper:.1f}; singular against plural {plural:.1f}"
    book.claim(
        "Common against proper nouns is a much harder task (under 90).",
        "10 points below the 95 to 98 of other pairs",
        here,
        proper < 90,
    )
    few = max(p.accuracy for p in points(runs["2.8"], "bd") if p.k <= 100)
    full = runs["2.8"].full.accuracy
    book.claim(
        "With few words, 100 features or fewer beat all.",
        "they do",
        f"{few:.1f} against {full:.1f}",
        few > full,
    )


def _multiclass(book: Notebook) -> None:
    """figures 2.9 and 2.10."""
    pairwise = {"rank_scheme": "ovo", "folds": 5}
    rules = {
        rule: _sweep(book, rule=rule, **pairwise) for rule in ("max", "average", "min", "balanced")
    }
    votes = {
        n: _sweep(book, rule="vote", votes=n, k=None, top=(100, 300, 500), **pairwise)
        for n in (2, 3, 4, 5, 6)
    }
    by_top = [
        Curve.of(
            f"in the top {top} of 2 to 6 models",
            [run.curve[n] for run in votes.values()],
            "accuracy",
        )
        for n, top in enumerate((100, 300, 500))
    ]
    balanced = rules.pop("balanced")
    book.section(
        "Figures 2.9 and 2.10: ranking for four classes",
        chart("2.9: balanced against plain", {"balanced": balanced, "maximum": rules["max"]}),
        Chart(
            "2.9: votes",
            "accuracy",
            [Curve.of("balanced", balanced.curve, "accuracy"), *by_top],
            balanced.full.accuracy,
        ),
        chart("2.10: combining pairwise weights", rules),
    )
    gaps = [
        abs(a.accuracy - b.accuracy)
        for a, b in zip(balanced.curve, rules["max"].curve, strict=True)
        if a.k >= 50
    ]
    book.claim(
        "Balancing matters only below 50 features.",
        "stated, with no figure",
        f"up to {max(gaps):.2f} apart from 50 on",
        max(gaps) < 1,
    )
    means = {rule: mean(run, most=200) for rule, run in rules.items()}
    here = ", ".join(f"{rule} {score:.2f}" for rule, score in means.items())
    held = means["min"] > means["max"] > means["average"]
    book.claim(
        "Up to 200 features the minimum rule is best, and the average worst.",
        "stated, with no figure",
        here,
        held,
    )


def _conditions(
    book: Notebook, names: tuple[str, ...], dataset: str, **options: Any
) -> dict[str, Swept]:
    usual = {"k": (25, 100, 200, 500), "folds": 3, "C": UNREGULARISED_C, **_rest("noun")}
    return {name: _sweep(book, dataset, regularisation=name, **usual | options) for name in names}


def _regularised(book: Notebook) -> None:
    """figures 2.11 and 2.12."""
    wide = _conditions(book, REGULARISATIONS, SETS["wide"])
    narrow = _conditions(book, ("none", "l2"), SETS["narrow"])
    book.section(
        "Figures 2.11 and 2.12: regularisation, nouns against the rest",
        chart("2.11: wide", {name: wide[name] for name in ("none", "l2")}),
        chart("2.11: narrow", narrow),
        chart("2.12: parameter averaging", wide),
    )
    none, l2 = (wide[name].full.accuracy for name in ("none", "l2"))
    book.claim(
        "L2 is no worse than no regularisation.",
        "97.5 against 97.4",
        f"{l2:.1f} against {none:.1f}",
        l2 >= none,
    )
    gains = [mean(wide["averaging"]) - mean(wide["none"]), mean(wide["both"]) - mean(wide["l2"])]
    here = "{:+.2f} without L2, {:+.2f} with it".format(*gains)
    book.claim(
        "With enough data, averaging adds little (under half a point).",
        "very little",
        here,
        max(gains) < 0.5,
    )


def _starved(book: Notebook) -> None:
    """figures 2.13 and 2.14."""
    runs = {
        (figure, width): _conditions(
            book,
            REGULARISATIONS,
            name,
            sample_size=size,
            samples=samples,
            k=(25, 200),
            balanced=False,
        )
        for figure, size, samples in (("2.13", 20, 16), ("2.14", 40, 10))
        for width, name in SETS.items()
    }
    charts = (chart(f"{figure}: {width}", each) for (figure, width), each in runs.items())
    book.section("Figures 2.13 and 2.14: regularisation with 20 and 40 words a class", *charts)
    gain = fmean(mean(each["averaging"]) - mean(each["none"]) for each in runs.values())
    book.claim(
        "With little data, averaging helps small feature sets.",
        "it helps",
        f"{gain:+.2f}",
        gain > 0,
    )
    gain = fmean(
        each["l2"].full.accuracy - each["averaging"].full.accuracy for each in runs.values()
    )
    book.claim(
        "With little data and all features, L2 beats averaging.",
        "it does",
        f"{gain:+.2f}",
        gain > 0,
    )
