"""`features pos`: the words, their labels, and the matrix of their features.

All of it is SQL, so that this command loads DuckDB and nothing else.
"""

from fsel.features import pos_columns, pos_report, pos_settings
from fsel.features.pos_bands import NAME, PosRecipe, diagnostics_of, pair_up
from fsel.features.pos_counts import COUNT_TABLES, Counts
from fsel.linguistics.lowercase import lower_sql
from fsel.linguistics.word_classes import FOUR_CLASSES
from fsel.spec.options.ngrams import PosOptions
from fsel.spec.results.ingested import Built
from fsel.sql import literal
from fsel.store.catalog import Catalog, check_name
from fsel.store.publish import commit_dataset
from fsel.store.writes import writing

# The words that have a feature, or would have one if no band were dropped.
_KEPT = """
    create table kept as
    select *, (row_number() over (partition by single order by word) - 1)::int as instance
    from word_rows inner join words using (word)
    where known > 0 or len(features) > 0;
"""


def build(store: Catalog, options: PosOptions) -> Built:
    pos_settings.check(options)
    name = options.name or _default_name(options)
    check_name(store.manifest(), name, "dataset")
    ngrams = options.ngrams or _usual(store, "ngrams")
    ngrams = store.source_with(["bigrams"], ngrams, "--ngrams", "fsel ingest ngrams")
    labels = options.labels or _usual(store, "ldv")
    labels = store.source_with(["lexicon", "tokens"], labels, "--labels", "fsel ingest ldv")
    counts = Counts(store, ngrams)
    inputs = {ngrams: counts.entry, labels: store.entry(labels)}
    treebank = not inputs[labels].parts("lexicon")
    tables = (*COUNT_TABLES, "tokens" if treebank else "lexicon")

    with writing(store) as write, write.spilling(store.connect(inputs, tables)) as db:
        recipe = pos_settings.recipe_for(db, counts, options)
        least = max(counts.least_count(db, options.vocabulary), options.min_word_count)
        db.execute(_labels(labels, treebank, options.four_classes, counts.is_lower))
        db.execute(_words(counts, recipe, least, treebank, options.four_classes))
        pair_up(db, counts, recipe)
        db.execute(pos_columns.matrix(recipe) + _KEPT)
        facts = pos_report.facts(db, counts, labels, least)
        queries = _stored_tables(counts.total, treebank)
        parts = [write.query(table, db, query) for table, query in queries.items()]
        return commit_dataset(store, write, name, parts, recipe, inputs, facts)


def _default_name(options: PosOptions) -> str:
    if options.narrow:
        return "pos-narrow"
    return f"pos-no-{options.drop_band}" if options.drop_band else NAME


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


def _words(counts: Counts, recipe: PosRecipe, least: int, treebank: bool, four: bool) -> str:
    """The labelled words with a count of `least` or more, and the diagnostic words."""
    wanted = f"labels[1] in {literal(list(FOUR_CLASSES.values()))}" if four else "true"
    return f"""
        create table diagnostics as {diagnostics_of(counts, recipe)};
        create table frequent as
        select word, count, row_number() over (order by count desc, word)::int as rank
        from ({counts.words()})
        where count >= least({least}, (select min(count) from diagnostics));
        create table candidates as
        select word, count, labels, len(labels) = 1 as one_label, one_label and {wanted} as single
        from labelled left join ({counts.words()}) using (word);
        create table words as
        select
            *,
            coalesce(single or (labels is not null and {treebank}), false) as is_classified,
            word in (select word from diagnostics) as is_diagnostic
        from frequent left join (from candidates where count >= {least}) using (word, count)
        where is_classified or is_diagnostic;
        create view described as select word, rank from words where is_classified;
    """


def _stored_tables(total: int, treebank: bool) -> dict[str, str]:
    single = "from kept where single order by instance"
    queries = {
        "instances": f"select instance, word as name, labels[1] as label, 'train' as split {single}",
        "matrix_rows": f"select instance, features {single}",
        "features": "from columns order by feature",
        "ranked_words": f"""
            select rank, word, count, {total}::bigint as total, single as is_classified, is_diagnostic
            from words""",
        "ranked_pairs": "from pairs",
    }
    if treebank:
        queries["ambiguous"] = (
            "select word as name, labels, features from kept where not single order by 1"
        )
    return queries
