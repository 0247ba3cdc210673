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
        value = json.loads(decode_text(data), parse_float=_number)
    except RecursionError:
        raise InputError("The request is nested too deeply: three levels are enough.") from None
    except ValueError as error:
        raise InputError(f"The request is not JSON in UTF-8: {error}.") from None
    _check(value, schema, "")
    return {key: entry for key, entry in value.items() if entry is not None}


def _number(text: str) -> float:
    """Some languages write every number with a point, and JSON Schema takes 2.0 for an integer."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def _check(value: Any, schema: Schema, path: str) -> None:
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
            _check(item, schema["items"], f"{path}[{index}]")
    elif kind == "object":
        _check_entries(value, schema, path)


def _check_entries(value: dict[str, Any], schema: Schema, path: str) -> None:
    known = schema.get("properties", {})
    for key, entry in value.items():
        if not (inner := known.get(key) or schema["additionalProperties"]):
            meant = match_name(key[:100], known, "key")
            raise InputError(f"Write the key '{key[:100]}' as '{meant}'.")
        _check(entry, inner, f"{path}.{key[:100]}" if path else key)
    if missing := [f"'{key}'" for key in schema.get("required", ()) if key not in value]:
        raise InputError(f"{_name(path)} lacks {listed(missing)}.")


def _name(path: str) -> str:
    return f"'{path}'" if path else "The request"
