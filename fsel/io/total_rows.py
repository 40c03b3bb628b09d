"""A spreadsheet's last row may add up the others. Read as data, it would be counted twice."""

import re

TOTAL_ROW = "this row is the total of the others. Remove it; or move it up, if it is data."


def is_total_name(cell: str) -> bool:
    return bool(re.fullmatch(r"(grand total|totals?|sum)( \w+)?:?", cell, re.I))
