"""The CRF on real corpora: whole, pruned, and beside the classifier of the thesis or the lecture."""

from typing import NamedTuple

from benchmarks.harness import case, corpora, line

HEADER = (
    "| Data | CRF | 95% interval | Its weights | With `--weights 20000` "
    "| `logistic`, with `thesis` or `lecture` | Published |\n|---|--:|--:|--:|--:|--:|---|"
)


class Task(NamedTuple):
    reader: str
    files: dict  # by split
    features: dict | None  # options of `features chunk`; None for `features tag`
    selection: dict  # for `logistic`
    published: str = ""


SPLITS = ("train", "dev", "test")
CONLL = {"train": "conll2000/train.txt.gz", "test": "conll2000/test.txt.gz"}
SPANISH = {"train": "ner/esp.train.xz", "test": "ner/esp.testb.xz"}
SZEGED = {split: f"hungarian/hu_szeged-ud-{split}.conllu.gz" for split in SPLITS}
PENN, ALL, L1 = {"train": "penn/treebank.zip"}, {"types": "all"}, {"method": "l1", "C": 1}
TASKS = {
    "CoNLL-2000 NPs, test split": Task("conll", CONLL, {}, {}, "94.38 (Sha and Pereira 2003)"),
    "CoNLL-2000, all chunks, test split": Task(
        "conll", CONLL, ALL, {}, "93.62 with 18,109 weights (Tsuruoka and others 2009)"
    ),
    "CoNLL-2002 Spanish, `esp.testb`": Task(
        "conll", SPANISH, ALL, {}, "81.39 (the shared task's winner)"
    ),
    "CoNLL-2000 tags, test split": Task("conll", CONLL, None, {}),
    "Penn sample, maximal NPs, three folds": Task("ptb", PENN, {}, L1),
    "UD Hungarian-Szeged, derived NPs, test split": Task("szeged", SZEGED, {}, L1),
}


def dataset(store, task, older):
    if task.features is None:
        return store.features_tag(preset="lecture" if older else None).dataset
    return store.features_chunk(preset="thesis" if older else None, **task.features).dataset


@case(HEADER)
def taggers(scratch):
    import fsel

    for number, (title, task) in enumerate(TASKS.items()):
        store = fsel.Store(scratch / str(number))
        for split, file in task.files.items():
            getattr(store, f"ingest_{task.reader}")(corpora() / file, split=split)
        name = dataset(store, task, older=False)
        crf, pruned = (store.evaluate(name, folds=3, weights=n) for n in (None, 20_000))
        name = dataset(store, task, older=True)
        older = store.evaluate(name, folds=3, model="logistic", **task.selection)
        line(
            title,
            f"**{crf[crf.metric]:.2f}**",
            f"{crf.low:.1f} to {crf.high:.1f}",
            f"{crf.n_weights:,.0f}",
            *(f"{run[run.metric]:.2f}" for run in (pruned, older)),
            task.published,
        )
