import math
import random
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy import stats

from tests.support.stores import rows


def invented(seed, labels, grouped=False):
    """Texts of unequal lengths with bursts, a word for the label `a`, copies and an empty text."""
    rng, documents = random.Random(seed), []
    for n in range(60):
        label = labels[n % len(labels)]
        words = [f"w{int(40 ** rng.random())}" for _ in range(rng.choice([5, 30, 90]))]
        words += [f"burst{n % 7}"] * rng.choice([0, 0, 9]) + ["mark"] * 4 * ("a" in label)
        row = {"label": label, "text": ", ".join(words).title(), "split": "train"}
        documents.append(row | ({"group": f"g{n % 25}"} if grouped else {}))
    return [*documents, documents[0], documents[1] | {"text": "..."}]


def design_effect(counts, sizes):
    if len(counts) < 2 or not counts.sum():
        return None
    shares = sizes / sizes.sum()
    return ((counts - shares * counts.sum()) ** 2).sum() / counts.sum() / (1 - (shares**2).sum())


def exact_test(high, inside):
    """The p-value, whether the label has more than its share, and the least possible chance."""
    n, k, m, a = len(high), high.sum(), inside.sum(), high[inside].sum()
    possible = range(max(0, k + m - n), min(k, m) + 1)
    chances = {x: math.comb(k, x) * math.comb(n - k, m - x) / math.comb(n, m) for x in possible}
    p = sum(chance for x, chance in chances.items() if abs(x * n - k * m) >= abs(a * n - k * m))
    return p, np.sign(a * n - k * m), min(chances.values())


def brute_force(documents):
    texts = defaultdict(Counter)
    for row in documents:
        key = row.get("group") or row["text"], frozenset(row["label"].split(";"))
        texts[key].update(row["text"].lower().replace(",", "").strip(".").split())
    texts = {key: counts for key, counts in texts.items() if counts}
    sizes, found, testable = np.array([each.total() for each in texts.values()]), {}, []
    for word in {word for counts in texts.values() for word in counts}:
        c = np.array([counts[word] for counts in texts.values()])
        for label in {label for _, labels in texts for label in labels}:
            inside = np.array([label in labels for _, labels in texts])
            a, b, x, y = (
                c[inside].sum(),
                c[~inside].sum(),
                sizes[inside].sum(),
                sizes[~inside].sum(),
            )
            table = np.array([[a, b], [x - a, y - b]])
            expected = np.outer(table.sum(1), table.sum(0)) / table.sum()
            g2 = 2 * sum(
                o * math.log(o / e) for o, e in zip(table.flat, expected.flat, strict=True) if o
            )
            effects = [design_effect(c[side], sizes[side]) for side in (inside, ~inside)]
            known = [each for each in effects if each is not None]
            burstiness = max(1, (y * known[0] + x * known[-1]) / (x + y))
            p, direction, least = exact_test(c * (x + y) > (a + b) * sizes, inside)
            agreed = direction * (a * y - b * x) > 0
            ratio = math.log2((a or 0.5) / x / ((b or 0.5) / y))
            found[word, label] = {
                "count": a,
                "other_count": b,
                "g2": g2,
                "log_ratio": min(ratio, 0) if not a else max(ratio, 0) if not b else ratio,
                "per_million": 1e6 * a / x,
                "other_per_million": 1e6 * b / y,
                "texts": (c[inside] > 0).sum(),
                "other_texts": (c[~inside] > 0).sum(),
                "dp": abs(c[inside] / a - sizes[inside] / x).sum() / 2 if a else None,
                "burstiness": burstiness,
                "p": max(p, math.erfc(math.sqrt(max(g2, 0) / burstiness / 2))) if agreed else 1,
            }
            testable += [(word, label)] * (least < 0.01)
    return found, testable


CORPORA = {
    "two": invented(0, ["a", "b"]),
    "grouped": invented(1, ["a", "b", "c", "c"], grouped=True),
    "multi": invented(2, ["a", "a;b", "c;b", "c"]),
}


@pytest.fixture(scope="module")
def corpora_store(tmp_path_factory):
    import fsel

    store = fsel.Store(tmp_path_factory.mktemp("keyness"))
    for name, documents in CORPORA.items():
        held_out = documents[0] | {"text": "unseen w1", "split": "test"}
        frame = pl.DataFrame([*documents, held_out | ({"group": "z"} if name == "grouped" else {})])
        if name == "multi":
            frame = frame.with_columns(pl.col.label.str.split(";"))
        store.ingest_documents(frame, name=name, group="group" if name == "grouped" else None)
    return store


@pytest.mark.parametrize("source", CORPORA)
def test_keyness_equals_a_brute_force_count(corpora_store, source):
    expected, testable = brute_force(CORPORA[source])
    given = corpora_store.rows(f"from keyness where source = '{source}'")
    found = {(row["word"], row["label"]): row for row in given}
    assert found.keys() == expected.keys() and len(given) == len(found)
    for key, row in expected.items():
        p = row.pop("p")
        assert p * (1 - 1e-6) <= found[key]["p"] <= p * 1.06, key
        assert {name: found[key][name] for name in row} == pytest.approx(row, abs=1e-7), key
    corrected = stats.false_discovery_control([found[key]["p"] for key in testable])
    q = dict.fromkeys(found, 1) | dict(zip(testable, corrected, strict=True))
    assert {key: row["q"] for key, row in found.items()} == pytest.approx(q)
    assert found["mark", "a"]["q"] < 0.001


def test_bursts_and_lengths_make_no_keywords(store, tmp_path):
    """Short texts of one class and long ones of another, each with its own taste in words."""
    rng, made = np.random.default_rng(0), []
    for n in range(60):
        tastes = rng.gamma(0.5, size=1000) / np.arange(20, 1020)
        drawn = rng.choice(1000, 300 if n < 20 else 3000, p=tastes / tastes.sum())
        made.append((n < 20, " ".join(map(str, drawn))))
    pl.DataFrame(made, ["label", "text"], orient="row").write_parquet(
        file := tmp_path / "t.parquet"
    )
    query = f"with t as (from '{file}') from keyness_of('t') where label = 'true'"
    found = store.sql(query)
    assert found["q"].min() > 0.05 and (found["p"] <= 0.05).mean() < 0.05
    assert (found["g2"] > 3.84).mean() > 0.1  # which is p <= 0.05 for independent tokens


def keyness_of(store, labels, texts, folder):
    frame = pl.DataFrame({"label": labels, "text": [" ".join(words) for words in texts]})
    frame.write_parquet(file := folder / "texts.parquet")
    return store.sql(f"with t as (from '{file}') from keyness_of('t') order by word, label")


def unrelated(count, length):
    rng = random.Random(0)
    return [[f"w{int(5000 ** rng.random())}" for _ in range(length)] for _ in range(count)]


COPYING = {
    "a retweet": (12, lambda words, n: ["rt", f"user{n}", *words]),
    "a quoted post": (60, lambda words, n: [*words, *(f"reply{n}x{i}" for i in range(20))]),
    "a correction": (300, lambda words, n: [*words[: 9 * n], f"fix{n}", *words[9 * n + 1 :]]),
    "another date": (20, lambda words, n: [*words[:10], str(1990 + n), *words[10:]]),
}


@pytest.mark.parametrize(("length", "copy"), COPYING.values(), ids=COPYING)
def test_near_copies_are_one_text(store, tmp_path, length, copy):
    originals = [[f"own{n}", *words] for n, words in enumerate(unrelated(30, length))]
    texts = [copy(words, n) for words in originals for n in range(1, 13)]
    found = keyness_of(store, ["a"] * 180 + ["b"] * 180, texts, tmp_path)
    own = found.filter(pl.col.word.str.starts_with("own"), pl.col("count") > 0)
    assert own.select("count", "texts").rows() == [(12, 1)] * 30
    assert found["q"].min() > 0.05


def test_a_near_copy_under_another_label_is_another_text(store, tmp_path):
    [words] = unrelated(1, 50)
    texts = [["own", *words, str(n)] for n in range(3)]
    found = keyness_of(store, ["a", "a", "b"], texts, tmp_path).filter(word="own")
    assert found.select("count", "texts", "other_texts").rows() == [(2, 1, 1), (1, 1, 1)]


@pytest.mark.parametrize(("length", "footer"), [(2, 3), (40, 200)], ids=["phrase", "footer"])
def test_what_all_texts_share_makes_no_copies(store, tmp_path, length, footer):
    labels, shared = ["a", "b"] * 30, [f"footer{n}" for n in range(footer)]
    texts = [
        [f"own{n}", *words, f"mark_{labels[n]}", *shared]
        for n, words in enumerate(unrelated(60, length))
    ]
    [row] = keyness_of(store, labels, texts, tmp_path).filter(word="mark_a", label="a").to_dicts()
    assert row["texts"] == 30 and row["q"] < 0.001


def test_any_contrast_and_its_edges(store):
    query = """
        with texts(label, text) as (values (1, 'Ház ház'), (2, 'kert'), (3, '...'), (null, 'no')),
            alone as (from texts where label = 1)
        select word, label, count, log_ratio, q
        from (from keyness_of('texts') union all from keyness_of('alone')) order by all
    """
    assert rows(store, query) == [
        ("ház", "1", 2, 1, 1),
        ("ház", "1", 2, None, 1),
        ("ház", "2", 0, -1, 1),
        ("kert", "1", 0, -2, 1),
        ("kert", "2", 1, 2, 1),
    ]


def test_a_condition_on_the_source_spares_the_others(corpora_store):
    [saved] = corpora_store.rows("from keyness where source = 'two' and q < 0.05", save="keywords")
    assert saved["inputs"] == ["two"]


def test_the_plain_shell_and_the_export(corpora_store, tmp_path):
    query = """
        select (select count(*) from keyness where q < 0.05), (select count(*) from concordance('MARK'))
    """
    [expected] = rows(corpora_store, query)
    assert min(expected) > 0
    shell = [sys.executable, "-m", "duckdb_cli", "-csv", "-noheader", "-init", "views.sql"]
    printed = subprocess.check_output([*shell, "-c", query], cwd=corpora_store.path, text=True)
    assert printed.strip() == "{},{}".format(*expected)
    corpora_store.export(out=tmp_path / "all.duckdb")
    with duckdb.connect(tmp_path / "all.duckdb", read_only=True) as database:
        assert database.execute(query).fetchall() == [expected]


def test_the_recipe(cli, store, write, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "keyness.md").read_text("utf-8")
    for year in range(1970, 1994):
        president, topic = ("Clinton", "children") if year > 1980 else ("Ford", "energy")
        write(f"in/{year}-{president}.txt", f"{topic} in {year}: {topic} for {year + 50}.")
    for language, block in re.findall(r"```(sql|console)\n(.*?)```", page, re.S):
        if language == "sql":
            assert store.rows(block), block
            continue
        for line in block.replace("state-union.tar.xz", str(tmp_path / "in")).splitlines():
            assert cli.json(*shlex.split(line)[2:]), line
