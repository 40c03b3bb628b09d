"""Part of speech from context: how each word's bigrams with frequent words compare with chance.

All of it is SQL, so that this command loads DuckDB and nothing else.
"""

from typing import TYPE_CHECKING

from fsel import sql
from fsel.features.task import Labelled, NewInput, TaskCode
from fsel.linguistics.word_classes import FOUR_CLASSES
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options.ngrams import BANDS, PosOptions
from fsel.spec.recipes import Recipe
from fsel.spec.results.ingested import Built, DatasetFacts
from fsel.sql import literal
from fsel.store.catalog import Catalog, check_name
from fsel.store.manifest import Entry
from fsel.store.publish import commit_dataset
from fsel.store.writes import writing

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyConnection

    from fsel.models.file import Model
    from fsel.spec.dataset import Dataset

NAME = "pos"
FEATURE_NAME = "side || ':' || diagnostic || ':' || band"
_BAND = f"enum{BANDS}"
_TABLES = ("unigrams", "bigrams", "lexicon", "tokens")


class PosRecipe(Recipe):
    ngrams: str  # the source
    bands: list[str]
    diagnostics: int
    lowercase: bool
    total: int  # of the source, when the dataset was built


def build(store: Catalog, options: PosOptions) -> Built:
    narrow, drop_band, four_classes = options.narrow, options.drop_band, options.four_classes
    diagnostics, vocabulary = options.diagnostics, options.vocabulary
    dropped = {drop_band, "typical" if narrow else None}
    name = options.name or (
        "pos-narrow" if narrow else f"pos-no-{drop_band}" if drop_band else NAME
    )
    check_name(store.manifest(), name, "dataset")
    ngrams = options.ngrams or _usual(store, "ngrams")
    ngrams = store.source_with(["bigrams"], ngrams, "--ngrams", "fsel ingest ngrams")
    labels = options.labels or _usual(store, "ldv")
    labels = store.source_with(["lexicon", "tokens"], labels, "--labels", "fsel ingest ldv")
    inputs = {source: store.entry(source) for source in (ngrams, labels)}
    check_filter(ngrams, inputs[ngrams], diagnostics, vocabulary)
    for source, entry in inputs.items():
        for table in _TABLES:
            store.files(source, entry, table)  # checks them
    treebank = not inputs[labels].parts("lexicon")
    bands = [band for band in BANDS if band not in dropped]

    with writing(store) as write, write.spilling(store.connect(inputs, _TABLES)) as db:
        db.execute(_labels(labels, treebank, four_classes, _is_lower(inputs[ngrams])))
        db.execute(_words(ngrams, diagnostics, vocabulary, treebank, four_classes))
        _pair_up(db, ngrams, inputs[ngrams])
        db.execute(_matrix(bands))
        facts = _facts(db, ngrams, labels, vocabulary)
        single = "from word_rows where single order by instance"
        total = inputs[ngrams].params["total"]
        described = "word as name, labels[1] as label, 'train' as split"
        queries = {
            "instances": f"select instance, {described} {single}",
            "matrix_rows": f"select instance, features {single}",
            "features": "select feature, name from columns order by feature",
            "ranked_words": f"""
                select rank, word, count, {total}::bigint as total, single as is_classified, is_diagnostic
                from words""",
            "ranked_pairs": "from pairs",
        }
        if treebank:
            queries["ambiguous"] = (
                "select word as name, labels, features from word_rows where not single order by 1"
            )
        parts = [write.query(table, db, query) for table, query in queries.items()]
        recipe = PosRecipe(
            task=NAME,
            ngrams=ngrams,
            bands=bands,
            diagnostics=diagnostics,
            lowercase=_is_lower(inputs[ngrams]),
            total=total,
        )
        return commit_dataset(store, write, name, parts, recipe, inputs, facts)


def featurise(model: "Model[PosRecipe]", new: NewInput) -> "Dataset":
    """The dataset of new words, from the store's n-grams."""
    import polars as pl

    from fsel.features.cells import from_cells
    from fsel.io.items import read_items

    words = read_items(new.inputs, new.encoding, "word")
    beside = {name.partition(":")[2].rpartition(":")[0] for name in model.names}
    cells = ratios_of(new.store, model.recipe, words, sorted(beside))
    # A word with no known band is no evidence for anything; the intercept would decide for it.
    known = pl.int_range(pl.len()).is_in(cells["row"].implode())
    return from_cells(pl.DataFrame({"name": words}).with_columns(known=known), cells, model.recipe)


def read_labelled(model: "Model[PosRecipe]", new: NewInput) -> Labelled:
    """As in the dataset, only the words of one class."""
    from fsel.formats.wordlists import read_lexicon
    from fsel.io.line_counts import LineCounts
    from fsel.io.paths import expand

    lexicon = read_lexicon(expand(new.inputs, new.encoding), LineCounts())
    truth = lexicon.filter(lexicon["word"].is_unique())
    return Labelled(truth["word"], truth)


def ratios_of(
    store: Catalog, recipe: PosRecipe, words: list[str], beside: list[str] | None = None
) -> "pl.DataFrame":
    """The `ratios` of any words, with each one's `row` and `feature`, as `recipe` would have them.

    `beside` are diagnostic words too, in case the n-grams' most frequent ones have changed.
    """
    import polars as pl

    ngrams = store.source_with(["bigrams"], recipe.ngrams, "--store", "fsel ingest ngrams")
    source = store.entry(ngrams)
    check_filter(ngrams, source, recipe.diagnostics, 0)
    if source.params["total"] != recipe.total:
        log.warning("The n-grams in %r have changed since these features were built.", ngrams)
    spelt = [word.lower() for word in words] if recipe.lowercase else words
    asked = pl.DataFrame({"word": spelt}, {"word": pl.String}).with_row_index("row")
    only_pos = source.pieces["bigrams"].facts.get("only_pos")
    top = "from unigrams order by count desc, word limit"
    diagnostics = f"select word {top} {recipe.diagnostics}"
    known = f"({top} {only_pos['limits'][1]})" if only_pos else "unigrams"
    with store.connect({ngrams: source}, _TABLES[:2]) as db:
        db.register("asked", asked)
        db.execute(f"""
            create table words as
            select
                '' as dataset, row_number() over () as rank, word, count,
                {source.params["total"]} as total,
                word in (select word from asked) as is_classified,
                word in ({diagnostics}) or word in {literal(beside or [])}::text[] as is_diagnostic
            from {known}
            where is_classified or is_diagnostic
        """)
        _pair_up(db, ngrams, source)
        db.execute(f"""
            create view ranked_words as from words;
            create view ranked_pairs as select '' as dataset, * from pairs;
            {sql.text("ratios")}
        """)
        named = (
            f"select row, {FEATURE_NAME} as feature, ratios.* from ratios join asked using (word)"
        )
        return db.sql(named).pl()


def _pair_up(db: "DuckDBPyConnection", ngrams: str, source: Entry) -> None:
    """Make the table `pairs` from the table `words`."""
    total, cutoff = (f"{literal(source.params[key])}::bigint" for key in ("total", "cutoff"))
    db.execute(
        f"""{sql.text("banded_pairs")}
        create table pairs as
        select * replace (band::{_BAND} as band)
        from banded_pairs({literal(ngrams)}, 'words', {total}, {cutoff})"""
    )


def check_filter(name: str, source: Entry, diagnostics: int, vocabulary: int) -> None:
    """Refuse to take a bigram for rare when the ingest may have left it out."""
    if "unigrams" not in source.pieces:
        raise FselError(f"The source {name!r} has no unigrams. Add them with `fsel ingest ngrams`.")
    if kept := source.pieces["bigrams"].facts.get("only_pos"):
        most = kept["limits"]
        if kept["unigrams"] != source.pieces["unigrams"].files:
            raise FselError(
                f"The bigrams of {name!r} were filtered by other unigrams. Ingest them again."
            )
        if diagnostics > most[0] or vocabulary > most[1]:
            raise FselError(
                f"{name!r} was ingested with --only-pos for {most[0]} diagnostic words and a "
                f"vocabulary of {most[1]}. Stay within those, or ingest it again with more."
            )


def _usual(store: Catalog, name: str) -> str | None:
    """The source of the default name, unless it is a sample and the user has one of their own."""
    entries = store.manifest().entries
    table = "bigrams" if name == "ngrams" else "lexicon"
    fitting = [
        n for n, entry in entries.items() if entry.parts(table) and not entry.params["sample"]
    ]
    if name in fitting or (name in entries and not fitting):
        return name
    return fitting[0] if len(fitting) == 1 else None


def _is_lower(ngrams: Entry) -> bool:
    return bool(ngrams.params.get("sample") or ngrams.pieces["bigrams"].facts["lowercase"])


def _labels(source: str, treebank: bool, four_classes: bool, lowercase: bool) -> str:
    pairs = "select word, label from lexicon"
    if treebank:  # a token tagged VBG|NN is both
        pairs = "select form as word, unnest(string_split(tag, '|')) as label from tokens"
    starts = " ".join(f"when {literal(tag)} then {literal(to)}" for tag, to in FOUR_CLASSES.items())
    universal = "case label when 'ADJ' then 'JJ' when 'ADV' then 'RB' when 'VERB' then 'VB' "
    universal += "when 'NOUN' then 'NN' when 'PROPN' then 'NN' else label[:2] end"
    label = f"case {universal} {starts} else label end" if four_classes else "label"
    return f"""
        create table labelled as
        select
            {"lower(word)" if lowercase else "word"} as word,
            list_sort(list_distinct(list({label}))) as labels
        from ({pairs} where source = {literal(source)})
        where label is not null
        group by 1;
    """


def _words(ngrams: str, diagnostics: int, vocabulary: int, treebank: bool, four: bool) -> str:
    wanted = f"labels[1] in {literal(list(FOUR_CLASSES.values()))}" if four else "true"
    return f"""
        create table frequent as
        select word, count, row_number() over (order by count desc, word)::int as rank
        from (
            from unigrams where source = {literal(ngrams)}
            order by count desc, word limit {max(diagnostics, vocabulary)}
        );
        create table candidates as
        select word, count, labels, len(labels) = 1 as one_label, one_label and {wanted} as single
        from labelled left join (from frequent where rank <= {vocabulary}) using (word);
        create table words as
        select
            *,
            coalesce(single or (labels is not null and {treebank}), false) as is_classified,
            rank <= {diagnostics} as is_diagnostic
        from frequent left join (from candidates where count > 0) using (word, count)
        where is_classified or is_diagnostic;
    """


def _matrix(bands: list[str]) -> str:
    """Columns are numbered in name order. A word needs a band, even if that one is dropped."""
    return f"""
        create table columns as
        select *, (row_number() over (order by name) - 1)::int as feature
        from (
            select
                rank as diagnostic_rank, word as diagnostic, side = 'left' as is_left,
                band::{_BAND} as band, {FEATURE_NAME} as name
            from words, unnest(['left', 'right']) s(side), unnest({literal(bands)}) b(band)
            where is_diagnostic
        );
        create table word_rows as
        select *, (row_number() over (partition by single order by word) - 1)::int as instance
        from words inner join (
            select
                word_rank as rank,
                count(*) as known,
                coalesce(list_sort(list(feature) filter (feature is not null)), []) as features
            from pairs left join columns using (diagnostic_rank, is_left, band)
            group by word_rank
        ) using (rank);
    """


def _facts(db: "DuckDBPyConnection", ngrams: str, labels: str, vocabulary: int) -> DatasetFacts:
    [(several, other, rare, wanted, instances, cells, known, columns, contexts)] = db.execute("""
        from (
            select
                count(*) filter (not one_label),
                count(*) filter (one_label and not single),
                count(*) filter (single and count is null),
                count(*) filter (single and count > 0)
            from candidates
        ),
        (select count(*), sum(len(features)), sum(known) from word_rows where single),
        (select count(*) from columns),
        (select 2 * count(*) from words where is_diagnostic)
    """).fetchall()
    reasons = {
        "several labels": several,
        "not one of the four classes": other,
        f"not among the top {vocabulary:,} words": rare,
        "no known band": wanted - instances,
    }
    lost = {reason: words for reason, words in reasons.items() if words}
    if not instances:
        why = "; ".join(f"{words:,} {reason}" for reason, words in lost.items()) or "no tags"
        raise FselError(
            f"No word of {labels!r} is left with {ngrams!r} ({why}). Check both sources."
        )
    coverage = known / (instances * contexts)
    if coverage < 0.5:
        log.info(
            f"Only {coverage:.1%} of the word and context pairs have a band: the cut-off of "
            f"{ngrams!r} leaves the rest unknown. Counts with a lower cut-off give better features."
        )
    sizes = "select labels[1], count(*) from word_rows where single group by 1 order by 2 desc, 1"
    return DatasetFacts(
        instances=instances,
        features=columns,
        cells=cells,
        labels=dict(db.execute(sizes).fetchall()),
        coverage=coverage,
        lost=lost,
    )


TASK = TaskCode(PosRecipe, featurise, build, read_labelled)
