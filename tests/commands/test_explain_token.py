from itertools import pairwise, product

import numpy as np
import polars as pl
import pytest

from fsel import FselError
from fsel.commands.predict import load_model
from fsel.features import tagging

# No training sentence is like this, so its tokens, taken alone, make no whole chunks.
TOKENS = [("sees", "VB"), ("the", "DT"), (".", "."), ("big", "JJ")]


@pytest.mark.parametrize(
    ("features", "model"), [({}, "crf"), ({}, "logistic"), ({"history": True}, "maxent")]
)
def test_the_label_that_was_given_is_explained(corpus, write, tmp_path, features, model):
    corpus.features_chunk(**features)
    beam = {} if model == "crf" else {"beam": 0}
    corpus.train("chunk", path := tmp_path / "m", model=model, **beam)
    new = write("new", "cat NN\n\n" + "".join(f"{form} {tag}\n" for form, tag in TOKENS))
    given = corpus.predict(path, new)["label"].drop_nulls()[1:]

    saved = load_model(path)
    tagger, written = saved.classifier, tagging.written_labels(saved)
    tokens = pl.DataFrame(TOKENS, ["form", "tag"], orient="row").with_columns(sentence=0)
    scores, moves = tagger.scores(tagging.cells_of(saved, tokens)), tagger.moves
    totals = {
        labels: tagger.token_scores(scores, np.array(labels)).sum()
        + sum(moves[step] for step in pairwise([-1, *labels, -1]))
        for labels in product(range(len(written)), repeat=len(TOKENS))
    }
    alone = tuple(scores[:, : len(written)].argmax(axis=1))
    assert alone != max(totals, key=totals.get)  # the sentence overrules a token
    for at, label in enumerate(given):
        found = corpus.explain_prediction(path, new, row=at + 2, top=999)
        rival = max((labels for labels in totals if written[labels[at]] != label), key=totals.get)
        assert (found.label, found.runner_up) == (label, written[rival[at]])
        assert found.margin == pytest.approx(max(totals.values()) - totals[rival], abs=1e-4)
        parts = [found.intercept, found.transitions, found.other_tokens, found.rescaling]
        parts += [feature["adds"] for feature in found.features]
        assert sum(parts) == pytest.approx(found.margin, abs=2e-3)
        assert model != "crf" or found.rescaling == 0
        assert [row["label"] for row in found.sentence] == given.to_list()
    with pytest.raises(FselError, match="from 1 to 5"):
        corpus.explain_prediction(path, new, row=6)


def test_a_pruned_model_counts_only_the_features_that_add_something(cli, corpus, write, tmp_path):
    corpus.features_chunk()
    path, new = tmp_path / "m", write("new", "".join(f"{x} {tag}\n" for x, tag in TOKENS))
    assert "with 1 weight after 1 epoch;" in cli(
        "train", "chunk", "--model", "crf", "--weights", 1, "--epochs", 1, "--out", path
    )
    corpus.train("chunk", path, model="crf", weights=40)
    for row in range(1, 5):
        found = corpus.explain_prediction(path, new, row=row, top=999)
        assert all(feature["weight"] for feature in found.features)
        assert not found.features or f"its {len(found.features)} feature" in found.summary
