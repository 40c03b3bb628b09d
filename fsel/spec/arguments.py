"""How an input to predict says whether it is a text or a file."""

from typing import Any


class TextOrPath(str):
    """An argument from the shell, which has only strings: it may name a file, or be `-`.

    In Python a plain string is always a text, and a `Path` is a file.
    """


def as_in_shell(inputs: Any) -> Any:
    """`inputs` with each string as a `TextOrPath`."""
    if isinstance(inputs, list | tuple):
        return [as_in_shell(each) for each in inputs]
    return TextOrPath(inputs) if isinstance(inputs, str) else inputs
