"""The lines of a record as people type and paste them, and the names of its seats."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.text import listed, printable

_LONGEST_LINE = 2000
_MOST_QUOTED = 60
_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u02bc\u00b4", "'")
    | dict.fromkeys('*`"\u201c\u201d', " ")  # what chats and spreadsheets put round text
)
# A quotation's or a list's mark, or a heading's rule.
_ORNAMENTS = re.compile(r"^(?:[-=>\u2022\u00b7 ]|[0-9]{1,3}[.)] )+|[-=,; ]+$")


class RecordLine(NamedTuple):
    number: int
    typed: str  # without any comment
    text: str  # that, as `plainly` gives it

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Add the line to any complaint about it."""
        try:
            yield
        except (InputError, IllegalMoveError) as error:
            shown = self.typed[:_MOST_QUOTED] + "..." * (len(self.typed) > _MOST_QUOTED)
            raise InputError(f"line {self.number}, '{printable(shown)}': {error}") from None


def plainly(typed: str) -> str:
    """In small letters, with no accents, single spaces, and one kind of dash."""
    letters = unicodedata.normalize("NFKD", typed.translate(_PLAIN).casefold())
    seen = (letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
    return _ORNAMENTS.sub("", " ".join("".join(seen).split()))


def lines_of(text: str) -> Iterator[RecordLine]:
    for number, whole in enumerate(text.split("\n"), 1):
        typed = " ".join(unicodedata.normalize("NFKC", whole).partition("#")[0].split())
        if len(typed) > _LONGEST_LINE:
            raise InputError(f"line {number} is over the limit of {_LONGEST_LINE:,} characters.")
        if plain := plainly(typed):
            yield RecordLine(number, typed, plain)


class Seats:
    """Who sits where. A name may be cut short, as long as it is still only one player's."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self._keys = [plainly(name).replace(" ", "") for name in names]
        if len({*self._keys} - {""}) < len(names):
            raise InputError("Give each seat a name of its own.")
        longest_first = sorted(self._keys, key=len, reverse=True)
        spaced = (" ?".join(map(re.escape, key)) for key in longest_first)
        # "Player 1 1-0" is not Player 11's.
        self.pattern = rf"(?:{'|'.join(spaced)})(?![^\W\d])(?!(?<=[0-9]) ?[-|/] ?[0-9])"

    def named(self, word: str) -> int | None:
        key = word.replace(" ", "")
        if key in self._keys:
            return self._keys.index(key)
        fitting = [seat for seat, whole in enumerate(self._keys) if key and whole.startswith(key)]
        return fitting[0] if len(fitting) == 1 else None

    def starting(self, text: str) -> tuple[int, str] | None:
        """The seat whose name starts some text, and the rest of it."""
        found = re.match(self.pattern, text) or re.match(r"[^\W\d]+", text)
        seat = self.named(found[0]) if found else None
        return None if not found or seat is None else (seat, text[found.end() :])

    def __str__(self) -> str:
        return listed([printable(name) for name in self.names], "or")
