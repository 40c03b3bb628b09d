"""python-crfsuite as its users run it: features as strings, in a loop over sentences."""

from pathlib import Path


def sentences(file):
    blocks = Path(file).read_text("utf-8").strip().split("\n\n")
    return [[line.split() for line in block.splitlines()] for block in blocks]


def _padded(values):
    return ["<S>", "<S>", *values, "</S>", "</S>"]


def shape(form):
    signs = [
        "x" if c.islower() else "X" if c.isupper() else "0" if c.isdigit() else c for c in form
    ]
    return "".join(s for s, before in zip(signs, ["", *signs], strict=False) if s != before)


def spelling(form):
    marked = f"^{form}$"
    return [
        f"f={form}", f"p2={form[:2]}", f"p3={form[:3]}", f"p4={form[:4]}",
        f"s1={form[-1:]}", f"s2={form[-2:]}", f"s3={form[-3:]}", f"s4={form[-4:]}",
        *{f"3={marked[n : n + 3]}" for n in range(len(form))},
    ]  # fmt: skip


def own_chunk_features(sentence):
    """The 19 templates of CRFsuite's own chunking example."""
    w, t = (_padded([token[n] for token in sentence]) for n in (0, 1))
    return [
        [
            f"w-2={w[i - 2]}", f"w-1={w[i - 1]}", f"w0={w[i]}", f"w1={w[i + 1]}", f"w2={w[i + 2]}",
            f"w-1w0={w[i - 1]} {w[i]}", f"w0w1={w[i]} {w[i + 1]}",
            f"t-2={t[i - 2]}", f"t-1={t[i - 1]}", f"t0={t[i]}", f"t1={t[i + 1]}", f"t2={t[i + 2]}",
            f"t-2t-1={t[i - 2]} {t[i - 1]}", f"t-1t0={t[i - 1]} {t[i]}",
            f"t0t1={t[i]} {t[i + 1]}", f"t1t2={t[i + 1]} {t[i + 2]}",
            f"t-2t0={t[i - 2]} {t[i - 1]} {t[i]}", f"t-1t1={t[i - 1]} {t[i]} {t[i + 1]}",
            f"t0t2={t[i]} {t[i + 1]} {t[i + 2]}",
        ]
        for i in range(2, len(sentence) + 2)
    ]  # fmt: skip


def fsel_chunk_features(sentence):
    """Those of fsel's preset `chunks`."""
    lowered = [(token[0].lower(), token[1]) for token in sentence]
    w, t = (_padded([token[n] for token in lowered]) for n in (0, 1))
    s = _padded([shape(token[0]) for token in sentence])
    return [
        [
            *own, *spelling(sentence[i - 2][0]), f"h-1={s[i - 1]}", f"h0={s[i]}", f"h1={s[i + 1]}",
            f"a={w[i - 1]} {t[i - 1]}", f"b={w[i]} {t[i]}", f"c={w[i + 1]} {t[i + 1]}",
            f"d={t[i - 1]} {t[i + 1]}", f"e={w[i - 1]} {t[i]}", f"g={t[i - 1]} {w[i]}",
            f"i={w[i]} {t[i + 1]}", f"j={t[i]} {w[i + 1]}", f"k={t[i - 1]} {w[i]} {t[i + 1]}",
            f"l={t[i - 1]} {t[i]} {w[i + 1]}", f"m={w[i - 1]} {t[i]} {t[i + 1]}",
        ]
        for i, own in enumerate(own_chunk_features(lowered), 2)
    ]  # fmt: skip


def own_entity_features(sentence):
    """The kinds that sklearn-crfsuite's tutorial uses on this corpus."""
    near = [
        [
            f"w={w.lower()}",
            f"t={t}",
            f"t2={t[:2]}",
            *["upper"] * w.isupper(),
            *["title"] * w.istitle(),
        ]
        for w, t, *_ in sentence
    ]
    near = [["start"], *near, ["end"]]
    return [
        [
            "bias", f"s3={w[-3:]}", f"s2={w[-2:]}", *["digit"] * w.isdigit(), *near[i],
            *("-" + x for x in near[i - 1]), *("+" + x for x in near[i + 1]),
        ]
        for i, (w, *_) in enumerate(sentence, 1)
    ]  # fmt: skip


def fsel_entity_features(sentence):
    """Those of fsel's preset `entities`."""
    forms, t = [token[0] for token in sentence], _padded([token[1] for token in sentence])
    w, s = _padded(map(str.lower, forms)), _padded(map(shape, forms))
    far = _padded(w)
    return [
        [
            f"w-2={w[i - 2]}", f"w-1={w[i - 1]}", f"w0={w[i]}", f"w1={w[i + 1]}", f"w2={w[i + 2]}",
            f"h-2={s[i - 2]}", f"h-1={s[i - 1]}", f"h0={s[i]}", f"h1={s[i + 1]}", f"h2={s[i + 2]}",
            f"t-1={t[i - 1]}", f"t0={t[i]}", f"t1={t[i + 1]}", f"p1={form[:1]}", *spelling(form),
            f"a={w[i - 1]} {w[i]}", f"b={w[i]} {w[i + 1]}", f"c={s[i - 1]} {s[i]}",
            f"d={s[i]} {s[i + 1]}", f"e={s[i - 1]} {s[i]} {s[i + 1]}",
            f"g={w[i - 1]} {s[i]}", f"i={s[i]} {w[i + 1]}", f"j={w[i - 1]} {w[i + 1]}",
            f"k={w[i - 2]} {s[i]}", f"l={w[i - 2]} {w[i - 1]} {s[i]}",
            f"w-4={far[i - 2]}", f"w-3={far[i - 1]}", f"w3={far[i + 5]}", f"w4={far[i + 6]}",
        ]
        for i, form in enumerate(forms, 2)
    ]  # fmt: skip


def fsel_tag_features(sentence):
    """Those of fsel's preset `tags`, with the history."""
    forms, t = [token[0] for token in sentence], _padded([token[1] for token in sentence])
    f, w, s = _padded(forms), _padded(map(str.lower, forms)), _padded(map(shape, forms))
    return [
        [
            f"w-2={w[i - 2]}", f"w-1={w[i - 1]}", f"w0={w[i]}", f"w1={w[i + 1]}", f"w2={w[i + 2]}",
            f"h-1={s[i - 1]}", f"h0={s[i]}", f"h1={s[i + 1]}", *spelling(form),
            f"p1={form[:1]}", f"s5={form[-5:]}", f"a={f[i - 1][-2:]}", f"b={f[i - 1][-3:]}",
            f"c={f[i + 1][-2:]}", f"d={f[i + 1][-3:]}", f"e={w[i - 1]} {w[i]}",
            f"g={w[i]} {w[i + 1]}", f"i={w[i - 1]} {w[i + 1]}",
            f"t={t[i - 1]}", f"tt={t[i - 2]} {t[i - 1]}",
        ]
        for i, form in enumerate(forms, 2)
    ]  # fmt: skip


def _np_labels(sentence):
    """With the last and only tokens marked, which scores better and costs little with one type."""
    marks = [token[-1][0] if token[-1].endswith("NP") else "O" for token in sentence]
    closing = {"B": "S", "I": "E", "O": "O"}
    ends = [
        mark if after == "I" else closing[mark]
        for mark, after in zip(marks, [*marks[1:], "O"], strict=True)
    ]
    return [mark if mark == "O" else f"{mark}-NP" for mark in ends]


def train(file, model, features, only_nps, algorithm, settings):
    import pycrfsuite

    trainer, describe = pycrfsuite.Trainer(algorithm, settings, verbose=False), globals()[features]
    for sentence in sentences(file):
        labels = _np_labels(sentence) if only_nps else [token[-1] for token in sentence]
        trainer.append(describe(sentence), labels)
    trainer.train(model)


def tag(file, model, features, out):
    import pycrfsuite

    tagger, describe = pycrfsuite.Tagger(), globals()[features]
    tagger.open(model)
    with Path(out).open("w", encoding="utf-8") as stream:
        for sentence in sentences(file):
            for token, label in zip(sentence, tagger.tag(describe(sentence)), strict=True):
                stream.write(f"{' '.join(token)} {label}\n")
            stream.write("\n")
