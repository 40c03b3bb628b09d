"""A report as one HTML file that loads nothing. Its only script is `page.js`."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from html import escape
from pathlib import Path

from fsel.report import columns, plots
from fsel.report.tables import LONG, Table
lazy from fsel.report.document import Section

FIRST_ROWS = 25  # of a table whose other rows the script shows on request
MANY_COLUMNS = 10  # of numbers; their headings are then turned upright


def render(title: str, sections: Sequence[Section]) -> str:
    style, script = (
        Path(__file__).with_suffix(ending).read_text("utf-8") for ending in (".css", ".js")
    )
    links = "".join(
        f'<li><a href="#s{n}">{escape(each.title)}</a> {escape(each.lead)}</li>'
        for n, each in enumerate(sections)
    )
    body = "\n".join(_section(each, n) for n, each in enumerate(sections))
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{style}</style></head>
<body><h1>{escape(title)}</h1>
{f"<nav><ul>{links}</ul></nav>" if len(sections) > 1 else ""}
{body}
<dialog aria-labelledby="quoted">
<form method="dialog"><button>Close</button></form><h3 id="quoted"></h3><ul></ul></dialog>
<script>{script}</script>
</body></html>
"""


def _section(section: Section, number: int) -> str:
    return "\n".join(
        [
            f'<h2 id="s{number}">{escape(section.title)}</h2>',
            f'<p class="lead">{escape(section.lead)}</p>' if section.lead else "",
            *map(block, section.blocks),
            f"<p><small>{escape(section.small_print)}</small></p>" if section.small_print else "",
        ]
    )


def block(shown: str | Table | plots.Chart) -> str:
    if isinstance(shown, str):
        return f"<p>{escape(shown)}</p>"
    if isinstance(shown, Table):
        return _table(shown) if shown.rows else ""
    data = b64encode(plots.svg(shown).encode()).decode()
    return (
        f'<figure class="plot"><img alt="{escape(shown.title)}" src="data:image/svg+xml;base64,{data}">'
        f"<figcaption>{escape(shown.caption)}</figcaption></figure>"
    )


def _table(table: Table) -> str:
    """What a reader can ask for is in JSON beside it. Without a script, the first rows still show."""
    whole = replace(table, rows=[*table.rows, *(table.more_rows or ())])
    numeric, (header, *rows) = whole.numeric(), whole.texts()
    kinds = [
        "number" if right else "long" if max(map(len, texts)) > LONG else ""
        for right, texts in zip(numeric, zip(*rows, strict=True), strict=True)
    ]

    def line(tag: str, texts: list[str]) -> str:
        cells = zip(kinds, map(escape, texts), strict=True)
        return (
            f"<tr>{''.join(f'<{tag} class="{kind}">{text}</{tag}>' for kind, text in cells)}</tr>\n"
        )

    sortable, data = table.more_rows is not None, ""
    if sortable or table.examples:
        examples = {f"{row},{column}": own for (row, column), own in table.examples.items()}
        fields = {"rows": rows, "sortable": sortable, "examples": examples}
        # With no `<` in it, no text can end the element.
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
        data = f'<script type="application/json">{text}</script>'
    kind = ' class="matrix"' * (len(header) > MANY_COLUMNS and all(numeric[1:]))
    body = "".join(line("td", row) for row in (rows[:FIRST_ROWS] if sortable else rows))
    return (
        f'<figure><figcaption>{escape(table.caption)}</figcaption><div class="scroll"><table{kind}>'
        f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table></div>"
        f"{_legend(table, header)}{data}</figure>"
    )


def _legend(table: Table, header: list[str]) -> str:
    meanings = columns.legend(header) if table.legend is None else table.legend
    entries = "".join(f"<dt>{escape(k)}</dt><dd>{escape(v)}</dd>" for k, v in meanings.items())
    return (
        entries and f"<details><summary>What the columns mean</summary><dl>{entries}</dl></details>"
    )
