"""The TOML files that users write, within limits that keep reading them quick."""

import re
import tomllib
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.inputs import is_ambiguous

MAX_DEPTH = 32
MAX_DIGITS = 100
# Python's reader takes time and memory in the square of a key's parts, so they are counted first.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_DEPTH}}}"""
)
_TOO_DEEP = f"It is nested too deeply: the limit is {MAX_DEPTH} levels."


def parse_toml(text: str) -> dict[str, Any]:
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"The key at line {line} has more than the limit of {MAX_DEPTH} parts.")
    try:
        document = tomllib.loads(text, parse_float=_float_or_text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except tomllib.TOMLDecodeError as error:
        hint = ""
        if place := re.search(r"at line (\d+)", str(error)):
            shown = text.split("\n")[int(place[1]) - 1].strip()[:80]
            hint = f" The line is: {ascii(shown)[1:-1]}"
        raise InputError(
            f"It is not valid TOML: {error}.{hint}\n"
            'Text, and numbers such as "250k" or "35%", need plain quotes.'
        ) from None
    except ValueError:  # from Python's own limit on digits
        raise InputError(f"It has a number of more than {MAX_DIGITS} digits.") from None
    _check(document, "", 0)
    return document


def _float_or_text(typed: str) -> float | str:
    """1.000 stays as it was typed, so that whatever needs a whole number can refuse it."""
    return typed if is_ambiguous(typed) else float(typed)


def _check(value: object, key: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(value, dict):
        for name, item in value.items():
            _check(item, name, depth + 1)
    elif isinstance(value, list):
        for item in value:
            _check(item, key, depth + 1)
    elif isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
        raise InputError(f"The key '{key}' has a number of more than {MAX_DIGITS} digits.")


def line_of(text: str, key: str) -> int | None:
    """The first line that sets a key, or opens a table of that name."""
    setting = re.compile(rf"""(?<![\w-])["']?{re.escape(key)}["']?\s*[=.\]]""")
    lines = (line.partition("#")[0] for line in text.split("\n"))
    return next((number for number, line in enumerate(lines, 1) if setting.search(line)), None)
