"""The chunker, against CRFsuite with the same features."""

import gzip
from pathlib import Path

from benchmarks.harness import (
    PEERS,
    Timing,
    case,
    clocked,
    corpora,
    fastest,
    fsel,
    inside,
    row,
    script,
)

KEPT = ("--method", "l1", "--k", 20_000)


def sentences(file):
    blocks = Path(file).read_text().strip().split("\n\n")
    return [[line.split() for line in block.splitlines()] for block in blocks]


def attributes(sentence):
    """fsel's default chunk features, as strings."""
    own = []
    for form, tag, _ in sentence:
        marked = f"^{form}$"
        family = [f"p={tag[:2]}*"] * (tag[:2] in ("NN", "VB", "JJ", "RB"))
        own.append(
            [
                f"f={form}",
                f"p={tag}",
                *family,
                *{f"t={marked[n : n + 3]}" for n in range(len(form))},
            ]
        )
    own = [["f=<S>"]] * 5 + own + [["f=</S>"]] * 5
    tags = ["<S>"] * 5 + [tag for _, tag, _ in sentence] + ["</S>"] * 5
    offsets = [(o, str(o)) for o in range(-2, 3)]
    spans = [(a, b) for a in range(-3, 3) for b in range(a + 1, 4)]
    return [
        [name + x for o, name in offsets for x in own[i + o]]
        + [f"{a}:{b}={' '.join(tags[i + a : i + b + 1])}" for a, b in spans]
        for i in range(5, len(sentence) + 5)
    ]


def labels(sentence):
    marks = [chunk[0] if chunk.endswith("NP") else "O" for *_, chunk in sentence]
    closing = {"B": "S", "I": "E", "O": "O"}
    return [
        mark if after == "I" else closing[mark]
        for mark, after in zip(marks, [*marks[1:], "O"], strict=True)
    ]


def crfsuite_train(file, model, algorithm, iterations):
    import pycrfsuite

    trainer = pycrfsuite.Trainer(algorithm, {"max_iterations": iterations}, verbose=False)
    for sentence in sentences(file):
        trainer.append(attributes(sentence), labels(sentence))
    trainer.train(model)


def crfsuite_tag(file, model, out):
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    with Path(out).open("w") as stream:
        for sentence in sentences(file):
            for token, label in zip(sentence, tagger.tag(attributes(sentence)), strict=True):
                stream.write(f"{' '.join(token)} {label}{'-NP' * (label != 'O')}\n")
            stream.write("\n")


def unpacked(scratch):
    for split in ("train", "test"):
        (scratch / split).write_bytes(
            gzip.decompress((corpora() / "conll2000" / f"{split}.txt.gz").read_bytes())
        )
    (scratch / "long").write_bytes(5 * (scratch / "test").read_bytes())


def our_training(store, file, model):
    import fsel

    def work():
        opened = fsel.Store(store)
        opened.ingest_conll(file)
        opened.features_chunk()
        return opened.train("chunk", model, method="l1", k=20_000)["features"]

    return clocked(work, 2)


@case(PEERS)
def chunker(scratch):
    unpacked(scratch)
    store, model, out = scratch / "store", scratch / "model", scratch / "out"

    def f1():
        return fsel(store, "score", out, "--types", "NP", "--json").json["f1"]

    api = inside(our_training, store, scratch / "train", model)
    ours = fsel(store, "ingest", "conll", scratch / "train") + fsel(store, "features", "chunk")
    ours += fsel(store, "train", "chunk", *KEPT, "--out", model)
    tagging = fastest(lambda: fsel(store, "predict", model, scratch / "long"))
    out.write_text(tagging.output)
    reached = f1()
    # The fewest iterations that come within 0.1 of fsel's F, or else the most that were tried.
    for algorithm, steps in (("lbfgs", (50, 100)), ("ap", (5, 10, 20))):
        for iterations in steps:
            peer = script(crfsuite_train, scratch / "train", scratch / "crf", algorithm, iterations)
            script(crfsuite_tag, scratch / "test", scratch / "crf", out)
            if (theirs := f1()) >= reached - 0.1:
                break
        name = f"python-crfsuite, {algorithm} x {iterations}"
        note = f"F {reached:.2f} against {theirs:.2f}"
        row("CoNLL-2000 file to a model of 20,000 features, 3 commands", ours, name, peer, note)
        row("the same (API)", api, name, peer)
    peer = script(crfsuite_tag, scratch / "long", scratch / "crf", out)
    row("`predict`, 237k tokens", tagging, "python-crfsuite", peer)
    fsel(store, "train", "chunk", "--out", scratch / "full")
    row(
        "the same",
        tagging,
        "fsel, all features",
        fastest(lambda: fsel(store, "predict", scratch / "full", scratch / "long")),
    )


@case(PEERS)
def all_chunks(scratch):
    store, model = scratch / "store", scratch / "model"
    fsel(store, "ingest", "conll", corpora() / "conll2000" / "train.txt.gz")
    fsel(store, "features", "chunk", "--types", "all")
    ours = fastest(lambda: fsel(store, "train", "chunk", *KEPT, "--out", model), 2)
    scored = fsel(
        store, "score", corpora() / "conll2000" / "test.txt.gz", "--model", model, "--json"
    )
    row("`train`, all CoNLL-2000 chunks, 20,000 features", ours, note=f"F {scored.json['f1']:.2f}")


def invent_szeged(file, copies):
    """UD Hungarian-Szeged many times over, each time with its content words respelt."""
    import random

    rng, lines = random.Random(0), []
    for split in ("train", "dev", "test"):
        with gzip.open(
            corpora() / "hungarian" / f"hu_szeged-ud-{split}.conllu.gz", "rt", encoding="utf-8"
        ) as stream:
            lines += [line.split("\t") for line in stream if not line.startswith("#")]
    forms = [cells for cells in lines if len(cells) > 3]
    with Path(file).open("w", encoding="utf-8") as out:
        for cells in lines * copies:
            if (
                len(cells) > 3
                and cells[3] in ("NOUN", "VERB", "ADJ", "PROPN")
                and rng.random() < 0.4
            ):
                cells = [cells[0], rng.choice(forms)[1][:3] + cells[1][3:], *cells[2:]]
            if len(cells) > 3 and rng.random() < 0.05:  # so that the copies are not separable
                other = rng.choice(forms)
                cells = [cells[0], *other[1:6], *cells[6:]]
            out.write("\t".join(cells))


@case(PEERS)
def szeged_size(scratch):
    script(invent_szeged, file := scratch / "corpus.conllu", 36)
    store = scratch / "store"
    steps = [fsel(store, "ingest", "szeged", file), fsel(store, "features", "chunk", "--json")]
    steps.append(fsel(store, "train", "chunk", *KEPT, "--out", scratch / "model"))
    note = "{instances:,} tokens, {features:,} features, {cells:,} cells; ".format(**steps[1].json)
    note += " + ".join(f"{step.seconds:.0f}" for step in steps) + " s"
    row("Szeged's size: ingest, features, L1 and training", sum(steps, Timing(0, 0)), note=note)
