"""A report as data, and the files that it can become."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fsel.report import page, plots, tables
from fsel.report.plots import Chart
from fsel.report.tables import Table
from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import PathLike, write_text
from fsel.spec.options.showing import PLOT_FORMATS, TABLE_FORMATS

FORMATS = ("html", *TABLE_FORMATS, *PLOT_FORMATS)


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[str | Table | Chart] = field(default_factory=list)
    lead: str = ""  # the finding, which a page puts first
    small_print: str = ""


def check_ending(out: PathLike) -> None:
    check_choice("ending of --out", Path(out).suffix.lower()[1:], FORMATS)


def write(
    title: str, sections: Sequence[Section], out: PathLike, formats: Sequence[str] = ()
) -> list[str]:
    """Write a page, all the tables, or the first plot, by `out`'s ending.

    With `formats`, each table and plot also gets files of its own, in a folder beside `out`.
    """
    out, blocks = Path(out), [(s.title, block) for s in sections for block in s.blocks]
    kind = out.suffix.lower()[1:]
    if kind == "html":
        write_text(out, page.render(title, sections))
    elif kind in TABLE_FORMATS:
        tables.save([block for _, block in blocks if isinstance(block, Table)], out)
    elif chart := next((block for _, block in blocks if isinstance(block, Chart)), None):
        plots.save(chart, out)
    else:
        raise FselError("These runs have no curve to plot. Run `fsel sweep` first.")
    files = [out]
    for number, (heading, block) in enumerate(blocks, 1):
        if isinstance(block, str):
            continue
        stem = f"{number:03}-{_file_name(heading, block)}"
        for each in formats:
            file = out.with_name(f"{out.stem}-files") / f"{stem}.{each}"
            if isinstance(block, Table) and each in TABLE_FORMATS:
                tables.save([block], file)
            elif isinstance(block, Chart) and each in PLOT_FORMATS:
                plots.save(block, file)
            else:
                continue
            files.append(file)
    return list(map(str, files))


def _file_name(heading: str, block: Table | Chart) -> str:
    """From the block's title; after its section's, unless it has a number such as Figure 2.1a."""
    title = block.caption if isinstance(block, Table) else block.title
    if re.match(r"(Figures?|Table) \d", title):
        return _slug(title, 12)
    return "-".join(filter(None, [_slug(heading, 5), _slug(title, 5)]))


def _slug(text: str, words: int) -> str:
    return "-".join(word[:20] for word in re.findall(r"[a-z0-9]+", text.lower())[:words])
