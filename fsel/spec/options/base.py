"""How a parameter is declared. Its keyword, flag, help and checks all come from that."""

import csv
import math
from annotationlib import get_annotations
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, Field, field, fields
from functools import cache
from numbers import Integral, Real
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    NamedTuple,
    Protocol,
    dataclass_transform,
    get_args,
    get_origin,
)

from fsel.runtime.errors import FselError, check_choice
from fsel.runtime.files import PathLike
from fsel.runtime.wording import flag_of
from fsel.spec.frozen import Frozen


class Frame(Protocol):
    """A table in memory: Polars', pandas', Arrow's or DuckDB's."""

    @property
    def columns(self) -> Any: ...


Paths = PathLike | Sequence[PathLike] | Frame


class Listed[T]:
    """The type of a parameter that takes a list, one value, or text such as "a,b".

    Whichever is given, the options hold a tuple.
    """

    if TYPE_CHECKING:

        def __get__(self, instance: object, owner: type) -> tuple[T, ...]: ...

        def __set__(self, instance: object, value: Iterable[T] | T | str | None) -> None: ...


class Declaration(NamedTuple):
    """What `option` can say of a parameter, beside its type and default."""

    help: str
    choices: Iterable[object] = ()
    least: float | None = None  # the limits of a number: >=, >, <= and <
    above: float | None = None
    most: float | None = None
    below: float | None = None
    convert: Callable[[Any], Any] | None = None  # reads and checks a value of an unusual form
    flags: tuple[str, ...] = ()  # if not the usual one; with these, it is no argument in the shell
    metavar: str | None = None  # stands for the value in the shell's help
    many: bool = False  # in the shell: several arguments, or a flag that can be repeated
    repeats: bool = False  # a list that may hold a value twice
    negatable: bool = False  # a switch that also has a --no- flag
    reads_stdin: bool = False  # in the shell, if it is not given
    text_or_path: bool = False  # in the shell it may be either; in Python its type says which


def option(help: str, *, default: Any = MISSING, kw_only: bool = True, **declared: Any) -> Any:
    """Declare a parameter. With `kw_only=False` it is positional. `Declaration` has the rest."""
    metadata = {"declaration": Declaration(help, **declared)}
    return field(default=default, kw_only=kw_only, metadata=metadata)


# Type checkers are not told that it is frozen: mypy would then misread an inherited `Listed`.
@dataclass_transform(kw_only_default=True, field_specifiers=(option,))
class Options(Frozen):
    """A frozen dataclass of parameters, which checks its values. Inherit to share parameters."""

    parameters: ClassVar[tuple[Parameter, ...]] = ()  # in the order to show them
    given: ClassVar[frozenset[str]] = frozenset()  # on a command's options: what its caller named

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.parameters = _parameters(cls)

    def __post_init__(self) -> None:
        for parameter in self.parameters:
            value = parameter.checked(getattr(self, parameter.name))
            object.__setattr__(self, parameter.name, value)

    def as_keywords(self) -> Mapping[str, Any]:
        return {each.name: getattr(self, each.name) for each in self.parameters}

    def only[Group: Options](self, group: type[Group]) -> Group:
        """The options that belong to `group`, which is one of this class's bases."""
        return group(**{each.name: getattr(self, each.name) for each in group.parameters})

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def _values(self) -> tuple[object, ...]:
        return tuple(self.as_keywords().values())

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self.as_keywords().items())
        return f"{type(self).__name__}({values})"


class Parameter:
    """One field of an `Options` class."""

    def __init__(self, source: Field[Any]) -> None:
        self.name, self.annotation, self.default = source.name, source.type, source.default
        self.required, self.positional = source.default is MISSING, not source.kw_only
        self.declared: Declaration = source.metadata["declaration"]
        self.flags = self.declared.flags or (flag_of(self.name),)
        self.is_list = get_origin(source.type) is Listed
        kinds = get_args(source.type) or (source.type,)
        self.takes_none = type(None) in kinds
        kinds = tuple(kind for kind in kinds if kind is not type(None))
        # What the shell's text is converted to. Any other type is given as text.
        self.kind: type = kinds[0] if kinds in ((bool,), (int,), (float,)) else str

    @property
    def help(self) -> str:
        """What it means, and which values it takes."""
        text, choices = self.declared.help, ", ".join(map(str, self.declared.choices))
        if choices:
            return f"{text} {'Any' if self.is_list else 'One'} of: {choices}."
        return text

    @property
    def shown_default(self) -> str | None:
        """The default, unless it is to do without."""
        if self.required or self.default is False or self.default in (None, ()):
            return None
        return str(self.default)

    def checked(self, value: Any) -> Any:
        if not self.is_list:
            return None if value is None and self.takes_none else self._checked_item(value)
        items = [self._checked_item(item) for item in self._items(value)]
        return tuple(items if self.declared.repeats else dict.fromkeys(items))

    def _items(self, value: Any) -> Iterable[Any]:
        if value is None:
            return ()
        if isinstance(value, str):
            value = [value] if self.declared.many else split_list(value)
        items = value if isinstance(value, Iterable) else [value]
        if self.declared.convert:
            return items
        try:
            return [
                self.kind(item) if self.kind is str or isinstance(item, str) else item
                for item in items
            ]
        except ValueError as error:
            numbers = "whole numbers" if self.kind is int else "numbers"
            raise FselError(
                f"{self.flags[0]} takes {numbers}, separated by commas, not {','.join(map(str, items))!r}."
            ) from error

    def _checked_item(self, value: Any) -> Any:
        if self.declared.convert:
            value = self.declared.convert(value)
        if self.kind in (int, float):
            value = self._checked_number(value)
        if self.declared.choices:
            check_choice(self.flags[0], value, self.declared.choices)
        return value

    def _checked_number(self, value: Any) -> Any:
        whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
        if self.kind is int and not whole:
            raise FselError(f"{self.flags[0]} takes a whole number, not {value!r}.")
        if not (whole or (isinstance(value, Real) and math.isfinite(value))):
            raise FselError(f"{self.flags[0]} takes a finite number, not {value!r}.")
        number, limits = self.kind(value), self.declared
        for words, limit, holds in (
            ("at least", limits.least, lambda limit: number >= limit),
            ("above", limits.above, lambda limit: number > limit),
            ("at most", limits.most, lambda limit: number <= limit),
            ("below", limits.below, lambda limit: number < limit),
        ):
            if limit is not None and not holds(limit):
                raise FselError(f"{self.flags[0]} must be {words} {limit:,}, not {value}.")
        return number


_parameter = cache(Parameter)  # a field is shared by all the classes that inherit it


def _parameters(options: type[Options]) -> tuple[Parameter, ...]:
    """The positional ones, the class's own, then those of each base."""
    declared = {each.name: each for each in fields(options)}
    names = [name for name, each in declared.items() if not each.kw_only]
    for base in options.__mro__:
        names += [name for name in get_annotations(base) if name in declared]
    return tuple(_parameter(declared[name]) for name in dict.fromkeys(names))


def split_list(text: str) -> list[str]:
    """`a, b` as a list. An item that holds a comma is quoted, as in CSV."""
    return [item.strip() for item in next(csv.reader([text]), []) if item.strip()]
