"""Pairs of rows that probably share most of their cells, found without comparing all pairs.

A row's signature has, for each of many hash functions, the least hash of its cells (MinHash). The
share of places in which two signatures agree estimates the share of cells that the rows have in
common. Sorting the rows by a few places brings such rows together, and each sort gives a new chance.
"""

import numpy as np
import scipy.sparse as sp

from fsel.runtime.jit import inline, kernel

HASHES = 64
SORTS = 16
BITS = 6  # of each place of a signature, in the key of a sort
NEIGHBOURS = 2  # the following rows that a row is compared with after a sort
AGREEING = 24  # places; rows that share just enough cells agree in 34, give or take 4


def sketches(
    x: sp.csr_array, rows: np.ndarray, column_ids: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each of `rows`: 64 bits that only an equal row has too; and its signature."""
    factors = np.random.default_rng(0).integers(0, 2**32, HASHES, dtype=np.uint32) | np.uint32(1)
    prints, signatures = np.zeros(len(rows), np.uint64), np.empty((len(rows), HASHES), np.uint8)
    least = np.empty(HASHES, np.uint32)
    _sketch(prints, signatures, least, factors, rows, x.indptr, x.indices, column_ids, values)
    return prints, signatures


def likely_pairs(signatures: np.ndarray) -> np.ndarray:
    """Two rows of numbers: each row's best match among the earlier rows, and among the later."""
    count = len(signatures)
    row_bits = count.bit_length()
    partners, agreeing = np.full((2, count), -1), np.full((2, count), AGREEING - 1, np.uint8)
    keys = np.empty(count, np.int64)
    for start in range(0, HASHES, HASHES // SORTS):
        _fill_keys(keys, signatures, start, row_bits)
        keys.sort()
        _meet_neighbours(partners, agreeing, keys & ((1 << row_bits) - 1), signatures)
    side, row = np.nonzero(partners >= 0)
    other = partners[side, row]
    once = (side == 0) | (partners[0, other] != row)
    return np.sort([row[once], other[once]], axis=0)


@kernel
def _sketch(
    prints: np.ndarray,
    signatures: np.ndarray,
    least: np.ndarray,
    factors: np.ndarray,
    rows: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    column_ids: np.ndarray,
    values: np.ndarray,
) -> None:
    for place in range(len(rows)):
        for h in range(len(least)):
            least[h] = 0xFFFFFFFF
        for cell in range(np.uint64(indptr[rows[place]]), np.uint64(indptr[rows[place] + 1])):
            bits = _mix(np.uint64(column_ids[np.uint32(indices[cell])]))
            if len(values):
                bits = _mix(bits ^ values[cell])
            prints[place] += bits
            low = np.uint32(bits)
            for h in range(len(least)):
                least[h] = min(least[h], np.uint32(low * factors[h]))
        for h in range(len(least)):
            signatures[place, h] = np.uint8(least[h])


@inline
def _mix(bits: np.uint64) -> np.uint64:
    for _ in range(2):
        bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
    return bits ^ (bits >> np.uint64(29))


@kernel
def _fill_keys(keys: np.ndarray, signatures: np.ndarray, start: int, row_bits: int) -> None:
    """As many places from `start` as there is room for, and then the row's number."""
    for row in range(len(keys)):
        key = 0
        for h in range(start, start + (63 - row_bits) // BITS):
            key = (key << BITS) | (signatures[row, h % HASHES] >> (8 - BITS))
        keys[row] = (key << row_bits) | row


@kernel
def _meet_neighbours(
    partners: np.ndarray, agreeing: np.ndarray, order: np.ndarray, signatures: np.ndarray
) -> None:
    for place in range(len(order)):
        for other in range(place + 1, min(place + 1 + NEIGHBOURS, len(order))):
            early, late = min(order[place], order[other]), max(order[place], order[other])
            same = 0
            for h in range(signatures.shape[1]):
                same += signatures[early, h] == signatures[late, h]
            if same > agreeing[0, late]:
                agreeing[0, late], partners[0, late] = same, early
            if same > agreeing[1, early]:
                agreeing[1, early], partners[1, early] = same, late
