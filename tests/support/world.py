"""An invented language with its n-gram counts and word list."""

from collections import Counter

import numpy as np


class World:
    """An invented language, in which a word's class shows in the function words before it."""

    classes = ("adjective", "noun", "verb")
    cutoff = 3

    def __init__(self, folder):
        rng = np.random.default_rng(0)
        markers = ["we", "We", "the", "to", "very", '"', "null", "of", "a", "is", "not", "so"]
        habits = {label: rng.dirichlet(np.full(len(markers), 0.3)) for label in self.classes}
        self.labels = {f"w{n}": self.classes[n % 3] for n in range(120)}
        text = []
        for word, label in self.labels.items():
            for marker in rng.choice(markers, rng.integers(10, 150), p=habits[label]):
                text += [str(marker), word, str(rng.choice(markers))]
        self.unigrams = Counter(text)
        pairs = Counter(zip(text, text[1:], strict=False))  # noqa: RUF007
        self.bigrams = {pair: n for pair, n in pairs.items() if n >= self.cutoff}
        self.total = len(text)
        self.files = [folder / "unigrams.tsv", folder / "bigrams.tsv"]
        self.files[0].write_text("".join(f"{w}\t{n}\n" for w, n in self.unigrams.items()))
        self.files[1].write_text("".join(f"{a} {b}\t{n}\n" for (a, b), n in self.bigrams.items()))
        self.word_list = folder / "words.tsv"
        self.word_list.write_text("".join(f"{w}\t{c}\n" for w, c in self.labels.items()))

    def fill(self, store, **options):
        store.ingest_ngrams(self.files, total=self.total, cutoff=self.cutoff)
        store.ingest_ldv(self.word_list)
        return store.features_pos(diagnostics=12, **options)
