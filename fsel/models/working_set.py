"""Which columns each L1 lane works on in the next round."""

import numpy as np

from fsel.models.jit import kernel
from fsel.models.matrix import Array


def choose(
    pull: Array,
    peaks: Array,
    live: Array,
    threshold: float,
    working: Array,
    weights: Array,
    masses: Array,
    noise: float,
) -> tuple[Array, Array]:
    """The columns that some `live` lane wants, and per column and lane 1 where it does, else 0.

    A column joins when its pull exceeds the `threshold`, unless a lower column has the very same
    pull, as every copy has (see `copies.strongest`). It stays while it has a weight, or while
    noise could hide such a pull. `weights` and `masses` describe the present `working` columns.
    """
    near = peaks > threshold
    near[working] = True
    candidates = np.flatnonzero(near)
    wanted = np.zeros((len(candidates), len(live)), np.float32)
    table = np.empty(1 << (3 * len(candidates) // 2).bit_length(), np.int64)
    kept = np.zeros(len(candidates), bool)
    places = np.searchsorted(candidates, working)
    _admit(pull, pull.view(np.int64), candidates, live, threshold, table, wanted, kept)
    _retain(pull, working, places, live, threshold, weights, masses, noise, wanted, kept)
    return candidates[kept], wanted[kept]


@kernel
def _admit(
    pull: Array,
    keys: Array,
    candidates: Array,
    live: Array,
    threshold: float,
    table: Array,
    wanted: Array,
    kept: Array,
) -> None:
    for lane in range(len(live)):
        if not live[lane]:
            continue
        for slot in range(len(table)):
            table[slot] = 0
        for place in range(len(candidates)):
            if abs(pull[candidates[place], lane]) > threshold:
                key = keys[candidates[place], lane]
                slot = ((key ^ (key >> 29)) * 0x2545F4914F6CDD1D >> 32) & (len(table) - 1)
                while table[slot] != 0 and table[slot] != key:
                    slot = (slot + 1) & (len(table) - 1)
                if table[slot] == 0:
                    table[slot], wanted[place, lane], kept[place] = key, 1, True


@kernel
def _retain(
    pull: Array,
    working: Array,
    places: Array,
    live: Array,
    threshold: float,
    weights: Array,
    masses: Array,
    noise: float,
    wanted: Array,
    kept: Array,
) -> None:
    for j in range(len(working)):
        for lane in range(len(live)):
            if live[lane] and masses[j, lane] > 0:
                reach = abs(pull[working[j], lane]) + noise * np.sqrt(masses[j, lane])
                if weights[j, lane] != 0 or reach > threshold:
                    wanted[places[j], lane], kept[places[j]] = 1, True
