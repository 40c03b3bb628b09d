"""The wording of messages. They are written once, with flags; a Python caller sees keywords."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

# A flag, unless it stands in a quoted command or in a user's quoted text.
_FLAG = re.compile(
    r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|(?<![^\s(])(?P<flag>--[a-z]+(?:-[a-zC]+)*|-C)\b"""
)
_ODD_KEYWORDS = {"--lambda": "lambda_", "--store": "path"}

_in_shell = False  # for the whole process, since worker threads write messages too


def so_many(count: float, noun: str) -> str:
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def flag_of(keyword: str) -> str:
    return "-C" if keyword == "C" else "--" + keyword.rstrip("_").replace("_", "-")


def with_keywords(text: str) -> str:
    """`text` with each flag, such as --min-count, as its keyword: `min_count`."""

    def reworded(found: re.Match[str]) -> str:
        if not (flag := found["flag"]):
            return found[0]
        return f"`{_ODD_KEYWORDS.get(flag, flag.lstrip('-').replace('-', '_'))}`"

    return _FLAG.sub(reworded, text) if "-" in text else text


def for_caller(text: str) -> str:
    return text if _in_shell else with_keywords(text)


@contextmanager
def in_shell() -> Iterator[None]:
    """Within this block, messages keep their flags."""
    global _in_shell
    before, _in_shell = _in_shell, True
    try:
        yield
    finally:
        _in_shell = before
