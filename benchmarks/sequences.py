"""The CRF against python-crfsuite, from a raw file to a saved model and then tagging."""

import gzip
import lzma
from pathlib import Path
from typing import NamedTuple

from benchmarks import crfsuite
from benchmarks.harness import PEERS, Timing, case, corpora, fastest, fsel, row, script

KEPT = ("--weights", 20_000)
TAGGED = 20  # copies of the test file: about a million tokens


class Task(NamedTuple):
    name: str
    files: tuple[str, str]
    types: str
    kind: str  # of CRFsuite's features
    settings: dict  # of its L-BFGS: those of its own example, or of sklearn-crfsuite's tutorial


CONLL_2000 = ("conll2000/train.txt.gz", "conll2000/test.txt.gz")
NPS = Task("CoNLL-2000 NPs", CONLL_2000, "NP", "chunk", {"c2": 1.0, "max_iterations": 100})
CHUNKS = NPS._replace(name="all CoNLL-2000 chunks", types="all")
ENTITIES = Task(
    "Spanish entities",
    ("ner/esp.train.xz", "ner/esp.testb.xz"),
    "all",
    "entity",
    {"c1": 0.1, "c2": 0.1, "max_iterations": 100, "feature.possible_transitions": True},
)


class Race:
    """One task's files, in a scratch folder."""

    def __init__(self, task, scratch):
        self.task, self.store = task, scratch / "store"
        self.train, self.test, self.long, self.model, self.out = (
            scratch / name for name in ("train", "test", "long", "model", "out")
        )
        for packed, file in zip(task.files, (self.train, self.test), strict=True):
            unpack = gzip.decompress if packed.endswith(".gz") else lzma.decompress
            file.write_bytes(unpack((corpora() / packed).read_bytes()).strip() + b"\n\n")
        self.long.write_bytes(TAGGED * self.test.read_bytes())

    def f1(self):
        types = ("--types", "NP") if self.task.types == "NP" else ()
        return fsel(self.store, "score", self.out, *types, "--json").json["f1"]

    def ours(self, *options):
        """The time of the three commands, and the model's F."""

        def commands():
            took = fsel(self.store, "ingest", "conll", self.train, "--replace")
            took += fsel(self.store, "features", "chunk", "--types", self.task.types)
            return took + fsel(self.store, "train", "chunk", *options, "--out", self.model)

        took = fastest(commands, 2)
        self.out.write_text(fsel(self.store, "predict", self.model, self.test).output, "utf-8")
        return took, self.f1()

    def compare(self, ours, whose, algorithm):
        """Train CRFsuite and print the row. Return its features, and a name for it."""
        task, features = self.task, f"{whose}_{self.task.kind}_features"
        settings = task.settings if algorithm == "lbfgs" else {"max_iterations": 10}
        arguments = (features, task.types == "NP", algorithm, settings)
        peer = script(crfsuite.train, self.train, self.model, *arguments)
        script(crfsuite.tag, self.test, self.model, features, self.out)
        name = f"python-crfsuite, {'the same' if whose == 'fsel' else 'its own'} features"
        (took, f1), job = ours, f"{task.name}: file to model, 3 commands"
        row(job, took, f"{name}, {algorithm}", peer, f"F {f1:.2f} against {self.f1():.2f}")
        return features, name


def against_crfsuite(task, scratch):
    """CRFsuite scores best with fsel's features, and is fastest with its own and a perceptron."""
    race = Race(task, scratch)
    pruned, pruned_f1 = race.ours(*KEPT)
    row(
        f"{task.name}: file to model, 3 commands, 20,000 weights", pruned, note=f"F {pruned_f1:.2f}"
    )
    ours = race.ours()
    tagging = fastest(lambda: fsel(race.store, "predict", race.model, race.long), 2)
    for whose, algorithm in (("fsel", "lbfgs"), ("own", "ap")):
        features, name = race.compare(ours, whose, algorithm)
        peer = script(crfsuite.tag, race.long, race.model, features, race.out)
        row(f"{task.name}: `predict`, a million tokens", tagging, name, peer)


@case(PEERS)
def crf_nps(scratch):
    against_crfsuite(NPS, scratch)


@case(PEERS)
def crf_chunks(scratch):
    against_crfsuite(CHUNKS, scratch)


@case(PEERS)
def crf_entities(scratch):
    against_crfsuite(ENTITIES, scratch)


@case(PEERS)
def crf_own_features(scratch):
    """CRFsuite as its examples run it."""
    for task in (NPS, CHUNKS, ENTITIES):
        race = Race(task, scratch)
        race.compare(race.ours(), "own", "lbfgs")


@case(PEERS, only_quick=True)
def all_chunks(scratch):
    took, f1 = Race(CHUNKS, scratch).ours(*KEPT)
    row(f"{CHUNKS.name}: file to model, 3 commands, 20,000 weights", took, note=f"F {f1:.2f}")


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
    row("Szeged's size: file to a model of 20,000 weights", sum(steps, Timing(0, 0)), note=note)
