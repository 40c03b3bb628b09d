"""Part-of-speech features worked out pair by pair, in Python's own fractions."""

from fractions import Fraction

from tests.support.stores import rows


def passed(ratio, thresholds):
    """The bands of a ratio, lowest first. The last is its own; on a ladder, all but one are features."""
    if len(thresholds) == 2:
        low, high = map(Fraction, thresholds)
        return ["unlikely" if ratio < low else "typical" if ratio > high else "neutral"]
    return [f"upto{thresholds[0]}", *(f"over{t}" for t in thresholds if ratio > Fraction(t))]


def banded(unigrams, bigrams, words, total, cutoff, diagnostics, thresholds=("0.2", "5")):
    """`passed` for each word, side and diagnostic word. `diagnostics` is a number or a list."""
    if isinstance(diagnostics, int):
        diagnostics = sorted(unigrams, key=lambda w: (-unigrams[w], w))[:diagnostics]
    found, first_words = {}, {first for first, _ in bigrams}
    above, below = Fraction(thresholds[0]).as_integer_ratio()
    for diagnostic in diagnostics:
        for word in words:
            chance = unigrams[word] * unigrams[diagnostic]
            for side, pair in (("left", (diagnostic, word)), ("right", (word, diagnostic))):
                count = bigrams.get(pair)
                if count is None and (pair[0] not in first_words or chance < 5 * total):
                    continue
                if count is None and (cutoff - 1) * total * below > above * chance:
                    continue  # as the last lines would find, but with far fewer fractions
                bands = passed(Fraction((count or cutoff - 1) * total, chance), thresholds)
                if count or bands[-1].startswith(("unlikely", "upto")):
                    found[word, side, diagnostic] = bands
    return found


def brute_force(*arguments):
    """Every (word, feature), for the arguments of `banded`."""
    return {
        (word, f"{side}:{diagnostic}:{band}")
        for (word, side, diagnostic), bands in banded(*arguments).items()
        for band in bands
        if not band.startswith("upto")
    }


def cells(store, dataset):
    query = f"""
        select instances.name, features.name from cells
        join instances using (dataset, instance) join features using (dataset, feature)
        where dataset = '{dataset}'
    """
    return set(rows(store, query))
