"""Every rule option, and the values that it takes."""

from dataclasses import dataclass

from dominosim._errors import InputError
from dominosim._names import match_name
from dominosim._scalars import parse_flag, parse_whole

Value = int | bool | str

MAX_ROUNDS = 1000
PLAYERS = {"line": range(2, 5), "train": range(2, 9)}


@dataclass(frozen=True)
class Number:
    """A whole number from `low` to `high`, or one of a few `words`."""

    summary: str
    low: int
    high: int | None = None
    words: tuple[str, ...] = ()

    @property
    def values(self) -> str:
        span = f"{self.low} or more" if self.high is None else f"{self.low} to {self.high:,}"
        return ", or ".join((span, *self.words))

    def parse(self, key: str, given: object) -> Value:
        if (word := str(given).strip().lower()) in self.words:
            return word
        number = parse_whole(given)
        if number is None or number < self.low or (self.high is not None and number > self.high):
            raise InputError(f"Rule '{key}' takes a whole number, {self.values}; got '{given}'.")
        return number


@dataclass(frozen=True)
class Choice:
    """One of a list. The engine numbers words in the order given here."""

    summary: str
    choices: tuple[str, ...] | tuple[int, ...]

    @property
    def values(self) -> str:
        return ", ".join(map(str, self.choices))

    def parse(self, key: str, given: object) -> Value:
        by_text: dict[str, Value] = {str(choice): choice for choice in self.choices}
        number = parse_whole(given)
        typed = given if number is None else number
        return by_text[match_name(typed, by_text, f"value of rule '{key}':")]


@dataclass(frozen=True)
class Flag:
    summary: str
    values = "true, false"

    def parse(self, key: str, given: object) -> Value:
        flag = parse_flag(given)
        if flag is None:
            raise InputError(f"Rule '{key}' takes true or false; got '{given}'.")
        return flag


_SET = Number("the highest double in the set", 2, 15)

OPTIONS: dict[str, dict[str, Number | Choice | Flag]] = {
    "line": {
        "set": _SET,
        "hand": Number("tiles dealt to each player", 1),
        "lead": Choice("who leads a round", ("lot", "winner", "rotate", "double")),
        "spinners": Choice("which doubles open two more ends", ("none", "first", "all")),
        "draws": Number("the most draws in a turn", 0, words=("all",)),
        "reserve": Number("tiles that are never drawn", 0),
        "multiple": Choice("a play scores a count that is a multiple of this; 0: never", (5, 3, 0)),
        "award": Choice("what the winner of a round gets", ("difference", "total", "none")),
        "target": Number("the score that ends the game; 0: none", 0, 10_000),
        "rounds": Number("the most rounds in a game", 1, MAX_ROUNDS),
        "teams": Flag("seats 0 and 2 play against seats 1 and 3"),
    },
    "train": {
        "set": _SET,
        "hand": Number("tiles dealt to each player", 2),
        "engine": Choice("which double starts a round", ("heaviest", "countdown")),
        "starter": Choice("who moves first after a heaviest engine", ("holder", "rotate")),
        "opening": Choice("what a player's first turn is", ("chain", "longest", "single")),
        "shared": Flag("add the public Mexican train"),
        "cover": Choice("who gets the first go at covering a double", ("next", "self")),
        "blank": Number("the penalty for holding 0-0", 0, 100),
        "rounds": Number("rounds in a game", 1, MAX_ROUNDS),
    },
}
