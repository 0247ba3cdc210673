"""JSON from another program, checked against the few keywords of JSON Schema that we publish.

A general validator would take longer than most agents take to choose a move.
"""

import json
from collections.abc import Mapping
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.inputs import decode_text, match_name
from dominosim._base.text import listed

MAX_REQUEST_BYTES = 65_536
TOO_LARGE = f"The request is over the limit of {MAX_REQUEST_BYTES:,} bytes."

Schema = Mapping[str, Any]
Trail = tuple["Trail", str | int] | None  # the way to a value, put in words only for an error

_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    type(None): "null",
}


def read_json(data: bytes, schema: Schema) -> dict[str, Any]:
    """Read an object that fits the schema. An entry that is null is left out."""
    if len(data) > MAX_REQUEST_BYTES:
        raise InputError(TOO_LARGE)
    try:
        value = _DECODER.decode(decode_text(data))
    except RecursionError:
        raise InputError("The request is nested too deeply: three levels are enough.") from None
    except ValueError as error:
        raise InputError(f"The request is not JSON in UTF-8: {error}.") from None
    _check(value, schema, None)
    return {key: entry for key, entry in value.items() if entry is not None}


def _number(text: str) -> float:
    """Some languages write every number with a point, and JSON Schema takes 2.0 for an integer."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


_DECODER = json.JSONDecoder(parse_float=_number)


def _check(value: Any, schema: Schema, path: Trail) -> None:
    kind, allowed = _TYPES[type(value)], schema["type"]
    if kind not in allowed:
        kinds = [allowed] if isinstance(allowed, str) else [k for k in allowed if k != "null"]
        raise InputError(f"{_name(path)} must be a JSON {listed(kinds, 'or')}, not this {kind}.")
    if kind == "string" and len(value) > schema["maxLength"]:
        raise InputError(f"{_name(path)} is over the limit of {schema['maxLength']:,} characters.")
    if kind == "array":
        if len(value) > schema["maxItems"]:
            raise InputError(f"{_name(path)} is over the limit of {schema['maxItems']:,} items.")
        for index, item in enumerate(value):
            _check(item, schema["items"], (path, index))
    elif kind == "object":
        _check_entries(value, schema, path)


def _check_entries(value: dict[str, Any], schema: Schema, path: Trail) -> None:
    known, others = schema.get("properties", {}), schema["additionalProperties"]
    for key, entry in value.items():
        if not (inner := known.get(key, others)):
            meant = match_name(key[:100], known, "key")
            raise InputError(f"Write the key '{key[:100]}' as '{meant}'.")
        _check(entry, inner, (path, key))
    if missing := [f"'{key}'" for key in schema.get("required", ()) if key not in value]:
        raise InputError(f"{_name(path)} lacks {listed(missing)}.")


def _name(path: Trail) -> str:
    text = ""
    while path:
        path, step = path
        text = (f"[{step}]" if isinstance(step, int) else f".{step[:100]}") + text
    return f"'{text[1:]}'" if text else "The request"
