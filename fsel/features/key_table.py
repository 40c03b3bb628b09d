"""Finding many integers among few, by a hash table. It is several times faster than a join."""

import numpy as np

from fsel.runtime.jit import inline, kernel

_EMPTY = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing


def places_among(keys: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each key's place among the distinct `known` ones, or their number. None is negative."""
    bits = len(known).bit_length() + 3  # so few slots are taken that most searches end at once
    slots, found = np.full(1 << bits, _EMPTY, np.int64), np.empty(len(keys), np.int32)
    _search(keys, known, bits, slots, np.full(1 << bits, len(known), np.int32), found)
    return found


@kernel
def _search(
    keys: np.ndarray,
    known: np.ndarray,
    bits: int,
    slots: np.ndarray,
    places: np.ndarray,
    found: np.ndarray,
) -> None:
    for n in range(len(known)):
        slot = _slot(known[n], bits, slots)
        slots[slot], places[slot] = known[n], n
    for n in range(len(keys)):
        found[n] = places[_slot(keys[n], bits, slots)]


@inline
def _slot(key: int, bits: int, slots: np.ndarray) -> np.uint64:
    """The slot that holds `key`, or else the empty one where it belongs."""
    slot = (np.uint64(key) * _MIXER) >> np.uint64(64 - bits)
    # One test for "another key is here". Two would branch on whether the key is known.
    while min(np.uint64(slots[slot] ^ key), np.uint64(slots[slot] ^ _EMPTY)):
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return slot
