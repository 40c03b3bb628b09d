"""Invented labelled documents."""

import json

import numpy as np
import polars as pl


def reviews(count=60):
    rng = np.random.default_rng(0)
    words = {"good": ["fine", "great", "film", "the"], "bad": ["dull", "poor", "film", "the"]}
    return [
        {"label": c, "text": " ".join(rng.choice(words[c], 12))}
        for c in ["good", "bad"] * (count // 2)
    ]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


TEXTS = {"good": ["a fine film", "fine acting", "so fine"], "bad": ["a dull film", "dull acting"]}
REVIEWS = pl.DataFrame(
    [(f"{text} no{n}", label) for n in range(6) for label in TEXTS for text in TEXTS[label]],
    ["text", "label"],
    orient="row",
)
