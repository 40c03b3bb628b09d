"""`features pos`: the words, their labels, and the matrix of their bands.

All of it is SQL, so that this command loads DuckDB and nothing else.
"""

from typing import TYPE_CHECKING

from fsel.features.pos_bands import BAND, COUNT_TABLES, FEATURE_NAME, NAME, Counts, PosRecipe
from fsel.linguistics.lowercase import lower_sql
from fsel.linguistics.word_classes import FOUR_CLASSES
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.options.ngrams import BANDS, PosOptions
from fsel.spec.results.ingested import Built, DatasetFacts
from fsel.sql import literal
from fsel.store.catalog import Catalog, check_name
from fsel.store.publish import commit_dataset
from fsel.store.writes import writing

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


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
    counts = Counts(store, ngrams)
    counts.check_limits(diagnostics, vocabulary)
    inputs = {ngrams: counts.entry, labels: store.entry(labels)}
    treebank = not inputs[labels].parts("lexicon")
    tables = (*COUNT_TABLES, "tokens" if treebank else "lexicon")
    bands = [band for band in BANDS if band not in dropped]

    with writing(store) as write, write.spilling(store.connect(inputs, tables)) as db:
        db.execute(_labels(labels, treebank, four_classes, counts.is_lower))
        least = counts.least_count(db, vocabulary)
        db.execute(_words(counts, diagnostics, least, treebank, four_classes))
        counts.pair_up(db)
        db.execute(_matrix(bands))
        facts = _facts(db, counts, labels, least)
        single = "from word_rows where single order by instance"
        described = "word as name, labels[1] as label, 'train' as split"
        queries = {
            "instances": f"select instance, {described} {single}",
            "matrix_rows": f"select instance, features {single}",
            "features": "select feature, name, diagnostic as attribute from columns order by feature",
            "ranked_words": f"""
                select
                    rank, word, count, {counts.total}::bigint as total,
                    single as is_classified, is_diagnostic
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
            lowercase=counts.is_lower,
            total=counts.total,
            guards_absence=True,
        )
        return commit_dataset(store, write, name, parts, recipe, inputs, facts)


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
            {lower_sql("word") if lowercase else "word"} as word,
            list_sort(list_distinct(list({label}))) as labels
        from ({pairs} where source = {literal(source)})
        where label is not null
        group by 1;
    """


def _words(counts: Counts, diagnostics: int, least: int, treebank: bool, four: bool) -> str:
    wanted = f"labels[1] in {literal(list(FOUR_CLASSES.values()))}" if four else "true"
    return f"""
        create table frequent as
        select word, count, row_number() over (order by count desc, word)::int as rank
        from ({counts.words()})
        where count >= least({least}, (select min(count) from ({counts.words(diagnostics)})));
        create table candidates as
        select word, count, labels, len(labels) = 1 as one_label, one_label and {wanted} as single
        from labelled left join ({counts.words()}) using (word);
        create table words as
        select
            *,
            coalesce(single or (labels is not null and {treebank}), false) as is_classified,
            rank <= {diagnostics} as is_diagnostic
        from frequent left join (from candidates where count >= {least}) using (word, count)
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
                band::{BAND} as band, {FEATURE_NAME} as name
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


def _facts(db: "DuckDBPyConnection", counts: Counts, labels: str, least: int) -> DatasetFacts:
    query = f"""
        from (
            select
                count(*) filter (not one_label),
                count(*) filter (one_label and not single),
                count(*) filter (single and count is null),
                count(*) filter (single and count < {least}),
                count(*) filter (single and count >= {least})
            from candidates
        ),
        (select count(*), sum(len(features)), sum(known) from word_rows where single),
        (select count(*) from columns),
        (select 2 * count(*) from words where is_diagnostic)
    """
    [found] = db.execute(query).fetchall()
    several, other, absent, rare, wanted, instances, cells, known, columns, contexts = found
    reasons = {
        "several labels": several,
        "not one of the four classes": other,
        "not in the corpus": absent,
        "too rare": rare,
        "no known band": wanted - instances,
    }
    lost = {reason: words for reason, words in reasons.items() if words}
    if not instances:
        why = "; ".join(f"{words:,} {reason}" for reason, words in lost.items()) or "no tags"
        raise FselError(
            f"No word of {labels!r} is left with {counts.name!r} ({why}). Check both sources."
        )
    coverage = known / (instances * contexts)
    covered = f"{coverage:.1%} of the word and context pairs have a band"
    if counts.params.whole is False:
        log.info(f"{covered}: {counts.name!r} is not whole, so an absent bigram gives none.")
    elif coverage < 0.5:
        log.info(
            f"Only {covered}: the cut-off of {counts.name!r} leaves the rest unknown. Counts with "
            "a lower cut-off give better features."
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
