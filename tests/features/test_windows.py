from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from fsel.features import templates, windows


def test_windows_equal_brute_force():
    rng = np.random.default_rng(0)
    sentences = [
        [
            (str(rng.choice(["a", "aaaa", "ő=", "b|c"])), str(rng.choice(["X", "Y"])))
            for _ in range(n)
        ]
        for n in (1, 5, 2, 9)
    ]
    table = pl.DataFrame(
        [(s, *token) for s, some in enumerate(sentences) for token in some],
        ["sentence", "form", "tag"],
        orient="row",
    )
    parsed = templates.parse(
        ["form[-2:2]", "trigram[-1:1]", "form[0]|tag[-2]", *templates.patterns(1)]
    )
    rows = windows.rows(table, parsed)
    x, names = rows.matrix(), rows.names
    assert (rows.matrix(slice(3, 9)) != x[3:9]).nnz == 0
    assert names.is_sorted()
    expected = []
    for sentence in sentences:
        padded = [("<S>",) * 2] * 2 + sentence + [("</S>",) * 2] * 2
        for i in range(2, len(sentence) + 2):
            found = {f"form[{o}]={padded[i + o][0]}" for o in range(-2, 3)}
            found.add(f"form[0]|tag[-2]={padded[i][0]} {padded[i - 2][1]}")
            for span in ((-1, 0), (0, 1), (-1, 0, 1)):
                found.add(
                    "|".join(f"pos[{o}]" for o in span)
                    + "="
                    + " ".join(padded[i + o][1] for o in span)
                )
            for o in (o for o in (-1, 0, 1) if 2 <= i + o < len(sentence) + 2):
                marked = f"^{padded[i + o][0]}$"
                found |= {f"trigram[{o}]={marked[n : n + 3]}" for n in range(len(marked) - 2)}
            expected.append(sorted(found))
    assert [names.gather(x.indices[a:b]).to_list() for a, b in pairwise(x.indptr)] == expected
    known = windows.rows(table, parsed, known=names[::3]).matrix()
    assert (known != x[:, ::3]).nnz == 0


@pytest.mark.parametrize("many_tokens", [0, 10**9])
def test_new_text_gets_the_known_features_that_it_has(monkeypatch, many_tokens):
    def text(seed, words):
        forms = np.random.default_rng(seed).zipf(1.3, 3000) % words
        return pl.DataFrame({"sentence": np.arange(3000) // 7, "form": [f"w {n}" for n in forms]})

    too_wide = "|".join(f"form[{offset}]" for offset in range(-4, 5))  # for a key of 64 bits
    parsed = templates.parse(
        ["form[-1]|form[0]", "form[0]|form[1]", "form[1]|suffix1[-1]|form[0]", too_wide]
    )
    new = text(1, 300)
    x, own = windows.build(new, parsed)
    known = pl.concat([windows.build(text(0, 900), parsed)[1], own[::9]]).unique().sort()
    monkeypatch.setattr(windows, "MANY_TOKENS", many_tokens)
    found, _ = windows.build(new, parsed, known=known)
    shared = x[:, own.is_in(known.implode()).to_numpy()]
    assert found.nnz == shared.nnz > 3000
    assert (found[:, known.is_in(own.implode()).to_numpy()] != shared).nnz == 0
