"""A JSON object that ends in the CRC-32 of its own text, so that a changed bit is noticed."""

import json
from zlib import crc32

from fsel.spec.record import Json

_KEY = ', "own_crc": '


def dumps(value: Json) -> str:
    """The text of `value`, which must not be empty. A dataclass is written as its fields."""
    body = json.dumps(value, default=vars).removesuffix("}")
    return f"{body}{_KEY}{crc32(body.encode())}}}"


def loads(data: bytes) -> Json:
    """Raises `ValueError` for a text that has changed. One without a checksum is taken as it is."""
    value = json.loads(data)
    if "own_crc" in value and value.pop("own_crc") != crc32(data.rpartition(_KEY.encode())[0]):
        raise ValueError("the checksum differs")
    return value
