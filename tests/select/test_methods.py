import numpy as np
import pytest

from fsel.models.data import Data
from fsel.select.base import Request
from fsel.select.registry import SELECTORS, Ranking
from fsel.spec.options.learning import Size
from tests.support.matrices import select


@pytest.mark.parametrize("method", list(SELECTORS))
def test_exactly_k_and_the_informative_ones_first(data, method):
    assert sorted(select(method, data, k=9).columns) == list(range(9))
    for k in (1, 17, 60):
        kept = select(method, data, k=k)
        assert len(set(kept.columns)) == k
        assert (np.diff(kept.scores) <= 0).all()


@pytest.mark.parametrize("method", list(SELECTORS))
def test_a_fold_selects_as_if_the_other_rows_did_not_exist(data, method):
    masks = [np.arange(300) % 3 != fold for fold in range(3)]
    together = SELECTORS[method].load()(
        data, [Request(mask, (Size(k=5), Size(k=20))) for mask in masks], Ranking()
    )
    for mask, (_, kept) in zip(masks, together, strict=True):
        relabelled = Data(data.x, np.where(mask, data.y, 0), 3)
        assert select(method, relabelled, mask, k=20).columns.tolist() == kept.columns.tolist()
