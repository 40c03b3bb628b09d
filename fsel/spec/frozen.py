"""The base of options and records: a frozen dataclass that is cheap to define.

`@dataclass` compiles several methods for each class, and every command defines over a hundred such
classes as it starts. These share one `__init__` instead.
"""

from dataclasses import MISSING, Field, FrozenInstanceError, dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar


class Frozen:
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    _fields: ClassVar[tuple[Field[Any], ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or f"{cls.__name__}."  # or `dataclass` works out a signature
        dataclass(init=False, repr=False, eq=False, kw_only=True)(cls)
        cls._fields = fields(cls)

    def __init__(self, *arguments: object, **values: object) -> None:
        if arguments:
            positional = [each.name for each in self._fields if not each.kw_only]
            values.update(zip(positional[: len(arguments)], arguments, strict=True))
        own = vars(self)
        for each in self._fields:
            value = values.pop(each.name, each.default)
            if value is MISSING:
                if each.default_factory is MISSING:
                    raise TypeError(f"{type(self).__name__} needs {each.name}.")
                value = each.default_factory()
            own[each.name] = value
        if values:
            raise TypeError(f"{type(self).__name__} has no field {next(iter(values))}.")
        self.__post_init__()

    def __post_init__(self) -> None:
        """Called once the fields are set."""

    if not TYPE_CHECKING:  # a type checker would take this to allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
