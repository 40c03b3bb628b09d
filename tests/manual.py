"""The generated parts of the manual. Run this file to write them."""

import tempfile
from pathlib import Path

import typer

import fsel
from fsel.cli import app

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- generated -->\n"
INTRODUCTION = f"""# Commands

Every command also takes `--store DIR` (default `$FSEL_STORE`, or `./fsel-store`) and `--json`, which
prints one JSON document. Notes and progress go to standard error. In Python, `fsel ingest ngrams
--min-count 5` is `store.ingest_ngrams(min_count=5)`, and `--lambda` is `lambda_`.

{MARK}"""


def commands(group=None, path="fsel"):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def _row(parameter):
    name = " / ".join(parameter.opts + parameter.secondary_opts)
    shown = name if name.startswith("-") else parameter.metavar
    unset = parameter.default is None or parameter.default is False
    cells = (f"`{shown}`", "" if unset else f"`{parameter.default}`", parameter.help)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def reference():
    lines, seen = [], {}
    for name, command in commands():
        text, _, example = command.help.partition("Example: ")
        lines += [f"\n## {name}\n", " ".join(text.split()), f"\n```sh\n{example.strip()}\n```\n"]
        rows = {p.opts[0]: _row(p) for p in command.params if p.name not in ("store", "as_json")}
        shared = {flag: seen[row] for flag, row in rows.items() if row in seen and len(rows) > 14}
        own = [row for flag, row in rows.items() if flag not in shared]
        lines += ["| Parameter | Default | Meaning |\n|---|---|---|", *own] if own else []
        for other in dict.fromkeys(shared.values()):
            flags = ", ".join(f"`{flag}`" for flag in shared if shared[flag] == other)
            lines.append(f"\nAs for `{other}`: {flags}.")
        seen = dict.fromkeys(rows.values(), name) | seen
    return INTRODUCTION + "\n".join(lines) + "\n"


def views():
    query = """
        select view_name, any_value(v.comment), list((column_name, data_type, c.comment) order by column_index)
        from duckdb_views() v join duckdb_columns() c on table_oid = view_oid
        where not v.internal group by view_name, view_oid order by view_oid
    """
    with tempfile.TemporaryDirectory() as folder, fsel.Store(folder).connect() as db:
        found = db.execute(query).fetchall()
    lines, seen = [], set()
    for name, comment, columns in found:
        plain = [f"`{c[0]}`" for c in columns if c in seen]
        lines += [f"\n### {name}\n", f"{comment[0].upper()}{comment[1:]}."]
        lines += [f"As above: {', '.join(plain)}."] if plain else []
        lines += ["\n| Column | Type | Meaning |\n|---|---|---|"]
        lines += [f"| `{c[0]}` | {c[1].lower()} | {c[2]} |" for c in columns if c not in seen]
        seen |= set(columns)
    return (
        (DOCS / "store.md").read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"
    )


PAGES = {"commands.md": reference, "store.md": views}

if __name__ == "__main__":
    for page, make in PAGES.items():
        (DOCS / page).write_text(make(), "utf-8")
