"""The view `keyness`, against the same statistics from scikit-learn and SciPy."""

from benchmarks.harness import PEERS, case, clocked, corpora, fsel, inside, row

QUERY = "from keyness where q <= 0.05 order by g2 desc"


def our_keywords(store):
    import fsel

    return clocked(lambda: len(fsel.Store(store).sql(QUERY)))


def peer_keywords(file):
    import polars as pl
    import scipy.stats  # noqa: F401
    import sklearn.feature_extraction.text  # noqa: F401

    return clocked(lambda: len(by_scipy(*pl.read_parquet(file).to_dict().values())), 2)


def by_scipy(labels, texts):
    """Its words are fsel's but for numbers, abbreviations and letters outside ASCII."""
    import numpy as np
    from scipy import sparse, special, stats
    from sklearn.feature_extraction.text import CountVectorizer

    x = CountVectorizer(token_pattern=r"\w+(?:'\w+)*", dtype=float).fit_transform(texts)
    y = np.unique(labels.to_numpy(), return_inverse=True)[1]
    classes = sparse.csr_array((np.ones(len(y)), (y, np.arange(len(y)))))
    sizes, rows = x.sum(1).A1, np.repeat(np.arange(len(y)), np.diff(x.indptr))

    def by_class(cells):
        return (classes @ sparse.csr_array((cells, x.indices, x.indptr), x.shape)).toarray()

    def with_rest(inside):
        return inside, inside.sum(0) - inside

    (a, b), (size_a, size_b) = with_rest(by_class(x.data)), with_rest((classes @ sizes)[:, None])
    total, size = a.sum(0), sizes.sum()
    g2 = 2 * sum(
        special.xlogy(seen, seen * size / (in_row * in_class))
        for count, in_class in ((a, size_a), (b, size_b))
        for seen, in_row in ((count, total), (in_class - count, size - total))
    ).clip(0)
    sums = (by_class(x.data**2), by_class(x.data * sizes[rows]), (classes @ sizes**2)[:, None])
    with np.errstate(all="ignore"):
        own, rest = (
            (cc - 2 * cn * c / n + nn * (c / n) ** 2) / (c * (1 - nn / n**2))
            for c, n, cc, cn, nn in zip(
                (a, b), (size_a, size_b), *map(with_rest, sums), strict=True
            )
        )
        own, rest = np.where(a > 0, own, rest), np.where(b > 0, rest, own)
        shares = np.minimum(x.data / a[y[rows], x.indices], sizes[rows] / size_a[y[rows], 0])
    burstiness = np.fmax(1, (size_b * own + size_a * rest) / size)
    high = by_class(1.0 * (x.data * size > total[x.indices] * sizes[rows])).astype(int)
    exact, direction, testable = exact_tests(high, np.bincount(y))
    agreed = direction * (a * size_b - b * size_a) > 0
    p = np.where(agreed, np.maximum(exact, special.erfc(np.sqrt(g2 / burstiness / 2))), 1)
    q = np.ones_like(p)
    q[testable] = stats.false_discovery_control(p[testable])
    log_ratio = np.log2(np.maximum(a, 0.5) * size_b / (np.maximum(b, 0.5) * size_a))
    columns = (a, g2, log_ratio, q, by_class(np.ones(x.nnz)), 1 - by_class(shares))
    kept = np.column_stack([each[q <= 0.05] for each in columns])
    return kept[np.argsort(-kept[:, 1])]


def exact_tests(high, class_sizes):
    """Each distinct table is tested once."""
    import numpy as np
    from scipy.stats import hypergeom

    n = class_sizes.sum()
    keys = (class_sizes[:, None] * (n + 1) + high.sum(0)) * (n + 1) + high
    keys, places = np.unique(keys, return_inverse=True)
    m, k, a = np.unravel_index(keys, (n + 1,) * 3)
    far = abs(a * n - k * m)
    p = hypergeom.cdf((k * m - far) // n, n, k, m) + hypergeom.sf((k * m + far - 1) // n, n, k, m)
    ends = [np.minimum(k, m), np.maximum(k + m - n, 0)]
    testable = hypergeom.logpmf(ends, n, k, m).min(0) < np.log(0.01)
    return p.clip(0, 1)[places], np.sign(a * n - k * m)[places], testable[places]


@case(PEERS)
def keyness(scratch):
    texts = corpora() / "texts"
    speeches = ("--pattern", "{year}-{president}*.txt", "--label", "president")
    for title, arguments in {
        "65 addresses, 11 labels": (texts / "state-union.tar.xz", *speeches),
        "2,000 reviews, 2 labels": (corpora() / "movie-reviews" / "reviews.tar.xz",),
        "20 Newsgroups": (texts / "20news-bydate.tar.xz",),
    }.items():
        store, file = scratch / title, scratch / "texts.parquet"
        fsel(store, "ingest", "documents", *arguments, "--encoding", "latin-1")
        training = "select label, text from documents where split != 'test'"
        fsel(store, "sql", f"copy ({training}) to '{file}'")
        ours, peer = inside(our_keywords, store), inside(peer_keywords, file)
        note = f"{ours.json:,} and {peer.json:,} keywords"
        row(f"`keyness`, {title} (API)", ours, "`CountVectorizer`, SciPy", peer, note)
