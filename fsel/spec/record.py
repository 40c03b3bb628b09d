"""Typed values that are also the JSON objects which fsel prints and stores."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, field
from functools import cache, partial
from itertools import islice
from typing import Any, ClassVar, Self, dataclass_transform, get_args, get_origin

from fsel.spec.frozen import Frozen
lazy from fsel.spec.registry import load

Json = dict[str, Any]
Decoder = Callable[[Any], Any]
MOST_SHOWN = 10  # fields in a repr


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
class Record(Frozen, Json):
    """A frozen dataclass, and a dict of the same values.

    A field that has its default is left out of the dict. A field's key is its name, unless its
    metadata gives another `key`; None there keeps it out of the dict.
    """

    _by_key: ClassVar[dict[str, Field[Any]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        declared = ((each.metadata.get("key", each.name), each) for each in cls._fields)
        cls._by_key = {key: each for key, each in declared if key}

    def __post_init__(self) -> None:
        for key, each in self._by_key.items():
            value = getattr(self, each.name)
            if each.default is MISSING or value != each.default:
                self[key] = value

    def __repr__(self) -> str:
        """Short, for a prompt. `dict(record)` has everything."""
        shown = [f"{key}={_brief(value)}" for key, value in islice(self.items(), MOST_SHOWN)]
        return f"{type(self).__name__}({', '.join(shown + ['...'] * (len(self) > MOST_SHOWN))})"

    def _repr_html_(self) -> str | None:
        return load("fsel.report.notebook:html")(self)  # by name, since it is in a layer above

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The record that `data` spells out. Keys that are no fields stay in the dict."""
        values = {
            name: decode(data[key]) if decode else data[key]
            for key, name, decode in _decoders(cls)
            if key in data
        }
        record = cls(**values)
        decoded = {**data, **record}
        record.clear()
        record.update(decoded)  # in the order of `data`
        return record


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, Record):
        return f"{type(value).__name__}(...)"
    if isinstance(value, list | dict) and (len(value) > MOST_SHOWN or len(repr(value)) > 60):
        return f"<{len(value):,} items>"
    return repr(value)


@cache
def _decoders(record: type[Record]) -> list[tuple[str, str, Decoder | None]]:
    """Each field's key, name and decoder. A run can hold many thousands of records of one class."""
    return [(key, each.name, _decoder(each.type)) for key, each in record._by_key.items()]


def _decoder(annotation: Any) -> Decoder | None:
    """What turns JSON into a value of this type; None if it is one as it stands."""
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return annotation.from_json
    arguments = get_args(annotation)
    inner = _decoder(arguments[0]) if arguments else None
    if get_origin(annotation) is list:
        return partial(_decoded_list, inner)
    if inner and type(None) in arguments:
        return lambda value: None if value is None else inner(value)
    return None


def _decoded_list(decode: Decoder | None, value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return list(map(decode, value) if decode else value)
