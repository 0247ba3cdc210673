"""Numbers and flags, given as Python values or as text. Each parser returns None for nonsense."""

import math
import re

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")
_THOUSAND_SUFFIX = re.compile(r"(.*\d)\s*([kKM])")
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


def parse_real(given: object) -> float | None:
    text, scale = str(given).strip(), 1
    if suffixed := _THOUSAND_SUFFIX.fullmatch(text):
        text, scale = suffixed[1], 10**6 if suffixed[2] == "M" else 10**3
    if _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    try:
        number = float(text) * scale
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def parse_whole(given: object) -> int | None:
    # Much of the world writes a thousand as 1.000, so that must not pass for 1.
    if isinstance(given, str) and re.fullmatch(r"\d+\.\d{3}", given.strip()):
        return None
    number = parse_real(given)
    return int(number) if number is not None and number.is_integer() else None


def parse_flag(given: object) -> bool | None:
    return _FLAGS.get(str(given).strip().lower())
