"""A report as one HTML file that loads nothing and runs nothing."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from fsel.report import plots
from fsel.report.tables import LONG, Table
lazy from fsel.report.document import Section

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2127; background: #fff;
       max-width: 68rem; margin: 0 auto; padding: 1rem 1rem 4rem; overflow-wrap: break-word }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #d5d9de; font-size: 1.25rem }
p { max-width: 48rem }
nav a { display: block; color: #0063a0 }
nav { columns: 22rem; font-size: .9rem }
figure { margin: 1rem 0 }
figcaption { font-weight: 600; font-size: .95rem; margin-bottom: .3rem }
.plot { display: inline-block; vertical-align: top; width: 32rem; max-width: 100%; margin-right: 1rem }
.plot img { width: 100% }
.plot figcaption { font-weight: 400; font-size: .82rem; color: #444 }
figure div { overflow-x: auto }
table { border-collapse: collapse; font-size: .88rem; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: left; vertical-align: top; white-space: pre }
td.long { white-space: pre-wrap; min-width: 13rem }
th { border-bottom: 1px solid #1c2127 }
tbody tr:nth-child(even) { background: #f3f5f7 }
.number { text-align: right }
"""


def render(title: str, sections: Sequence[Section]) -> str:
    links = "".join(f'<a href="#s{n}">{escape(s.title)}</a>' for n, s in enumerate(sections))
    body = "\n".join(
        f'<h2 id="s{n}">{escape(section.title)}</h2>\n' + "\n".join(map(_block, section.blocks))
        for n, section in enumerate(sections)
    )
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{STYLE}</style></head>
<body><h1>{escape(title)}</h1>
{f"<nav>{links}</nav>" if len(sections) > 1 else ""}
{body}
</body></html>
"""


def _block(block: str | Table | plots.Chart) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    if isinstance(block, Table):
        return _table(block) if block.rows else ""
    data = b64encode(plots.svg(block).encode()).decode()
    return (
        f'<figure class="plot"><img alt="{escape(block.title)}" src="data:image/svg+xml;base64,{data}">'
        f"<figcaption>{escape(block.caption)}</figcaption></figure>"
    )


def _table(table: Table) -> str:
    numeric = table.numeric()

    def line(tag: str, texts: list[str]) -> str:
        cells = (
            f'<{tag} class="{"number" if right else "long" if len(text) > LONG else ""}">{escape(text)}</{tag}>'
            for text, right in zip(texts, numeric, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>\n"

    header, *rows = table.texts()
    return (
        f"<figure><figcaption>{escape(table.caption)}</figcaption><div><table>"
        f"<thead>{line('th', header)}</thead><tbody>{''.join(line('td', row) for row in rows)}"
        "</tbody></table></div></figure>"
    )
