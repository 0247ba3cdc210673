"""An agent's parameters: their defaults, their limits, and reading a typed value."""

from dataclasses import dataclass
from typing import Any

from dominosim._errors import InputError
from dominosim._names import match_name
from dominosim._scalars import LARGEST, parse_flag, parse_real, parse_whole

Setting = bool | int | float | str


@dataclass(frozen=True)
class Parameter:
    """The type of `default` is the parameter's type. A kernel gets one of `choices` by index."""

    default: Setting
    summary: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    family: str | None = None  # the one family of games in which it matters, if so

    def parse(self, name: str, given: object) -> Setting:
        if self.choices:
            return match_name(given, self.choices, f"value of {name}:")
        if isinstance(self.default, str):
            return str(given).strip()
        if isinstance(self.default, bool):
            if (flag := parse_flag(given)) is None:
                raise InputError(f"{name} takes true or false; got '{given}'.")
            return flag
        whole = isinstance(self.default, int)
        number = parse_whole(given) if whole else parse_real(given)
        low = -LARGEST if self.low is None else self.low
        high = LARGEST if self.high is None else self.high
        if number is None or not low <= number <= high:
            kind = "a whole number" if whole else "a number"
            bounded = number is not None or self.low is not None
            span = f" from {low:,} to {high:,}" if bounded else ""
            raise InputError(f"{name} takes {kind}{span}; got '{given}'.")
        return number


def parameter(default: Setting, summary: str, **limits: Any) -> Any:
    """Declare a field of a compiled agent's record to be a parameter."""
    return Parameter(default, summary, **limits)
