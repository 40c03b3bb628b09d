"""A result as HTML for a notebook, which gives it its own style and runs no script."""

from dataclasses import replace
from html import escape

from fsel.report import overview, page, rows, text
from fsel.report.plots import Chart
from fsel.report.tables import Table
from fsel.spec.record import Record
from fsel.spec.results.runs import Evaluated, Run
from fsel.spec.results.showing import Demo, Explanation

MOST_ROWS = 25


def html(result: Record) -> str | None:
    """None for a record that is only a part of a result."""
    if isinstance(result, Run):
        blocks = overview.blocks(result, "Scores in percent", with_plot=False)
        if isinstance(result, Evaluated):
            blocks.append(Table("By class", rows.by_class(result)))
        return f"<p><b>{escape(overview.lead(result))}</b></p>{_joined(blocks)}"
    if isinstance(result, Explanation):
        return _joined([result.summary, *text.explanation_tables(result)])
    if text.describe.dispatch(type(result)) is text.describe.dispatch(object):
        return None
    return (
        html(result.sweep)
        if isinstance(result, Demo)
        else f"<pre>{escape(text.describe(result))}</pre>"
    )


def _joined(blocks: list[str | Table | Chart]) -> str:
    """With long tables cut short."""
    parts = []
    for each in blocks:
        if isinstance(each, str):
            parts.append(page.block(each))
        elif isinstance(each, Table):
            parts.append(page.block(replace(each, rows=each.rows[:MOST_ROWS], more_rows=None)))
            if (left := len(each.rows) + len(each.more_rows or ()) - MOST_ROWS) > 0:
                parts.append(page.block(f"And {left:,} more rows."))
    return "".join(parts)
