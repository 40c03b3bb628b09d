import numpy as np
import pytest

from fsel.models import file


def test_history_features_do_not_leak_the_true_labels(store, write):
    """In runs of equal labels the true last label would give 90; nothing else tells."""
    rng = np.random.default_rng(0)
    store.ingest_conll(
        write("c", "".join(f"w {rng.choice(['A', 'B'])}\n" * 10 + "\n" for _ in range(200)))
    )
    store.features_tag()
    assert store.evaluate("tag", folds=2)["accuracy"] < 62


@pytest.mark.parametrize("options", [{}, {"beam": 0}, {"model": "hmm"}])
def test_the_tagger_end_to_end(corpus, write, tmp_path, options):
    corpus.features_tag()
    assert corpus.evaluate("tag", **options)["accuracy"] > 97
    corpus.train("tag", tmp_path / "m", **options)
    found = corpus.predict(tmp_path / "m", write("new", "the\nfish\nfish\nfish\n.\n"))
    assert found["label"].to_list() == ["DT", "NN", "VB", "NN", "."]
    model = file.load(tmp_path / "m")
    assert model.about.model == options.get("model", "logistic" if options else "crf")
    reads_history = getattr(model.classifier, "has_history", False)
    assert reads_history == (model.about.model == "logistic")
