"""What `features pos` reports: the dataset's size, its coverage, and the words that it left out."""

lazy from duckdb import DuckDBPyConnection

from fsel.features.pos_counts import Counts
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.results.ingested import DatasetFacts

LOW_COVERAGE = 0.5


def facts(db: DuckDBPyConnection, counts: Counts, labels: str, least: int) -> DatasetFacts:
    """From the tables of `pos_dataset`. A word with a count below `least` was too rare."""
    [(instances, cells, known, columns, contexts)] = db.execute("""
        from (select count(*), sum(len(features)), sum(known) from kept where single),
        (select count(*) from columns),
        (select 2 * count(*) from words where is_diagnostic)
    """).fetchall()
    lost = _lost(db, least, instances)
    if "too rare" in lost:
        log.info(
            f"A word is too rare if it occurs fewer than {least:,} times. --vocabulary and "
            "--min-word-count set that limit."
        )
    if not instances:
        why = "; ".join(f"{words:,} {reason}" for reason, words in lost.items()) or "no tags"
        raise FselError(
            f"No word of {labels!r} is left with {counts.name!r} ({why}). Check both sources."
        )
    coverage = known / (instances * contexts) if contexts else None
    if coverage is not None:
        _explain_coverage(counts, coverage)
    sizes = "select labels[1], count(*) from kept where single group by 1 order by 2 desc, 1"
    return DatasetFacts(
        instances=instances,
        features=columns,
        cells=cells,
        labels=dict(db.execute(sizes).fetchall()),
        coverage=coverage,
        lost=lost,
    )


def _lost(db: DuckDBPyConnection, least: int, instances: int) -> dict[str, int]:
    conditions = {
        "several labels": "not one_label",
        "not one of the four classes": "one_label and not single",
        "not in the corpus": "single and count is null",
        "too rare": f"single and count < {least}",
        "no known band": f"single and count >= {least}",  # less those that became instances
    }
    counted = ", ".join(f"count(*) filter ({each})" for each in conditions.values())
    [found] = db.execute(f"select {counted} from candidates").fetchall()
    lost = dict(zip(conditions, found, strict=True))
    lost["no known band"] -= instances
    return {reason: words for reason, words in lost.items() if words}


def _explain_coverage(counts: Counts, coverage: float) -> None:
    covered, name = f"{coverage:.1%} of the word and context pairs have a band", repr(counts.name)
    if counts.params.whole is False:
        log.info(f"{covered}: {name} is not whole, so an absent bigram gives none.")
    elif coverage < LOW_COVERAGE and counts.params.cutoff == 1:
        log.info(
            f"Only {covered}: the rest never occur in {name}, which is too little text for that to "
            "mean anything. More text gives better features, and so does --affixes."
        )
    elif coverage < LOW_COVERAGE:
        log.info(
            f"Only {covered}: the cut-off of {name} leaves the rest unknown. Counts with a lower "
            "cut-off give better features."
        )
