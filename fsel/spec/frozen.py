"""The base of options and records: a frozen dataclass that is cheap to define.

`@dataclass` compiles several methods for each class, and every command defines over a hundred such
classes as it starts. These share one `__init__` instead.
"""

from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar


class Frozen:
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    _fields: ClassVar[tuple[Field[Any], ...]] = ()
    _without_default: ClassVar[tuple[Field[Any], ...]] = ()
    _defaults: ClassVar[dict[str, object]] = {}

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or f"{cls.__name__}."  # or `dataclass` works out a signature
        dataclass(init=False, repr=False, eq=False, kw_only=True)(cls)
        cls._fields = fields(cls)
        cls._without_default = tuple(each for each in cls._fields if each.default is MISSING)
        cls._defaults = {each.name: each.default for each in cls._fields}

    def __init__(self, *arguments: object, **values: object) -> None:
        if arguments:
            positional = [each.name for each in self._fields if not each.kw_only]
            values.update(zip(positional[: len(arguments)], arguments, strict=True))
        own = vars(self)
        own.update(self._defaults | values)
        if len(own) > len(self._fields):
            raise TypeError(f"{type(self).__name__} has no field {list(own)[len(self._fields)]}.")
        for each in self._without_default:
            if own[each.name] is MISSING:
                if not callable(each.default_factory):
                    raise TypeError(f"{type(self).__name__} needs {each.name}.")
                own[each.name] = each.default_factory()
        self.__post_init__()

    def __post_init__(self) -> None:
        """Called once the fields are set."""

    if not TYPE_CHECKING:  # a type checker would take this to allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
