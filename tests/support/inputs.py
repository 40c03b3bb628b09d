"""Input made from text, without a file."""

import csv
import io

from fsel import FselError
from fsel.io.inputs import Input


def source(text, name="file"):
    return Input(name, data=text.encode())


def delimited(rows, separator, end="\n", quoting=csv.QUOTE_MINIMAL):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
    return out.getvalue()


def assert_read_or_refused(parse, text, naming="file"):
    """`parse` may fail only with an FselError, whose message names the input."""
    try:
        parse(text)
    except FselError as error:
        assert naming in str(error)
