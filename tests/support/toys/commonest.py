"""A selector that keeps the features which most rows have."""

from fsel.select.base import best
from fsel.select.registry import Selector
from fsel.spec.options.base import Options, option


class CommonestOptions(Options):
    rarest: bool = option("Keep the rarest features instead.", default=False)


def select(data, requests, options):
    selections = []
    for request in requests:
        rows = (data.x[request.rows] != 0).sum(axis=0).astype(float)
        scores = -rows if options.rarest else rows
        scores = scores if request.columns is None else scores[request.columns]
        selections.append([best(scores, size.k, request.columns) for size in request.sizes])
    return selections


SELECTOR = Selector("commonest", "row count", f"{__name__}:select", CommonestOptions)
