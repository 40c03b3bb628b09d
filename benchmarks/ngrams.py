"""N-grams, from gzip to part-of-speech features."""

from pathlib import Path

from benchmarks import generate
from benchmarks.harness import PEERS, case, fastest, fsel, row, script

CSV = "delim = '\\t', header = false, quote = '', escape = '', auto_detect = false"
PARQUET = "(format parquet, compression zstd, compression_level 1)"
BIGRAMS = "select split_part(k, ' ', 1) as w1, split_part(k, ' ', 2) as w2, n as count"


def duckdb_runs(*statements):
    import duckdb

    with duckdb.connect() as db:
        db.execute("set preserve_insertion_order = false; set enable_progress_bar = false")
        return [db.execute(statement).fetchall() for statement in statements][-1][0]


def counts(files):
    return f"read_csv('{files}', {CSV}, columns = {{k: 'varchar', n: 'bigint'}})"


def duckdb_features(data, out):
    """The whole job as a DuckDB script: both tables to Parquet, then the banded cells."""
    duckdb_runs(
        f"copy (select k as word, n as count from {counts(f'{data}/1gms/vocab.gz')}) to '{out}/u.parquet' {PARQUET}",
        f"copy ({BIGRAMS} from {counts(f'{data}/2gms/*.gz')}) to '{out}/b.parquet' {PARQUET}",
    )
    return duckdb_cells(data, out)


def duckdb_cells(data, out):
    total = int(Path(data, "1gms", "total").read_text())
    return duckdb_runs(
        f"""create table top as from '{out}/u.parquet' order by count desc, word limit 100000;
        create table d as select word as d, count as nd from top order by count desc, word limit 350;
        create table w as select word as w, count as nw from top semi join
            read_csv('{data}/labels.tsv', {CSV}, columns = {{word: 'varchar', c: 'varchar'}}) using (word);
        create table seen as
            select w, d, 'left' as side, count from '{out}/b.parquet' join d on w1 = d join w on w2 = w
            union all
            select w, d, 'right', count from '{out}/b.parquet' join d on w2 = d join w on w1 = w""",
        f"""copy (
            select * from (
                select w, d, side, case
                    when coalesce(count, 39)::hugeint * {5 * total} < nw::hugeint * nd then 'unlikely'
                    when count::hugeint * {total} > nw::hugeint * nd * 5 then 'typical'
                    when count > 0 then 'neutral' end as band
                from w cross join d cross join unnest(['left', 'right']) s(side)
                left join seen using (w, d, side)
            ) where band is not null
        ) to '{out}/cells.parquet' {PARQUET}""",
    )


def python_features(data):
    import gzip

    data = Path(data)
    total = int((data / "1gms" / "total").read_text())
    with gzip.open(data / "1gms" / "vocab.gz", "rt") as lines:
        unigrams = {word: int(count) for word, count in map(str.split, lines)}
    top = sorted(unigrams, key=lambda word: (-unigrams[word], word))[:100_000]
    diagnostics = set(top[:350])
    words = set((data / "labels.tsv").read_text().split()[::2]) & set(top)
    bigrams = {}
    for file in sorted((data / "2gms").iterdir()):
        with gzip.open(file, "rt") as lines:
            for line in lines:
                a, b, count = line.split()
                if (a in diagnostics and b in words) or (b in diagnostics and a in words):
                    bigrams[a, b] = int(count)
    cells = []
    for word in words:
        for other in diagnostics:
            chance = unigrams[word] * unigrams[other]
            for side, pair in (("left", (other, word)), ("right", (word, other))):
                count = bigrams.get(pair)
                if 5 * (count or 39) * total < chance:
                    cells.append((word, side, other, "unlikely"))
                elif count:
                    cells.append(
                        (word, side, other, "typical" if count * total > 5 * chance else "neutral")
                    )
    return len(cells)


@case(PEERS)
def ngrams_20m(scratch):
    for files in (1, 2):
        data = script(generate.web1t, 1_000_000, 20_000_000, files).json
        store = scratch / f"s{files}"
        ours = fastest(lambda: fsel(store, "ingest", "ngrams", f"{data}/2gms", "--json"))  # noqa: B023
        copy = f"copy ({BIGRAMS} from {counts(f'{data}/2gms/*.gz')}) to '{scratch}/b.parquet' {PARQUET}"
        peer = fastest(lambda: script(duckdb_runs, copy), 2)  # noqa: B023
        assert [ours.json["bigrams"]] == peer.json
        row(
            f"`ingest ngrams`, 20M bigrams in {files} gzip",
            ours,
            "DuckDB `COPY (read_csv)`",
            peer,
            "equal rows",
        )
    fsel(store, "ingest", "ngrams", f"{data}/1gms")
    fsel(store, "ingest", "ldv", f"{data}/labels.tsv")
    ours = fastest(lambda: fsel(store, "features", "pos", "--json"))
    peer = script(python_features, data)
    assert ours.json["cells"] == peer.json
    row("`features pos` on them", ours, "plain Python", peer, f"{peer.json:,} cells each")


@case(PEERS)
def web1t(scratch):
    for vocabulary, bigrams in ((1_358_839, 31_484_340), (13_588_391, 314_843_401)):
        data, store = script(generate.web1t, vocabulary, bigrams, 32).json, scratch / str(bigrams)
        ours = fsel(store, "ingest", "ngrams", data) + fsel(
            store, "ingest", "ldv", f"{data}/labels.tsv"
        )
        ours += fsel(store, "features", "pos", "--json")
        peer = script(duckdb_features, data, scratch)
        assert [ours.json["cells"]] == peer.json
        row(
            f"gzip to POS features, {bigrams / 1e6:.0f}M bigrams",
            ours,
            "DuckDB script",
            peer,
            f"{peer.json[0]:,} cells each",
        )
    word = Path(data, "labels.tsv").read_text().split()[3000]
    lookup = fastest(lambda: fsel(store, "sql", f"from bigrams where w1 = '{word}'", "--json"))
    timed = fsel(
        store,
        "shell",
        "-c",
        ".timer on",
        "-c",
        f"select sum(count), max(w2) from bigrams where w1 = '{word}'",
    )
    note = (
        f"{len(lookup.json):,} rows; in the shell {timed.output.partition('real')[2].split()[0]} s"
    )
    row("`sql`: a first word among 315M", lookup, note=note)


def books_row(title, version, data, scratch):
    untagged = (
        "not regexp_matches(k, '_(NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\\.)_?( |$)')"
    )
    if version == 2:
        columns = "{k: 'varchar', year: 'int', n: 'bigint', volumes: 'bigint'}"
        summed = f"""select k, sum(n)::bigint as n
            from read_csv('{data}/*.gz', {CSV}, columns = {columns}) group by k"""
    else:
        whole = CSV.replace("'\\t'", "'\x01'")
        matches = (
            "list_transform(string_split(line, '\t')[2:], lambda y: split_part(y, ',', 2)::bigint)"
        )
        summed = f"""select split_part(line, '\t', 1) as k, list_sum({matches})::bigint as n
            from read_csv('{data}/*.gz', {whole}, columns = {{line: 'varchar'}})"""
    copy = f"copy ({BIGRAMS} from ({summed}) where {untagged}) to '{scratch}/b.parquet' {PARQUET}"
    store, check = scratch / Path(data).name, "select count(*), sum(count)::bigint from "
    ours = fastest(lambda: fsel(store, "ingest", "ngrams", data), 2)
    peer = fastest(lambda: script(duckdb_runs, copy, f"{check}'{scratch}/b.parquet'"), 2)
    assert list(fsel(store, "sql", check + "bigrams", "--json").json[0].values()) == peer.json
    row(f"`ingest ngrams`, Books v{version}, {title}", ours, "DuckDB", peer, "equal sums")


@case(PEERS)
def books(scratch):
    for version, ngrams in ((2, 1_000_000), (3, 2_000_000)):
        data = script(generate.books, version, ngrams).json
        books_row(f"{40 * ngrams // 10**6}M year counts", version, data, scratch)


@generate.cached
def shuffled_books(folder, bigrams, years, tagged):
    """Two files of version 3, in no order. With `tagged`, each bigram has three tagged repeats."""
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(3)
    word, ranks = generate.words(500_000)
    [(first, second, _)] = generate.pairs(ranks, bigrams, 1)
    plain = word.gather(first) + " " + word.gather(second)
    tags = ["", "_ADJ", "_NOUN", "_VERB"] if tagged else [""]
    keys = pl.concat([plain + tag for tag in tags]).shuffle(seed=0)
    histories = pl.Series(
        "\t".join(f"{1900 + 3 * year},{n},{n // 2 + 1}" for year, n in enumerate(matches))
        for matches in (1 / rng.random((20_000, years)) ** 0.8).astype(int).tolist()
    )
    frame = pl.DataFrame(
        {"key": keys, "years": histories.gather(rng.integers(0, len(histories), len(keys)))}
    )
    for number in range(2):
        generate.write(folder / f"2-{number:05}-of-00002.gz", frame.gather_every(2, number))


@case(PEERS)
def books_unsorted(scratch):
    """The peer neither sorts nor looks for repeated keys. Short lines make that count most."""
    data = script(shuffled_books, 250_000, 40, True).json
    books_row("unsorted, 40M year counts", 3, data, scratch)
    data = script(shuffled_books, 6_000_000, 2, False).json
    books_row("unsorted, 6M bigrams of 2 years", 3, data, scratch)
