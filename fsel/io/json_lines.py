"""JSON and JSON Lines, with the line that each value starts on."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fsel.io.inputs import Input
from fsel.runtime.errors import InputError


def is_json(source: Input, text: str) -> bool:
    return source.name.endswith((".json", ".jsonl", ".ndjson")) or bool(
        re.match(r'\s*+(\{"|\[\{)', text)
    )


def json_values(source: Input, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level JSON value with its line: one for a document, many for JSON Lines."""
    at, line = 0, 1
    decoder, gap = json.JSONDecoder(), re.compile(r"\s*")
    while (start := gap.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            problem = f"this is not valid JSON ({getattr(error, 'msg', 'too deep or too long')})."
            raise InputError(source, getattr(error, "lineno", line), problem) from error
        yield line, value
        line += text.count("\n", start, at)


def json_text(text: str) -> str:
    """JSON can spell a NUL or half of a surrogate pair, which are not text."""
    return text.encode(errors="replace").decode().replace("\0", " ").strip()
