"""Which columns each L1 lane works on in the next round."""

import numpy as np

from fsel.runtime.jit import kernel
from fsel.solver.matrix import Array


def choose(
    pull: Array, peaks: Array, live: Array, threshold: float, working: Array, weights: Array
) -> tuple[Array, Array]:
    """The columns that some `live` lane wants, and per column and lane whether it does.

    A lane keeps the `working` columns where it has `weights`. It adds those whose pull exceeds
    the `threshold`, unless a lower column has the very same pull. Every copy has, since a pull is
    a sum over the training rows in their order. A column that ties by chance waits a round.
    """
    near = peaks > threshold
    near[working] = True
    candidates = np.flatnonzero(near)
    places = np.searchsorted(candidates, working)
    wanted, kept = np.zeros((len(candidates), len(live)), bool), np.zeros(len(candidates), bool)
    table = np.empty(1 << (3 * len(candidates) // 2).bit_length(), np.int64)
    _mark(
        pull, pull.view(np.int64), candidates, live, threshold, places, weights, table, wanted, kept
    )
    return candidates[kept], wanted.compress(kept, axis=0)


@kernel
def _mark(
    pull: Array,
    keys: Array,
    candidates: Array,
    live: Array,
    threshold: float,
    places: Array,
    weights: Array,
    table: Array,
    wanted: Array,
    kept: Array,
) -> None:
    for lane in range(len(live)):
        if not live[lane]:
            continue
        for j in range(len(places)):
            weighted = weights[j, lane] != 0
            wanted[places[j], lane] = weighted
            kept[places[j]] |= weighted
        for slot in range(len(table)):
            table[slot] = 0
        for place in range(len(candidates)):
            if abs(pull[candidates[place], lane]) > threshold:
                key = keys[candidates[place], lane]
                slot = ((key ^ (key >> 29)) * 0x2545F4914F6CDD1D >> 32) & (len(table) - 1)
                while table[slot] != 0 and table[slot] != key:
                    slot = (slot + 1) & (len(table) - 1)
                if table[slot] == 0:
                    table[slot], wanted[place, lane], kept[place] = key, True, True
