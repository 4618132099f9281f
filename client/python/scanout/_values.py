"""The types that fields take, and how Python's values become the protocol's."""

import base64
import math
import os
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Optional, SupportsFloat, Union

# None restores a field's default, and the daemon reads any scalar from a string too.
Boolean = Union[bool, str, None]
Number = Union[SupportsFloat, str, None]
Duration = Union[Number, timedelta]
Text = Optional[str]
Cell = Union[Number, timedelta, datetime]
Data = Union[bytes, str, os.PathLike[str], None]
Items = Union[Iterable[Any], Number]
Value = Union[Cell, Data, Items]
Reply = dict[str, Any]

# The default of an argument that is not sent.
OMITTED: Any = object()


def encode(value: Any) -> Any:
    """Plain JSON values, with None for a number that is not finite."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, (bytes, bytearray, memoryview)):
        return base64.b64encode(value).decode()
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, datetime):
        return value.timestamp()
    if isinstance(value, Mapping):
        return {str(name): encode(item) for name, item in value.items()}
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars.
        return encode(value.tolist())
    if isinstance(value, Iterable):
        return [encode(item) for item in value]
    if isinstance(value, SupportsFloat):
        return encode(float(value))
    raise TypeError(f"a field cannot take a {type(value).__name__}")


def encode_field(name: str, value: Any) -> Any:
    if name == "data" and isinstance(value, os.PathLike):
        value = Path(value).read_bytes()
    encoded = encode(value)
    # As a whole field, null would mean the default: a chart would get no gap, and x=NaN no error.
    return "nan" if encoded is None and (value is not None or name == "value") else encoded


def encode_command(op: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """A trailing underscore is dropped from a name, so that `as_` is the field `as`."""
    named = {name.removesuffix("_"): value for name, value in fields.items()
             if value is not OMITTED}
    return {"op": op, **{name: encode_field(name, value) for name, value in named.items()}}
