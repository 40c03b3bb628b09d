"""From the files' outputs to a source: one row per n-gram, its total and its cut-off."""

from itertools import pairwise
from typing import Any

from fsel import sql
from fsel.ingest.ngrams.outputs import Filters, Output
from fsel.ingest.sources import Target
from fsel.io.line_counts import LineCounts
from fsel.linguistics.word_classes import NAMES
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.results.sources import IngestedNgrams
from fsel.store.manifest import Entry, Manifest, Part, Piece
from fsel.store.schema import NGRAM_TABLES, word_columns
from fsel.store.writes import Write

TOTAL = "total"  # the piece that holds a token total from a file or from --total
LABEL_SHARE = 0.1  # of a word's tagged occurrences; rarer tags are mostly the tagger's errors


def merged(
    write: Write, outputs: list[Output], filters: Filters
) -> tuple[list[Part], dict[str, Any]]:
    """The parts and facts of one order. Files whose keys strictly rise are used as they are."""
    outputs = sorted(outputs, key=lambda output: output.first)
    parts = [output.part for output in outputs if output.part]
    facts = {
        "rows": sum(output.rows for output in outputs),
        "sum": sum(output.sum for output in outputs),
        "smallest": min(output.smallest for output in outputs),
    }
    if facts["sum"] >= 1 << 63 or min(output.sum for output in outputs) < 0:
        raise FselError("The counts add up to more than 2^63, which no corpus has. Check them.")
    if all(o.settled for o in outputs) and all(a.last < b.first for a, b in pairwise(outputs)):
        return parts, facts
    order = outputs[0].order
    words = ", ".join(word_columns(order))
    with write.spilling(sql.connect()) as connection:
        query = (
            f"select {words}, sum(count)::bigint as count from {write.scan(parts)} group by all "
            f"having sum(count) >= {filters.min_count} order by {words}"
        )
        part = write.query(NGRAM_TABLES[order], connection, query)
        totals = f"select count(*), min(count) from {write.scan([part])}"
        [(facts["rows"], smallest)] = connection.execute(totals).fetchall()
    facts["smallest"] = smallest or facts["smallest"]
    return [part], facts


def tagged_lexicon(write: Write, outputs: list[Output], lowercase: bool) -> Part:
    """Labels for words, from unigrams such as `run_VERB`."""
    names = {tag.upper(): label for tag, label in NAMES.items()} | {".": "punctuation"}
    labels = f"map({sql.literal(list(names))}, {sql.literal(list(names.values()))})"
    word = "regexp_replace(word, '_[^_]+$', '')"
    query = f"""
        select
            {f"lower({word})" if lowercase else word} as word,
            coalesce({labels}[regexp_extract(word, '[^_]+$')], 'other') as label,
            sum(count) as count
        from {write.scan([output.part for output in outputs if output.part])}
        where not suffix(word, '_')
        group by 1, 2
    """
    frequent = f"count >= {LABEL_SHARE} * sum(count) over (partition by word)"
    with write.spilling(sql.connect()) as connection:
        query = f"select word, label from ({query}) qualify {frequent} order by all"
        return write.query("lexicon", connection, query)


def add(manifest: Manifest, target: Target, new: dict[str, Piece], cutoff: int | None) -> Entry:
    """Put the pieces into the source, and work out its total, cut-off and filter anew."""
    old = target.kept(manifest, {key: piece.files for key, piece in new.items()})
    staying = {key: p for key, p in (old.pieces if old else {}).items() if key not in new}
    both = old and "unigrams" in new and "unigrams" in old.pieces
    if old and both and not set(old.pieces["unigrams"].files) <= set(new["unigrams"].files):
        staying.pop(TOTAL, None)  # it counted another corpus
    pieces = staying | new
    check_agreement(target.name, pieces)
    orders = [pieces[table].facts for table in NGRAM_TABLES.values() if table in pieces]
    deciding = pieces.get("bigrams") or next((p for k, p in pieces.items() if k != TOTAL), None)
    if cutoff is None and old and not (target.replace and "bigrams" in old.pieces.keys() & new):
        cutoff = old.params.get("cutoff_given")
    params = {
        "sample": target.sample,
        "total": _total(pieces),
        "cutoff": _cutoff(deciding.facts, cutoff) if deciding else cutoff,
        "cutoff_given": cutoff,
        "filter": "; ".join(dict.fromkeys(f for facts in orders for f in facts["filters"])) or None,
    }
    entry = manifest.entries[target.name] = Entry("source", target.kind, pieces, params)
    return entry


def report(
    target: Target, line_counts: LineCounts, pieces: dict[str, Piece], entry: Entry
) -> IngestedNgrams:
    rows = {key: piece.facts["rows"] for key, piece in pieces.items() if "rows" in piece.facts}
    known = {key: entry.params[key] for key in ("total", "cutoff")}
    return IngestedNgrams(**target.ingested(line_counts), **rows, **known)


def check_agreement(name: str, pieces: dict[str, Piece]) -> None:
    for fact, flag in (("years", "--years"), ("lowercase", "--lowercase")):
        if len({str(p.facts[fact]) for p in pieces.values() if fact in p.facts}) > 1:
            raise FselError(
                f"The rest of the source {name!r} was ingested with another {flag} setting. Use "
                f"the same one, another --name, or run `fsel remove {name}` first."
            )


def _total(pieces: dict[str, Piece]) -> int | None:
    unigram_sum = pieces["unigrams"].facts["sum"] if "unigrams" in pieces else None
    if TOTAL in pieces:
        total = pieces[TOTAL].facts["tokens"]
        if unigram_sum and total < unigram_sum / 2:  # boundary marks can exceed it a little
            log.warning(f"The total, {total:,}, is far below the unigram sum, {unigram_sum:,}.")
        return total
    if unigram_sum:
        log.info(
            f"No token total was given, so N is the unigram sum, {unigram_sum:,}. "
            "For a pruned table, give the corpus's own with --total."
        )
    return unigram_sum


def _cutoff(facts: dict[str, Any], given: int | None) -> int | None:
    cutoff = given or facts["format_cutoff"]
    if facts["lowercase"] and cutoff != 1:
        # Any number of spellings may each have fallen below the cut-off.
        log.info("After --lowercase, nothing is inferred from a bigram's absence.")
        return None
    if cutoff is None:
        cutoff = facts["smallest"]
        log.info(f"No --cutoff was given, so it is the smallest count seen, {cutoff:,}.")
    return max(cutoff, facts["min_count"])
