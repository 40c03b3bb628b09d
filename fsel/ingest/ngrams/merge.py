"""From the files' outputs to a source: one row per n-gram, its total and its cut-off."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from fsel import sql
from fsel.ingest.ngrams.outputs import Filters, Output
from fsel.ingest.sources import Target
from fsel.io.line_counts import LineCounts
from fsel.linguistics.lowercase import lower_sql
from fsel.linguistics.word_classes import NAMES
from fsel.runtime.errors import FselError
from fsel.runtime.progress import log
from fsel.spec.ngrams import FIRST_WORDS, NgramParams, OnlyPos, OrderFacts, TotalFacts
from fsel.spec.results.sources import IngestedNgrams
from fsel.store.manifest import Entry, Manifest, Part, Piece
from fsel.store.schema import NGRAM_TABLES, word_columns
from fsel.store.writes import Write

TOTAL = "total"  # the piece that holds a token total from a file or from --total
LABEL_SHARE = 0.1  # of a word's tagged occurrences; rarer tags are mostly the tagger's errors


def piece(
    write: Write,
    outputs: list[Output],
    filters: Filters,
    files: list[str],
    *,
    whole: bool = True,
    only_pos: OnlyPos | None = None,
    boundaries: dict[str, int] | None = None,
    other_parts: Sequence[Part] = (),
) -> Piece:
    """The piece of one order, with one row for each n-gram."""
    outputs = sorted(outputs, key=lambda output: output.first)
    parts = [output.part for output in outputs if output.part]
    rows, total = sum(output.rows for output in outputs), sum(output.sum for output in outputs)
    smallest = min(output.smallest for output in outputs)
    if total >= 1 << 63 or min(output.sum for output in outputs) < 0:
        raise FselError("The counts add up to more than 2^63, which no corpus has. Check them.")
    if not (_rise_strictly(outputs) or _have_no_repeats(write, outputs, parts)):
        part, distinct, smallest_sum = _summed(write, outputs[0].order, parts, filters.min_count)
        was_filtered = filters.min_count > 1 and any(each.expects_no_repeats for each in outputs)
        if was_filtered and distinct < rows:
            raise FselError(
                "These files have an n-gram in several places, unlike Google's, so --min-count "
                "would judge parts of its count. Leave it out."
            )
        parts, rows, smallest = [part], distinct, smallest_sum or smallest
    cutoffs = {output.cutoff for output in outputs}
    facts = OrderFacts(
        only_pos=only_pos,
        years=list(filters.years),
        lowercase=filters.lowercase,
        min_count=filters.min_count,
        filters=filters.flags(),
        rows=rows,
        sum=total,
        smallest=smallest,
        format_cutoff=cutoffs.pop() if len(cutoffs) == 1 else None,
        whole=whole,
        boundaries=boundaries,
    )
    return Piece(write.id, [*parts, *other_parts], files, facts)


def _rise_strictly(outputs: list[Output]) -> bool:
    settled = all(output.settled for output in outputs)
    return settled and all(one.last < other.first for one, other in pairwise(outputs))


def _have_no_repeats(write: Write, outputs: list[Output], parts: list[Part]) -> bool:
    """Counting hashes is far cheaper than summing text. Two that collide only cost the summing."""
    if not all(output.expects_no_repeats for output in outputs):
        return False
    words = ", ".join(word_columns(outputs[0].order))
    with write.spilling(sql.connect()) as connection:
        query = f"select count(distinct hash({words})) = count(*) from {write.scan(parts)}"
        [(are_distinct,)] = connection.execute(query).fetchall()
    return are_distinct


def _summed(
    write: Write, order: int, parts: list[Part], min_count: int
) -> tuple[Part, int, int | None]:
    """One sorted part, its number of rows, and its smallest count."""
    words = ", ".join(word_columns(order))
    with write.spilling(sql.connect()) as connection:
        query = (
            f"select {words}, sum(count)::bigint as count from {write.scan(parts)} group by all "
            f"having sum(count) >= {min_count} order by {words}"
        )
        part = write.query(NGRAM_TABLES[order], connection, query)
        totals = f"select count(*), min(count) from {write.scan([part])}"
        [(rows, smallest)] = connection.execute(totals).fetchall()
    return part, rows, smallest


def total_piece(write: Write, tokens: int, years: tuple[int, int] | None = None) -> Piece:
    return Piece(
        write.id, [], facts=TotalFacts(tokens=tokens, years=list(years) if years else None)
    )


def first_words(write: Write, parts: list[Part]) -> Part:
    """One list from those of the files."""
    with write.spilling(sql.connect()) as connection:
        query = f"select distinct w1 from {write.scan(parts)} order by w1"
        return write.query(FIRST_WORDS, connection, query)


def tagged_lexicon(write: Write, outputs: list[Output], lowercase: bool) -> Part:
    """Labels for words, from unigrams such as `run_VERB`."""
    names = {tag.upper(): label for tag, label in NAMES.items()} | {".": "punctuation"}
    labels = f"map({sql.literal(list(names))}, {sql.literal(list(names.values()))})"
    word = "regexp_replace(word, '_[^_]+$', '')"
    query = f"""
        select
            {lower_sql(word) if lowercase else word} as word,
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
    orders = _orders(pieces)
    if cutoff is None and old and not (target.replace and "bigrams" in old.pieces.keys() & new):
        cutoff = NgramParams.from_json(old.params).cutoff_given
    whole = _all_known_true(facts.whole for facts in orders.values())
    flags = dict.fromkeys(flag for facts in orders.values() for flag in facts.filters)
    params = NgramParams(
        sample=target.sample,
        total=_total(pieces),
        cutoff=_cutoff(orders, cutoff, whole),
        cutoff_given=cutoff,
        filter="; ".join(flags) or None,
        whole=whole,
    )
    entry = manifest.entries[target.name] = Entry("source", target.kind, pieces, params)
    return entry


def report(
    target: Target, line_counts: LineCounts, pieces: dict[str, Piece], entry: Entry
) -> IngestedNgrams:
    rows = {table: facts.rows for table, facts in _orders(pieces).items()}
    params = NgramParams.from_json(entry.params)
    known = {"total": params.total, "cutoff": params.cutoff}
    return IngestedNgrams.from_json(target.ingested(line_counts) | rows | known)


def check_agreement(name: str, pieces: dict[str, Piece], coming: Filters | None = None) -> None:
    """Refuse to mix counts of different years, or in different letter case."""
    orders = _orders(pieces).values()
    years = {tuple(facts.years) for facts in orders}
    lowercase = {facts.lowercase for facts in orders}
    if TOTAL in pieces and (summed := TotalFacts.from_json(pieces[TOTAL].facts).years):
        years.add(tuple(summed))
    if coming:
        years.add(coming.years)
        lowercase.add(coming.lowercase)
    for flag, settings in (("--years", years), ("--lowercase", lowercase)):
        if len(settings) > 1:
            raise FselError(
                f"The rest of the source {name!r} was ingested with another {flag} setting. Use "
                f"the same one, another --name, or run `fsel remove {name}` first."
            )


def _orders(pieces: dict[str, Piece]) -> dict[str, OrderFacts]:
    """The facts by table, from the unigrams up."""
    tables = (table for table in NGRAM_TABLES.values() if table in pieces)
    return {table: OrderFacts.from_json(pieces[table].facts) for table in tables}


def _all_known_true(answers: Iterable[bool | None]) -> bool | None:
    """False if any is false; else None if any is unknown."""
    found = set(answers)
    if False in found:
        return False
    return None if None in found else True


def _total(pieces: dict[str, Piece]) -> int | None:
    unigrams = _orders(pieces).get("unigrams")
    unigram_sum = unigrams.sum if unigrams else None
    if TOTAL in pieces:
        total = TotalFacts.from_json(pieces[TOTAL].facts).tokens
        if unigram_sum and total < unigram_sum / 2:  # boundary marks can exceed it a little
            log.warning(f"The total, {total:,}, is far below the unigram sum, {unigram_sum:,}.")
        return total
    if unigram_sum:
        log.info(
            f"No token total was given, so N is the unigram sum, {unigram_sum:,}. "
            "For a pruned table, give the corpus's own with --total."
        )
    return unigram_sum


def _cutoff(orders: dict[str, OrderFacts], given: int | None, whole: bool | None) -> int | None:
    if whole is False:
        log.info("After --partial, nothing is inferred from a bigram's absence.")
        return None
    if not orders:
        return given
    facts = orders.get("bigrams") or next(iter(orders.values()))
    cutoff = given or facts.format_cutoff
    if facts.lowercase and cutoff != 1:
        # Any number of spellings may each have fallen below the cut-off.
        log.info("After --lowercase, nothing is inferred from a bigram's absence.")
        return None
    if cutoff is None:
        cutoff = facts.smallest
        log.info(f"No --cutoff was given, so it is the smallest count seen, {cutoff:,}.")
    return max(cutoff, facts.min_count)
