import pytest

import fsel
from fsel import FselError
from fsel.store.catalog import Catalog
from fsel.store.plan import parts_read
from tests.support.documents import REVIEWS
from tests.support.stores import changed_bit, part_file, rows

READS = {
    "select 1": "",
    "from sources": "",
    "from runs join selections using (run) order by all": "1.runs 1.selections 2.runs 2.selections",
    "select text from documents": "reviews.documents",
    "from documents where source = 'other'": "",
    "describe bigrams": "",
    "select 'bigrams', 'pos' from lexicon; -- unigrams": "ldv.lexicon",
    "select count(*) from instances": "pos.instances few.instances",
    "select max(instance) from instances where dataset = 'few'": "few.instances",
    "from cells where dataset like 'p%' order by all": "pos.matrix_rows",
    "from features where dataset != 'pos'": "few.features",
    "from features where dataset = (select 'few' from lexicon limit 1)": "ldv.lexicon pos.features few.features",
    "from ratios where dataset = 'few' order by all": "few.ranked_pairs few.ranked_words",
    "from collocates('w1')": "ngrams.unigrams ngrams.bigrams",
    "from query_table('lexi' || 'con')": "ldv.lexicon",
    "with bigrams as (select 1) from bigrams": "",
    "select count(*) from lexicon left join unigrams using (word)": "ldv.lexicon ngrams.unigrams",
    "create table t as from features where dataset = 'few'; from t": "pos.features few.features",
}


@pytest.fixture(scope="module")
def two(world, tmp_path_factory):
    store = fsel.Store(tmp_path_factory.mktemp("two"))
    world.fill(store)
    store.features_pos(name="few", diagnostics=2)
    store.select("few", k=2)
    store.features_pos(name="few", diagnostics=2)
    store.select("few", k=3)
    store.ingest_documents(REVIEWS, name="reviews")
    return store


@pytest.mark.parametrize("query", READS)
def test_the_parts_that_a_query_reads_are_enough_for_its_answer(two, query, monkeypatch):
    catalog = Catalog(two.path)
    manifest = catalog.manifest()
    read = parts_read(catalog, manifest, query)
    found = {
        f"{name}.{part.table}"
        for name, entry in (manifest.entries | manifest.runs).items()
        for part in read.intersection(entry.parts())
    }
    assert found == set(READS[query].split())
    with catalog.connect() as everything:
        expected = everything.sql(query).fetchall()
    monkeypatch.setattr("fsel.store.damage.MANY_BYTES", 0)
    assert rows(two, query) == expected


def test_damage_stops_only_the_queries_that_read_it(two):
    with changed_bit(file := part_file(two, "pos", "features"), 8 * file.stat().st_size - 1):
        assert rows(two, "select count(*) from features where dataset = 'few'") == [(12,)]
        with pytest.raises(FselError, match="fsel remove pos"):
            two.sql("select count(*) from features")
