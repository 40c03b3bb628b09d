"""Exported modules and `fsel.load`: the same labels as fsel's, and their times beside scikit-learn's."""

import json
import py_compile
import sys
import timeit

from benchmarks.harness import case, clocked, line, process
from benchmarks.quality.scores import text_store

HEADER = (
    "| Model | Module, kB | Import, ms | Without `.pyc` | One text, ms: module | `fsel.load` "
    "| scikit-learn | All test texts, s: module | `fsel.load` | scikit-learn | Same label |\n"
    "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
)
ENGLISH = "The new graphics card drivers crash Windows whenever I open any large image file"
CHINESE = "酒店的位置很好，房间也很干净，但是早餐太差了，下次不会再来。"
MODELS = (  # the data, any other cut than words, the numbers of features, and a short text
    ("20 Newsgroups", {}, (2000, 10_000), ENGLISH),
    ("Chinese, sentiment", {"chars": "1:2"}, (2000, None), CHINESE),
    ("Chinese, category", {}, (2000,), CHINESE),
)
PEER_STEP = 5  # the peer learns from every fifth text, since only its speed is measured

IMPORT = """
import sys, time
sys.path.insert(0, sys.argv[1])
start = time.perf_counter()
import exported
print(time.perf_counter() - start)
"""
PREDICT = f"""{IMPORT}
import json, timeit
short, texts = json.load(open(sys.argv[2]))
one = min(timeit.repeat(lambda: exported.predict([short]), number=20, repeat=50)) / 20
start = time.perf_counter()
labels = exported.predict(texts)
print(json.dumps([one, time.perf_counter() - start, labels]))
"""


def bare(code, *arguments):
    """Run code where no package can be imported, and no .pyc is written."""
    return process(sys.executable, "-I", "-S", "-B", "-c", code, *arguments).json


def one_text(model, short):
    return min(timeit.repeat(lambda: model.predict([short]), number=20, repeat=50)) / 20


def pipeline(features, by_character, training):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    # Its words know no Chinese, so there it gets the characters that fsel's words are.
    names = [name.removeprefix("chars:") for name in features]
    names = [name.replace(" ", "") or name for name in names] if by_character else names
    cut = {"analyzer": "char"} if by_character else {"token_pattern": r"(?u)\b\w+\b"}
    cells = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, vocabulary=set(names), **cut)
    return make_pipeline(cells, LinearSVC()).fit(training["text"], training["label"].to_list())


def measure(store, folder, title, k, short):
    import fsel

    selection = {"method": "chi2", "k": k} if k else {}
    store.train("text", path := folder / "model", refit_C=10, **selection)
    store.export(path, out=(module := folder / "exported.py"))
    texts = store.sql("select text from documents where split = 'test'")["text"].to_list()
    (given := folder / "texts.json").write_text(json.dumps([short, texts]))

    cold = min(bare(IMPORT, folder) for _ in range(7))
    py_compile.compile(module)
    cached = min(bare(IMPORT, folder) for _ in range(7))
    one, every, labels = bare(PREDICT, folder, given)

    model = fsel.load(path)
    batch, loaded = clocked(lambda: model.predict(texts), 2)
    assert labels == loaded == store.predict(path, texts)["label"].to_list()
    training = store.sql("from documents where split != 'test'").gather_every(PEER_STEP)
    peer = pipeline(model.features, short is CHINESE, training)
    peer_batch, _ = clocked(lambda: peer.predict(texts), 1)
    line(
        f"{title}: {len(model.features):,} features, {len(model.classes)} classes",
        f"{module.stat().st_size / 1000:,.0f}",
        *(f"{1000 * seconds:.0f}" for seconds in (cached, cold)),
        *(f"{1000 * each:.3f}" for each in (one, one_text(model, short), one_text(peer, short))),
        *(f"{seconds:.2f}" for seconds in (every, batch, peer_batch)),
        f"all {len(texts):,}",
    )


@case(HEADER)
def deploying(scratch):
    for title, cut, sizes, short in MODELS:
        store = text_store(scratch / title / "store", title)
        if cut:
            store.features_text(**cut)
        for k in sizes:
            (folder := scratch / title / str(k)).mkdir()
            measure(store, folder, title, k, short)
