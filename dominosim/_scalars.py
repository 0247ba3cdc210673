"""Values of rule options and agent parameters. Each parser returns None for nonsense."""

from dominosim._errors import InputError
from dominosim._inputs import parse_count, read_number

LARGEST = 10**15

_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


def parse_real(given: object) -> float | None:
    number = read_number(given)
    return None if number is None else float(number)


def parse_whole(given: object) -> int | None:
    try:
        return parse_count(given, "", -LARGEST, LARGEST)
    except InputError:
        return None


def parse_flag(given: object) -> bool | None:
    return _FLAGS.get(str(given).strip().lower())
