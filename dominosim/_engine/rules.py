"""Rules as data: the kinds of option, presets, and what every family's rules must say."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache
from typing import Any, ClassVar, NamedTuple

from dominosim._base.errors import InputError
from dominosim._base.inputs import match_name, parse_flag, parse_whole, refuse_ambiguous
from dominosim._base.text import as_typed, printable

Value = int | bool | str
Values = dict[str, Value]
ByPlayers = Value | tuple[Value, ...]  # a tuple has a value for each player count, from two up

SUITS = 16
WHOLE_SUIT = (1 << SUITS) - 1  # the mask of all its halves
MAX_TILES = SUITS * (SUITS + 1) // 2
MAX_PLAYERS = 8
MAX_ROUNDS = 1000
NO_TARGET = 2**31 - 1
# Two places for the lead and two for each spinner, rounded up to whole groups of four.
MAX_PLACES = 36


@dataclass(frozen=True)
class Option(ABC):
    """Declared as the default of the field that carries it to the kernels."""

    summary: str
    _: KW_ONLY
    key: str = ""  # what users call it, if not the field's name
    code: Callable[[Any], int] | None = None  # the field's value, if not the obvious one
    # For an option that came after the first release: the value that gives the behaviour before
    # it. That is its value in a preset, or a stored run, that does not name it.
    absent: Value | None = None

    @property
    @abstractmethod
    def values(self) -> str: ...

    @abstractmethod
    def parse(self, key: str, given: object) -> Value: ...

    def field_value(self, value: Value) -> int:
        return self.code(value) if self.code else int(value)


@dataclass(frozen=True)
class Number(Option):
    """A whole number from `low` to `high`, or one of a few `words`."""

    low: int
    high: int | None = None
    words: tuple[str, ...] = ()
    spelled: Callable[[str], str] = str  # turns other ways to write a number into digits

    @property
    def values(self) -> str:
        span = f"{self.low} or more" if self.high is None else f"{self.low} to {self.high:,}"
        return ", or ".join((span, *self.words))

    def parse(self, key: str, given: object) -> Value:
        if (word := str(given).strip().lower()) in self.words:
            return word
        refuse_ambiguous(word, f"In rule '{key}',")
        number = parse_whole(self.spelled(word))
        if number is None or number < self.low or (self.high is not None and number > self.high):
            raise InputError(f"Rule '{key}' takes a whole number, {self.values}; got '{given}'.")
        return number


@dataclass(frozen=True)
class Choice(Option):
    """One of a list. The engine numbers words in the order given here."""

    choices: tuple[str | int, ...]

    @property
    def values(self) -> str:
        return ", ".join(map(str, self.choices))

    def parse(self, key: str, given: object) -> Value:
        refuse_ambiguous(given, f"In rule '{key}',")
        by_text: dict[str, Value] = {str(choice): choice for choice in self.choices}
        number = parse_whole(none_as_zero(str(given)) if 0 in self.choices else given)
        typed = given if number is None else number
        return by_text[match_name(typed, by_text, f"value of rule '{key}':")]

    def field_value(self, value: Value) -> int:
        if self.code or not isinstance(value, str):
            return super().field_value(value)
        return self.choices.index(value)


@dataclass(frozen=True)
class Flag(Option):
    @property
    def values(self) -> str:
        return "true, false"

    def parse(self, key: str, given: object) -> Value:
        flag = parse_flag(given)
        if flag is None:
            raise InputError(f"Rule '{key}' takes true or false; got '{given}'.")
        return flag


def option(kind: Option) -> Any:
    """Declare a field of a family's options to be set by users."""
    return kind


def none_as_zero(text: str) -> str:
    return "0" if text.strip().lower() == "none" else text


def _set_as_number(text: str) -> str:
    """Read `double-9` and `double nine`."""
    name = re.sub(r"^double[\s_\u2010-\u2015-]*", "", text)
    return {"six": "6", "nine": "9", "twelve": "12", "fifteen": "15"}.get(name, name)


SET = option(
    Number("the highest double in the set", 2, SUITS - 1, key="set", spelled=_set_as_number)
)


class Correction(NamedTuple):
    """What a preset said before it was put right. Rules stored then lack the option `since`."""

    since: str
    before: Values


@dataclass(frozen=True)
class Preset:
    summary: str
    options: Mapping[str, ByPlayers]
    # The defaults that depend on the options that a user gives.
    follow: Callable[[Mapping[str, Value]], Values] = lambda _given: {}
    correction: Correction | None = None

    def changed(self, summary: str, **changes: Any) -> "Preset":
        follow, correction = changes.pop("follow", self.follow), changes.pop("correction", None)
        return Preset(summary, {**self.options, **changes}, follow, correction)


class FirstTile(NamedTuple):
    """The tile that picks the first mover, and the changes that take that job from it."""

    name: str
    without: Values


def for_players(options: Mapping[str, ByPlayers], players: int) -> Values:
    return {key: v[players - 2] if isinstance(v, tuple) else v for key, v in options.items()}


def tiles_in_set(highest: int) -> int:
    return (highest + 1) * (highest + 2) // 2


@dataclass(frozen=True)
class Rules(ABC):
    """Every option's value, for one number of players. Each family has a subclass."""

    preset: str
    players: int
    options: Mapping[str, Value]
    name: str = field(default="", compare=False)  # a rules file's label for them

    family: ClassVar[str]
    declared: ClassVar[type]  # the class whose fields are its options
    presets: ClassVar[Mapping[str, Preset]]
    table_sizes: ClassVar[range]
    usual_players: ClassVar[int]
    sign: ClassVar[int]  # 1 where the highest score wins, and -1 where the lowest does
    has_engine: ClassVar[bool]  # a tile is on the table before the first turn

    @property
    @abstractmethod
    def max_places(self) -> int: ...

    @property
    @abstractmethod
    def first_tile(self) -> FirstTile | None:
        """None unless the tiles choose who moves first."""

    @property
    def set_aside(self) -> int:
        """How many tiles are left out of the shuffle."""
        return 0

    def due_leader(self, round: int) -> int | None:
        """The seat that must lead a round, if the options alone say."""
        return None

    def lead_is_forced(self, first_round: bool, after_block: bool, tied: bool = False) -> bool:
        """Whether the best tile dealt must be led. A block is `tied` if nobody won it."""
        return False

    @abstractmethod
    def check(self) -> None:
        """Raise InputError for a combination of options that cannot be played."""

    def check_new(self) -> None:  # noqa: B027 (a family need not have any)
        """Likewise for one that misleads. Stored rules are spared this, since they must open."""

    @abstractmethod
    def _idle_options(self, usual: Mapping[str, Value]) -> Iterator[tuple[str, str]]:
        """Each option that would play the same with its `usual` value, and why."""

    @property
    def idle_changes(self) -> list[str]:
        """A sentence for each change to the preset that cannot matter, with the reason."""
        reasons: dict[str, str] = {}
        for key, why in self._idle_options(self.defaults(self.preset, self.players, self.options)):
            reasons.setdefault(key, why)
        return [
            f"{key}={as_typed(value)} has no effect under these rules: {reasons[key]}."
            for key, value in self.changes.items()
            if key in reasons
        ]

    def lanes_obstacle(self) -> str | None:
        """What keeps these rules from being played in lanes, if anything."""
        return f"{self.family} games"

    def derived_fields(self) -> dict[str, int]:
        """The fields of the kernels' `RuleSet` that are no option."""
        return {
            "players": self.players,
            "tiles": tiles_in_set(int(self.options["set"])),
            "set_aside": self.set_aside,
            "sign": self.sign,
        }

    @classmethod
    def known_options(cls) -> dict[str, Option]:
        return {option.key: option for option in _options_by_field(cls.declared).values()}

    @classmethod
    def absent_options(cls) -> Values:
        return {
            k: each.absent for k, each in cls.known_options().items() if each.absent is not None
        }

    @classmethod
    def preset_options(cls, preset: str) -> dict[str, ByPlayers]:
        """Every option, in the order declared."""
        values = {**cls.absent_options(), **cls.presets[preset].options}
        return {key: values[key] for key in cls.known_options()}

    @classmethod
    def defaults(cls, preset: str, players: int, given: Mapping[str, Value]) -> Values:
        """The preset's values, some of which follow the options that are given."""
        return for_players(cls.preset_options(preset), players) | cls.presets[preset].follow(given)

    @classmethod
    def following(cls, preset: str) -> set[str]:
        """The options whose defaults depend on others."""
        return set(cls.presets[preset].follow(dict.fromkeys(cls.known_options(), 1)))

    @property
    def fields(self) -> dict[str, int]:
        """The value of each field of the kernels' `RuleSet` that these rules use."""
        declared = _options_by_field(self.declared).items()
        own = {name: option.field_value(self.options[option.key]) for name, option in declared}
        return own | self.derived_fields()

    @property
    def teams(self) -> bool:
        return bool(self.options.get("teams"))

    @property
    def sides(self) -> int:
        return 2 if self.teams else self.players

    @property
    def changes(self) -> Values:
        """The fewest options that turn the preset into these rules."""
        defaults = self.defaults(self.preset, self.players, self.options)
        return {key: value for key, value in self.options.items() if value != defaults[key]}

    @property
    def main_options(self) -> Values:
        """All but the later options that are not in use."""
        absent = self.absent_options()
        return {k: value for k, value in self.options.items() if value != absent.get(k)}

    def describe(self) -> str:
        shown = self.main_options | self.changes
        options = " ".join(f"{key}={as_typed(shown[key])}" for key in self.options if key in shown)
        title = f"{printable(self.name)} ({self.preset})" if self.name else self.preset
        return f"{title}, {self.players} players: {options}"

    def to_dict(self) -> dict[str, Any]:
        return {"preset": self.preset, "players": self.players, "options": dict(self.options)}

    def __hash__(self) -> int:
        return hash((self.preset, self.players, frozenset(self.options.items())))


@cache
def _options_by_field(declared: type) -> dict[str, Option]:
    options = {name: each for name, each in vars(declared).items() if isinstance(each, Option)}
    return {name: replace(each, key=each.key or name) for name, each in options.items()}


def rule_flags(changes: Mapping[str, Value]) -> str:
    return " ".join(f"--rule {key}={as_typed(value)}" for key, value in changes.items())
