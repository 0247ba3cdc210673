"""What the lines under a record's heading say, before any of it is checked against the rules."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import NamedTuple

from dominosim._base.errors import InputError
from dominosim._base.pieces import SPELLED, Event, Move, Tile
from dominosim._base.text import printable
from dominosim._engine.records import NOBODY
from dominosim._engine.rules import MAX_TILES, Rules
from dominosim._review.record.heading import is_heading
from dominosim._review.record.lines import RecordLine, Seats

_COUNTS = {"a": 1, "once": 1, "again": 1, "twice": 2} | {w: n for n, w in enumerate(SPELLED) if n}
_ROUND = re.compile(r"(?:new |next )?(?:round|deal|hand) ?(?:no\.? ?)?([0-9]{1,4})? ?[:.]?")
_SCORES = re.compile(r"scores? ?(?:[:=]|(?=[0-9]))(.*)")
_TILE = r"[\[(]? ?([0-9]{1,2}) ?(?:[-|:/x]|,(?= ?[0-9]+ ?[\])])) ?([0-9]{1,2})(?![0-9])(?: ?[\])])?"
_TWO_DIGITS = r"([0-9])([0-9])(?![0-9]| ?(?:tiles|times|points|pts))"
_DOUBLE = re.compile(rf"double[- ]?([0-9]{{1,2}}|{'|'.join(SPELLED)})")
_VERBS = {
    "deal": r"holds|held|holding|has|had|have|hold|gets|got|(?:is |was )?dealt|(?:'s )?hand",
    "engine": r"engine(?: is)?",
    "draw": r"draws?|drew|picks? up|picked up|takes|took",
    "pass": r"pass(?:es|ed)?|knock(?:s|ed)?|(?:can't|cannot|couldn't) (?:go|play)",
    "play": r"plays?|played|lays?|laid|leads?|led|(?:open|start|cover)(?:s|ed)?(?: it)? with",
}
_VERB = re.compile("|".join(rf"(?P<{key}>{words})(?![a-z])" for key, words in _VERBS.items()))
# The rules work all of these out for themselves.
_ASIDE = re.compile(
    r"[-:!>() ]+|(?:an?|the|tiles?|from|boneyard|(?:goes |went |is )?out|domino(?:e[sd])?"
    r"|capicua|blocks?|blocked|wins|won|game|round|marks train [0-9])(?![a-z])"
)
_BREAK = re.compile(r"(?:[,;.& ]|(?:and|then)(?![a-z]))+")  # a name may follow
_PLACE = re.compile(
    r" ?(?:@|(?:onto|on|at|to|against)(?![a-z])) ?"
    r"(.+?)(?= ?(?:[,;!(.]|$)| (?:and|then|for|scor\w*)\b| \+)"
)
_POINTS = re.compile(
    r"(?:for |scor(?:es|ed|ing) |\+)?([0-9]{1,3})(?![0-9]| ?[-|/])(?: ?(?:points?|pts))?"
)
_HOW_MANY = re.compile(rf"([0-9]{{1,3}}|{'|'.join(_COUNTS)})(?!\w)(?: times?)?")
_EXAMPLES = "'{0} holds 6-4 5-5', '{0} 6-4 on the 6', '{0} draws 4-1' or '{0} passes'"


class WrittenEvent(NamedTuple):
    line: RecordLine
    event: Event
    on_bare_number: bool  # as in "on 1", which is read as a place


@dataclass
class WrittenRound:
    line: RecordLine
    number: int | None = None  # as written
    scores: tuple[RecordLine, list[int]] | None = None
    hands: dict[int, tuple[RecordLine, list[Tile]]] = field(default_factory=dict)
    events: list[WrittenEvent] = field(default_factory=list)


def read_rounds(lines: Sequence[RecordLine], seats: Seats, rules: Rules) -> list[WrittenRound]:
    # Some write 64 for 6-4. Among other tiles, it would be a play's points.
    has_dashes = any(re.search(_TILE, line.text) for line in lines if not _SCORES.match(line.text))
    tile = re.compile(_TILE if has_dashes else _TWO_DIGITS)
    rounds: list[WrittenRound] = []
    holder = None  # of a hand that the next line may go on with
    for line in lines:
        with line.blamed():
            heading = _ROUND.fullmatch(line.text)
            if not rounds or (heading and (rounds[-1].hands or rounds[-1].events)):
                rounds.append(WrittenRound(line))
            if heading:
                rounds[-1].number = int(heading[1]) if heading[1] else None
            elif scores := _SCORES.match(line.text):
                if rounds[-1].events:  # they are written as a round ends
                    rounds.append(WrittenRound(line))
                rounds[-1].scores = line, _read_scores(scores[1], seats, rules)
            else:
                holder = _Sentence(line, rounds[-1], seats, rules, tile).read(holder)
    return [each for each in rounds if each.hands or each.events]


def scores_example(rules: Rules) -> str:
    return f"scores: {' '.join(str(25 * (seat % 2)) for seat in range(rules.players))}"


def _read_scores(text: str, seats: Seats, rules: Rules) -> list[int]:
    """By seat. With teams, one for each side will do."""
    pairs = re.findall(rf"(?<!\w)({seats.pattern}|[^\W\d]+)\W*([0-9]{{1,8}})", text)
    by_seat = {seats.named(name): int(score) for name, score in pairs}
    if not re.search(r"[^\W\d]", text):
        by_seat = dict(enumerate(map(int, re.findall("[0-9]{1,8}", text))))
    by_side = {seat % rules.sides: score for seat, score in by_seat.items() if seat is not None}
    whole = len(by_seat) in (rules.sides, rules.players) and len(by_side) == rules.sides
    if not whole or None in by_seat:
        raise InputError(f"Give a score for each seat, in their order: '{scores_example(rules)}'.")
    scores = [by_side[seat % rules.sides] for seat in range(rules.players)]
    if any(by_seat.get(seat, score) != score for seat, score in enumerate(scores)):
        raise InputError(f"Partners sit opposite and share a score: '{scores_example(rules)}'.")
    return scores


class _Sentence:
    """A line that says what one player, or several, held and did."""

    def __init__(
        self,
        line: RecordLine,
        round: WrittenRound,
        seats: Seats,
        rules: Rules,
        tile: re.Pattern[str],
    ) -> None:
        self._line, self._round, self._seats, self._rules = line, round, seats, rules
        self._tile, self._rest = tile, line.text
        self._seat, self._action = NOBODY, "play"

    def read(self, holder: int | None) -> int | None:
        """Return the seat whose hand it ends with, if it does."""
        if holder is not None and self._tile.match(self._rest):
            self._seat, self._action = holder, "deal"
        elif not self._name() and is_heading(self._line):
            raise InputError("A record is one game, with one heading. Move this line to the top.")
        while self._rest:
            if self._take(_BREAK):
                self._name()
            elif not (self._tiles() or self._verb() or self._take(_ASIDE)):
                raise self._puzzled()
        return self._seat if self._action == "deal" else None

    def _puzzled(self) -> InputError:
        word = printable(self._rest.split()[0][:20])
        if self._seat == NOBODY:
            return InputError(f"Start it with a player, {self._seats}, or with # for a comment.")
        examples = _EXAMPLES.format(printable(self._seats.names[self._seat]))
        return InputError(f"'{word}' is not understood. Write as in {examples}.")

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._rest):
            self._rest = self._rest[found.end() :].lstrip()
        return found

    def _add(self, action: str, *fields: int, on_bare_number: bool = False) -> None:
        set_aside = action == "engine" and self._rules.set_aside
        if self._seat == NOBODY and not set_aside:
            raise InputError(f"Say who did this: {self._seats}.")
        event = Event(NOBODY if set_aside else self._seat, action, *fields)
        self._round.events.append(WrittenEvent(self._line, event, on_bare_number))

    def _name(self) -> bool:
        if found := self._seats.starting(self._rest):
            self._seat, self._rest, self._action = found[0], found[1].lstrip(), "play"
        return bool(found)

    def _verb(self) -> bool:
        if not (found := self._take(_VERB)):
            return False
        self._action = str(found.lastgroup)
        if self._action == "pass":
            self._add("pass")
        elif self._action == "draw":
            self._unnamed_draws()
        elif self._action == "play" and self._take(re.compile(r"it\b|(?=on\b|$)")):
            last = self._round.events[-1].event if self._round.events else None
            if not last or last.action != "draw" or last.tile is None:
                raise InputError("Say which tile was played.")
            self._plays([last.tile])
        return True

    def _unnamed_draws(self) -> None:
        self._take(re.compile(r":|(?:the|an?)(?= double| \S+[0-9])"))
        if not (self._tile.match(self._rest) or _DOUBLE.match(self._rest)):
            said = self._take(_HOW_MANY)
            count = 1 if not said else _COUNTS.get(said[1]) or int(said[1])
            for _ in range(min(count, MAX_TILES)):
                self._add("draw")
            self._action = "play"

    def _next_tile(self) -> tuple[int, int] | None:
        if found := self._take(self._tile):
            return int(found[1]), int(found[2])
        if found := self._take(_DOUBLE):
            number = int(found[1]) if found[1].isdigit() else SPELLED.index(found[1])
            return number, number
        return None

    def _tiles(self) -> bool:
        tiles = [*iter(self._next_tile, None)]
        if tiles and self._action == "deal":
            if self._seat == NOBODY:
                raise InputError(f"Say whose hand this is: {self._seats}.")
            _, hand = self._round.hands.setdefault(self._seat, (self._line, []))
            hand += [Tile(*tile) for tile in tiles]
        elif self._action == "draw":
            for tile in tiles:
                self._add("draw", *tile)
        elif tiles:
            self._plays(tiles)
        return bool(tiles)

    def _plays(self, tiles: Sequence[tuple[int, int]]) -> None:
        (a, b), first = tiles[0], not self._round.events
        if self._action == "engine" or (first and self._rules.has_engine and a == b):
            self._add("engine", a, b)
            tiles = tiles[1:]
        place, self._action = self._place(), "play"
        self._take(re.compile(r"[,( ]*(?:and )?(?=for|scor|\+|[0-9]+ ?(?:\)|p))"))
        points = None if self._tile.match(self._rest) else self._take(_POINTS)
        for at, (a, b) in enumerate(tiles, 1):
            # A run of tiles goes on one train, but a number names only the last one's end.
            last = at == len(tiles)
            where = place if last or self._rules.has_engine else ""
            move = Move.parse(f"{a}-{b} {where}")
            scored = int(points[1]) if points and last else 0
            bare = where.removeprefix("on ").isdigit()
            self._add("play", *astuple(move), scored, on_bare_number=bare)

    def _place(self) -> str:
        """In words that `Move.parse` reads."""
        if not (found := self._take(_PLACE)):
            return ""
        whose = re.sub(r"^the |(?:'s|')?(?: own)?(?: train)?$", "", found[1])
        owner = self._seats.named(whose) if not whose.isdigit() else None
        if whose in ("my", "mine") and len(self._round.hands) == 1:
            (owner,) = self._round.hands  # whoever knows just one hand is the one who writes
        elif whose in ("my", "mine", "his", "her", "hers", "their", "theirs", "its", "own"):
            owner = self._seat
        if self._rules.has_engine and owner is not None and whose != "mexican":
            return f"on train {owner}"
        return f"{'@' if '@' in found[0] else 'on '}{found[1]}"
