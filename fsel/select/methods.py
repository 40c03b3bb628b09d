"""The selection methods by name."""

from collections.abc import Callable, Sequence
from functools import partial

from fsel.models.data import Data
from fsel.select import brain_damage, filters, l1
from fsel.select.base import Request, Selection
from fsel.spec.options import Ranking

Method = Callable[[Data, Sequence[Request], Ranking], list[list[Selection]]]

METHODS: dict[str, Method] = {
    **{name: partial(filters.select, name) for name in filters.FILTERS},
    "bd": brain_damage.select,
    "l1": l1.select,
}
