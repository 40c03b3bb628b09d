import pytest

from fsel import FselError


def test_sources_and_datasets_share_a_namespace(pos, world):
    with pytest.raises(FselError, match="already the name of a source"):
        pos.features_pos(name="ldv")
    with pytest.raises(FselError, match="already the name of a dataset"):
        pos.ingest_ldv(world.word_list, name="pos", replace=True)
