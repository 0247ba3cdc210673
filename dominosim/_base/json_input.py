"""JSON from another program, checked against a JSON Schema."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import fastjsonschema
from fastjsonschema import JsonSchemaValueException

from dominosim._base.errors import InputError
from dominosim._base.inputs import decode_text, match_name
from dominosim._base.text import listed

MAX_REQUEST_BYTES = 65_536
TOO_LARGE = f"The request is over the limit of {MAX_REQUEST_BYTES:,} bytes."

Schema = Mapping[str, Any]

# The keywords that are used are all in draft 4, which takes no float for an integer.
_DRAFT = {"$schema": "http://json-schema.org/draft-04/schema"}
_compiled: dict[int, tuple[Schema, Callable[[object], object]]] = {}  # by the schema's id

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
        _validator(schema)(value)
    except JsonSchemaValueException as mismatch:
        raise InputError(_in_words(mismatch)) from None
    except RecursionError:
        raise InputError("The request is nested too deeply: three levels are enough.") from None
    except ValueError as error:
        raise InputError(f"The request is not JSON in UTF-8: {error}.") from None
    return {key: entry for key, entry in value.items() if entry is not None}


def _number(text: str) -> float:
    """Some languages write every number with a point, and JSON Schema takes 2.0 for an integer."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


_DECODER = json.JSONDecoder(parse_float=_number)


def _validator(schema: Schema) -> Callable[[object], object]:
    """A schema must be a constant, since it is compiled once and kept."""
    if id(schema) not in _compiled:
        _compiled[id(schema)] = schema, fastjsonschema.compile({**schema, **_DRAFT})
    return _compiled[id(schema)][1]


def _in_words(mismatch: JsonSchemaValueException) -> str:
    value, wanted = mismatch.value, mismatch.rule_definition
    path = str(mismatch.name).partition(".")[2]
    name = f"'{path[:100]}'" if path else "The request"
    if mismatch.rule == "type":
        kinds = [wanted] if isinstance(wanted, str) else [k for k in wanted if k != "null"]
        return f"{name} must be a JSON {listed(kinds, 'or')}, not this {_TYPES[type(value)]}."
    if unit := {"maxLength": "characters", "maxItems": "items"}.get(str(mismatch.rule)):
        return f"{name} is over the limit of {wanted:,} {unit}."
    if mismatch.rule not in ("required", "additionalProperties"):
        return f"{name}{mismatch.message.removeprefix(str(mismatch.name))}."
    known = mismatch.definition["properties"]
    if strays := [key[:100] for key in value if key not in known]:
        return f"Write the key '{strays[0]}' as '{match_name(strays[0], known, 'key')}'."
    return f"{name} lacks {listed([repr(key) for key in wanted if key not in value])}."
