"""Invented sentences with tags and chunks."""

import numpy as np


def invent(sentences, seed):
    """Sentences of NP VERB NP, where `fish` is a noun or a verb."""
    rng, lines = np.random.default_rng(seed), []

    def phrase():
        words = [("the", "DT"), ("big", "JJ")][rng.integers(3) :]
        words.append((rng.choice(["cat", "dog", "fish"]), "NN"))
        return [f"{w} {t} {'I' if n else 'B'}-NP" for n, (w, t) in enumerate(words)]

    for _ in range(sentences):
        lines += [*phrase(), f"{rng.choice(['sees', 'fish'])} VB B-VP", *phrase(), ". . O", ""]
    return "\n".join(lines) + "\n"
