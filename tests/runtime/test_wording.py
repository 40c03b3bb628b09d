import logging

import pytest

from fsel import FselError
from fsel.runtime.wording import with_keywords


@pytest.mark.parametrize(
    ("shell", "python"),
    [
        ("Lower --min-per-class.", "Lower `min_per_class`."),
        ("-C, --refit-C and --lambda", "`C`, `refit_C` and `lambda_`"),
        ("The dataset's size (--k), and a row's", "The dataset's size (`k`), and a row's"),
        ("Run `fsel train x --out m`.", None),
        ("There is no class 'a --k b'.", None),
        ('There is no class "it\'s --k".', None),
        ("data/a--b.txt, line 3: B-C", None),
    ],
)
def test_flags_become_keywords_outside_quotes(shell, python):
    assert with_keywords(shell) == (python or shell)


def test_each_caller_hears_of_the_option_as_they_wrote_it(pos, cli, caplog):
    assert "--max-per-class must be" in cli.error("evaluate", "pos", "--max-per-class", 0)
    with pytest.raises(FselError, match="`max_per_class` must be"):
        pos.evaluate("pos", max_per_class=0)
    cli("evaluate", "pos", "--folds", 2, "--min-leaf", 3)
    assert "model: --min-leaf." in cli.err
    with caplog.at_level(logging.INFO, "fsel"):
        pos.evaluate("pos", folds=2, min_leaf=3)
    assert "model: `min_leaf`." in caplog.messages[-1]
