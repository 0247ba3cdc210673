"""Names, numbers and files as people type and save them."""

import difflib
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TypeAlias, TypeVar

import webencodings

from dominosim._base.errors import InputError

Count: TypeAlias = int | float | str
Options: TypeAlias = Mapping[str, object] | None
Out: TypeAlias = str | os.PathLike[str] | None

LOG_LEVELS = ("games", "rounds", "moves")
MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
MAX_THREADS = 1024
MAX_FILE_BYTES = 1_000_000
LARGEST = 10**15  # of a rule option or an agent's parameter

_T = TypeVar("_T")
_SUFFIXES = {"k": 3, "m": 6, "b": 9, "g": 9}
_PLAIN = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,9})?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([, '\u2019])([0-9]{2,3}\1)*[0-9]{3}(\.[0-9]+)?")
# 1.000 and 1,500k each mean two things, depending on the writer's country.
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3}|,[0-9]{3} ?[kmbg])")
_DOTTED = re.compile(r"[+-]?[1-9][0-9]{0,2}(\.[0-9]{3})+")
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}


class _DefaultFolder(os.PathLike[str]):
    """Where the command line stores a run when it is given no --out."""

    def __fspath__(self) -> str:
        return os.path.join("results", "runs")


DEFAULT_FOLDER = _DefaultFolder()


def _squash(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff\u2010-\u2015]+", "", name).casefold()


def match_name(typed: object, names: Iterable[str], what: str) -> str:
    """Return the name meant, whatever the case, spaces and hyphens, or suggest the nearest."""
    choices = list(names)
    if typed in choices:
        return str(typed)
    squashed = {_squash(name): name for name in choices}
    wanted = _squash(str(typed))
    if wanted in squashed:
        return squashed[wanted]
    nearest = difflib.get_close_matches(wanted, squashed, n=1)
    hint = f" Did you mean '{squashed[nearest[0]]}'?" if nearest else ""
    known = f" Choose from: {', '.join(choices)}." if choices else " There are none."
    raise InputError(f"Unknown {what} '{typed}'.{hint}{known}")


def _clean(value: object) -> str:
    text = unicodedata.normalize("NFKC", str(value)).replace("\ufeff", "")
    return text.replace("\u2212", "-").strip().casefold()


def _decimal(text: str) -> Decimal | None:
    """Read digits with thousands separators or a decimal comma; None if they are no number."""
    text = re.sub(r"(?<=[0-9])_(?=[0-9])", "", text.strip())
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    elif _DOTTED.fullmatch(text) and text.count(".") > 1:
        text = text.replace(".", "")
    else:
        text = text.replace(",", ".", 1)
    try:
        return Decimal(text) if _PLAIN.fullmatch(text) else None
    except InvalidOperation:
        return None


def read_number(value: object) -> Decimal | None:
    """Read a number in any usual form, with a suffix such as k or M; None if it is no number."""
    text = _clean(value)
    power = _SUFFIXES.get(text[-1:], 0)
    if (number := _decimal(text[:-1] if power else text)) is None:
        return None
    sign, digits, exponent = number.as_tuple()
    return Decimal((sign, digits, int(exponent) + power))


def is_ambiguous(value: object) -> bool:
    """Whether a whole number that is written like this could be read in two ways."""
    return isinstance(value, str) and bool(_AMBIGUOUS.fullmatch(_clean(value)))


def refuse_ambiguous(value: object, name: str) -> None:
    if is_ambiguous(value):
        raise InputError(
            f"{name} '{str(value).strip()}' is ambiguous: its separator may mark decimals or "
            "thousands. Write plain digits, such as 1500."
        )


def parse_count(value: object, name: str, low: int = 1, high: int = MAX_GAMES) -> int:
    """Read a whole number such as 1000, 1e6, 1_000_000, 1,000,000, 250k or 10M."""
    if type(value) is int and low <= value <= high:
        return value
    refuse_ambiguous(value, name)
    number = read_number(value)
    if number is not None and not low <= number <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}, not {str(value).strip()}.")
    if number is None or number != number.to_integral_value():
        raise InputError(
            f"{name} must be a whole number, such as 8, 250k or 1e6, not '{str(value).strip()}'."
        )
    return int(number)


def parse_rate(value: object, name: str) -> float:
    """Read a share strictly between 0 and 1, written as 35% or 0.35."""
    text = _clean(value)
    number = _decimal(text.removesuffix("%").replace(",", "."))
    if number is None:
        raise InputError(f"{name} must be a rate, such as 35% or 0.35, not '{value}'.")
    if not text.endswith("%") and 1 <= number < 100:
        raise InputError(
            f"{name} '{text}' is ambiguous: a rate without a percent sign must be below 1. "
            f"For {text} percent, write {text}% or {number / 100}."
        )
    rate = float(number / 100 if text.endswith("%") else number) if 0 < number < 100 else 0
    if not 0 < rate < 1:
        raise InputError(f"{name} must be above 0% and below 100%, not {text}.")
    return rate


# These three read rule options and agents' parameters, and return None for nonsense.
def parse_real(given: object) -> float | None:
    text = _clean(given)
    number = read_number(text.removesuffix("%"))
    return None if number is None else float(number.scaleb(-2) if text.endswith("%") else number)


def parse_whole(given: object) -> int | None:
    try:
        return parse_count(given, "", -LARGEST, LARGEST)
    except InputError:
        return None


def parse_flag(given: object) -> bool | None:
    return _FLAGS.get(str(given).strip().lower())


def parse_games(value: object) -> int:
    return parse_count(value, "games")


def parse_seed(value: object) -> int:
    return parse_count(value, "seed", 0, MAX_SEED)


def parse_players(value: object) -> int | None:
    """Read a number of players. The rules say how many they allow."""
    return None if value is None else parse_count(value, "players", 0)


def parse_log(value: object) -> str:
    return match_name(value, LOG_LEVELS, "log level")


def parse_threads(value: object) -> int:
    """Read a number of threads; None means one for each core that this process may use."""
    if value is not None:
        return parse_count(value, "threads", 1, MAX_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def parse_agents(agents: Iterable[_T]) -> list[_T]:
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise InputError(f"agents must be a list, such as ['greedy', 'random'], not {agents!r}.")
    return list(agents)


def parse_path(value: str | os.PathLike[str], name: str) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value).strip() or "\0" in str(value):
        raise InputError(f"{name} must be a path, not {value!r}.")
    return Path(os.path.expanduser(value))


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Read UTF-8, or what a byte-order mark says."""
    return str(webencodings.decode(data, webencodings.UTF8, errors)[0])


def read_text(path: str | os.PathLike[str], what: str, most: int = MAX_FILE_BYTES) -> str:
    """Read a small text file, whatever its byte-order mark and line ends."""
    try:
        with parse_path(path, what).open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"Cannot read the {what} '{path}': {error.strerror}.") from None
    if len(data) > most:
        raise InputError(f"The {what} '{path}' is over the limit of {most:,} bytes.")
    try:
        text = decode_text(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"The {what} '{path}' is not UTF-8 text, at line {line}. Save it as UTF-8."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
