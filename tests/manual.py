"""The generated parts of the manual. Run this file to write them."""

import dataclasses
import inspect
import re
import tempfile
from pathlib import Path
from typing import get_args

import fsel
from fsel.cli import tree
from fsel.commands.declaration import commands_of
from fsel.commands.exports import EXPORTS
from fsel.features.registry import TASKS
from fsel.ingest.registry import FORMATS
from fsel.models.registry import CLASSIFIERS
from fsel.runtime.wording import flag_of, with_keywords
from fsel.select.registry import SELECTORS
from fsel.spec.record import Record
from fsel.spec.results.runs import Run
from fsel.store.catalog import Catalog

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- generated -->\n"


def commands():
    """The commands of the shell, by their whole names."""
    declared = commands_of(fsel.Store).values()
    return {f"fsel {each.in_shell}": each for each in declared if each.in_shell}


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def _code(*texts):
    return ", ".join(f"`{text}`" for text in texts if text)


def _page(name, parts):
    introduction = (DOCS / name).read_text("utf-8").partition(MARK)[0]
    return introduction + MARK + "\n" + "\n".join(parts)


def _paragraphs(text):
    return "\n\n".join(" ".join(each.split()) for each in text.split("\n\n")) + "\n"


def _shell_row(parameter):
    names = [tree.placeholder(parameter)] if tree.is_argument(parameter) else tree.flags(parameter)
    return _code(*names), _code(parameter.shown_default), tree.shell_help(parameter)


def _components():
    def own(component):
        return _code(*(each.flags[0] for each in component.options.parameters))

    selectors = [
        (_code(each.name), each.title, _code(*map(flag_of, each.sizes)), own(each))
        for each in SELECTORS.components()
    ]
    yield "## Methods\n"
    yield _table(["`--method`", "What it is", "Its size is set by", "Its options"], selectors)
    for title, flag, registry in (
        ("Classifiers", "--model", CLASSIFIERS),
        ("Export formats", "--format", EXPORTS),
    ):
        rows = [(_code(each.name), each.title, own(each)) for each in registry.components()]
        yield f"## {title}\n"
        yield _table([_code(flag), "What it is", "Its options"], rows)


def reference():
    titles = {f"fsel ingest {each.name}": each.title for each in FORMATS.components()}
    titles |= {f"fsel features {each.name}": each.title for each in TASKS.components()}
    index = [
        (f"[`{name}`](#{name.replace(' ', '-')})", title)
        for name, title in titles.items()
        if name in commands()
    ]
    parts = ["## Sources and tasks\n", _table(["Command", "What it is for"], index), *_components()]
    for name, command in commands().items():
        parts += [
            f"## {name}\n",
            _paragraphs(command.description),
            f"```sh\n{command.example}\n```\n",
        ]
        if command.parameters:
            rows = map(_shell_row, command.parameters)
            parts.append(_table(["Parameter", "Default", "Meaning"], rows))
    return _page("commands.md", parts)


def _type_name(annotation):
    text = annotation.__name__ if isinstance(annotation, type) else str(annotation)
    text = text.replace("dict[str, typing.Any]", "dict").replace("pl.DataFrame", "polars.DataFrame")
    return re.sub(r"\bfsel[\w.]*\.", "", text)


def _records(annotation):
    """The record classes that a type mentions, and those that they mention."""
    if isinstance(annotation, type) and issubclass(annotation, Record):
        yield annotation
        inner = [each.type for each in dataclasses.fields(annotation)]
    else:
        inner = get_args(annotation)
    for each in inner:
        yield from _records(each)


def _attributes(record):
    for each in dataclasses.fields(record):
        if key := each.metadata.get("key", each.name):
            named = f" (key `{key}`)" if key != each.name else ""
            yield f"`{each.name}: {_type_name(each.type)}`{named}"


def python():
    methods, records = [], {}
    for name, command in commands_of(fsel.Store).items():
        returned = inspect.signature(getattr(fsel.Store, name)).return_annotation
        records |= dict.fromkeys(_records(returned))
        positional = [each.name for each in command.parameters if each.positional]
        more = ["..."] if len(positional) < len(command.parameters) else []
        shell = f"fsel {command.in_shell}"
        link = f"[`{shell}`](commands.md#{shell.replace(' ', '-')})" if command.in_shell else ""
        call = f"{name}({', '.join(positional + more)})"
        methods.append((_code(call), _code(_type_name(returned)), link))
    parts = ["## Methods of `Store`\n", _table(["Method", "Returns", "Keywords, as for"], methods)]
    for name, command in commands_of(fsel.Store).items():
        if not command.in_shell:
            rows = [
                (_code(each.name), _code(each.shown_default), with_keywords(each.help))
                for each in command.parameters
            ]
            parts += [f"### {name}\n", _paragraphs(command.description)]
            parts.append(_table(["Parameter", "Default", "Meaning"], rows))
    frames = [
        (_code(name), each.__doc__)
        for name, each in vars(Run).items()
        if isinstance(each, property)
    ]
    parts += ["## Frames of a run\n", _table(["Attribute", "Rows"], frames), "## Results\n"]
    for record in records:
        about = "" if record.__doc__.startswith(record.__name__) else inspect.getdoc(record)
        parts.append(
            _paragraphs(f"**{record.__name__}.** {about}\n\n{', '.join(_attributes(record))}")
        )
    return _page("python.md", parts)


def views():
    query = """
        select view_name, any_value(v.comment), list((column_name, data_type, c.comment) order by column_index)
        from duckdb_views() v join duckdb_columns() c on table_oid = view_oid
        where not v.internal group by view_name, view_oid order by view_oid
    """
    with tempfile.TemporaryDirectory() as folder, Catalog(folder).connect() as db:
        found = db.execute(query).fetchall()
    parts = []
    for name, comment, columns in found:
        rows = [(_code(column), kind.lower(), meaning) for column, kind, meaning in columns]
        parts += [f"### {name}\n", f"{comment[0].upper()}{comment[1:]}.\n"]
        parts.append(_table(["Column", "Type", "Meaning"], rows))
    return _page("store.md", parts)


PAGES = {"commands.md": reference, "python.md": python, "store.md": views}

if __name__ == "__main__":
    for page, make in PAGES.items():
        (DOCS / page).write_text(make(), "utf-8")
