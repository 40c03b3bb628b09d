"""Input made from text, without a file."""

import csv
import io

from fsel.io.inputs import Input


def source(text, name="file"):
    return Input(name, data=text.encode())


def delimited(rows, separator, end="\n", quoting=csv.QUOTE_MINIMAL):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    return out.getvalue()
