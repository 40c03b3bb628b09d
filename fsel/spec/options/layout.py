"""The parameters that overrule what is guessed about a file's layout."""

from fsel.runtime.errors import FselError
from fsel.spec.options.base import Listed, Options, option

SKIPPED = "_"  # in --columns, a column that is not wanted
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _separator(given: object) -> str:
    separator = _NAMED_SEPARATORS.get(str(given).lower(), str(given))
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise FselError(
            "--separator takes one ASCII character other than a quote or a line break, "
            "or one of: tab, space, comma, semicolon."
        )
    return separator


class LayoutOptions(Options):
    separator: str | None = option(
        "The character between cells, or tab, space, comma or semicolon. By default it is "
        "worked out.",
        default=None,
        convert=_separator,
        metavar="MARK",
    )
    no_header: bool = option("Read the first row as data, and not as names.", default=False)
    columns: Listed[str] = option(
        f"A name for each column; {SKIPPED} skips one. Use it for a file with no header, to confirm "
        "a doubtful header by repeating its names, or to rename the columns of a plain one.",
        default=(),
        repeats=True,
    )

    @property
    def overrules(self) -> bool:
        """Whether any of the three is given."""
        return bool(self.separator or self.no_header or self.columns)


NO_OPTIONS = LayoutOptions()
