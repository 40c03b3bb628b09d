"""The errors that fsel raises on purpose. Each message says what to do next."""

from collections.abc import Iterable

from fsel.runtime.wording import for_caller


class FselError(ValueError):
    """A mistake that the user can put right; the command line prints it without a traceback."""

    def __str__(self) -> str:
        return for_caller(super().__str__())


class CallError(FselError, TypeError):
    """A call with a keyword that the command does not have, or without one that it needs."""


class InputError(FselError):
    """A file that cannot be read as what it was given for."""

    def __init__(self, file: object, line: int | None, problem: str) -> None:
        super().__init__(f"{file}, line {line}: {problem}" if line else f"{file}: {problem}")


def check_choice(what: str, value: object, choices: Iterable[object]) -> None:
    """Refuse a `value` that is not among `choices`, listing them."""
    allowed = list(choices)
    if value not in allowed:
        raise FselError(f"Unknown {what} {value!r}. Choose from: {', '.join(map(str, allowed))}.")
