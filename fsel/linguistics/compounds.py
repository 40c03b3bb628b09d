"""The head of a compound: *csipkebokor* inflects as *bokor* does."""

from collections.abc import Container

from fsel.linguistics.lowercase import lower

VOWELS = frozenset("aáeéiíoóöőuúüűy")
MAX_STEM = 200  # letters
SURE = 5  # a final part this long is a word and not a suffix, whatever stands before it


def last_part(
    stem: str, heads: Container[str], words: Container[str], sure: int = SURE
) -> str | None:
    """The longest of `heads` that `stem` ends in, after something that could be a word."""
    for cut in range(2, len(stem) - 2):
        first, head = stem[:cut], stem[cut:]
        plausible = cut > 2 and len(head) >= sure and not VOWELS.isdisjoint(first)
        if head in heads and (plausible or first.rstrip("-") in words):
            return head
    return None


def groups(stems: list[str]) -> list[str]:
    """For each stem the innermost head among the stems, or itself. Labels play no part."""
    known = {lower(stem) for stem in stems}
    heads: dict[str, str] = {}
    for stem in sorted(known, key=len):
        heads[stem] = heads.get(last_part(stem, known, known) or "", stem)
    return [heads[lower(stem)] for stem in stems]
