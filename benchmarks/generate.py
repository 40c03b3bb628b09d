"""Invented inputs with the shape of real ones, made once under benchmarks/data."""

from functools import wraps

from benchmarks.harness import DATA


def cached(make):
    @wraps(make)
    def folder(*arguments):
        path = DATA / "-".join(map(str, [make.__name__, *arguments]))
        if not (path / ".done").exists():
            path.mkdir(parents=True, exist_ok=True)
            make(path, *arguments)
            (path / ".done").touch()
        return str(path)

    return folder


def words(count):
    """Distinct words in byte order, and their frequency ranks. Frequent words are shorter."""
    import numpy as np
    import polars as pl

    rng, drawn = np.random.default_rng(0), int(count * 1.3)
    letters = np.frombuffer(b"eeettaaooiinnsshrrdlcumwfgypbvkASTCM", np.uint8)
    chars = letters[rng.integers(0, len(letters), (drawn, 14), np.uint8)]
    lengths = np.clip(np.log10(np.arange(drawn) + 30) * 1.3 + rng.normal(0, 1.5, drawn), 2, 14)
    chars[np.arange(14) >= lengths[:, None]] = 0
    every = pl.Series("word", chars.view("S14").ravel()).cast(pl.String).str.strip_chars_end("\0")
    table = (
        every.unique(maintain_order=True)
        .head(count)
        .to_frame()
        .with_row_index("rank", 1)
        .sort("word")
    )
    return table["word"], table["rank"].to_numpy()


def pairs(ranks, count, files):
    """Per file: rising pairs of places among the words, with counts. Both places are Zipfian."""
    import numpy as np

    rng, place_of = np.random.default_rng(1), np.argsort(ranks)
    share = (ranks + 100.0) ** -0.85
    ends = np.cumsum(share) / share.sum()
    for number in range(files):
        start, end = np.searchsorted(ends, [number / files, (number + 1) / files + 1e-12])
        wanted, mass = count // files, share[start:end] / share[start:end].sum()
        first = np.repeat(
            np.arange(start, min(end, len(ranks))), rng.multinomial(int(wanted * 1.6), mass)
        )
        second = place_of[(len(ranks) ** rng.random(len(first))).astype(np.int64) - 1]
        keys = np.sort(first << 32 | second)
        keys = keys[np.append(True, np.diff(keys) > 0)]
        keys = keys[np.sort(rng.choice(len(keys), wanted, replace=False))]
        yield keys >> 32, keys & 0xFFFFFFFF, (40 / rng.random(wanted) ** 1.2).astype(np.int64)


def write(path, frame):
    from xopen import xopen

    with xopen(path, "wb", compresslevel=2) as stream:
        for some in frame.iter_slices(1_000_000):
            stream.write(
                some.write_csv(separator="\t", include_header=False, quote_style="never").encode()
            )


@cached
def web1t(folder, vocabulary, bigrams, files):
    import polars as pl

    word, ranks = words(vocabulary)
    counts = (6e10 / ranks**1.1).astype(int) + 200
    for order in ("1gms", "2gms"):
        (folder / order).mkdir(exist_ok=True)
    write(folder / "1gms" / "vocab.gz", pl.DataFrame({"word": word, "count": counts}))
    (folder / "1gms" / "total").write_text(f"{counts.sum()}\n")
    for number, (first, second, count) in enumerate(pairs(ranks, bigrams, files)):
        frame = pl.DataFrame(
            {"key": word.gather(first) + " " + word.gather(second), "count": count}
        )
        write(folder / "2gms" / f"2gm-{number:04}.gz", frame)
    labelled = word.filter((ranks > 400) & (ranks % 15 == 0) & (ranks <= 96_400))
    classes = ("noun", "verb", "adjective", "adverb")
    (folder / "labels.tsv").write_text(
        "".join(f"{w}\t{classes[n % 4]}\n" for n, w in enumerate(labelled))
    )


@cached
def books(folder, version, ngrams):
    """Two files of bigrams with 40 years each; as in the real ones, most rows are tagged."""
    import numpy as np
    import polars as pl

    word, ranks = words(200_000)
    rng = np.random.default_rng(2)
    for number, (first, second, _) in enumerate(pairs(ranks, ngrams // 4, 2)):
        tags = pl.Series(["", "_ADJ", "_NOUN", "_VERB"]).gather(np.tile(np.arange(4), len(first)))
        keys = word.gather(np.repeat(first, 4)) + " " + word.gather(np.repeat(second, 4)) + tags
        rows = np.repeat(np.arange(len(keys)), 40)
        matches = (1 / rng.random(len(rows)) ** 0.8).astype(np.int64)
        years = {
            "year": 1900 + 3 * (np.arange(len(rows)) % 40),
            "matches": matches,
            "volumes": matches // 2 + 1,
        }
        frame = pl.DataFrame({"key": keys.gather(rows), **years})
        if version == 3:
            group = pl.concat_str(list(years), separator=",").str.join("\t")
            frame = frame.group_by("key", maintain_order=True).agg(group)
        write(folder / f"2-{number:05}-of-00002.gz", frame)
