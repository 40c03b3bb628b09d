"""A JSON object that ends in the CRC-32 of its own text, so that a changed bit is noticed."""

import json
from zlib import crc32

from fsel.spec.record import Json

_KEY = ', "own_crc": '


def dumps(value: Json) -> str:
    """The text of `value`, which must not be empty. A dataclass is written as its fields."""
    return sealed(json.dumps(value, default=vars))


def sealed(text: str) -> str:
    """The text of a JSON object, with the checksum as its last member."""
    body = text.removesuffix("}")
    return f"{body}{_KEY}{crc32(body.encode())}}}"


def loads(data: bytes) -> Json:
    """Raises `ValueError` for a text that has changed."""
    value = json.loads(data)
    check(value, data)
    return value


def check(value: Json, data: bytes) -> None:
    """Take the checksum, if there is one, out of `value`, and compare it with that of its text."""
    if "own_crc" in value and value.pop("own_crc") != crc32(data.rpartition(_KEY.encode())[0]):
        raise ValueError("the checksum differs")
