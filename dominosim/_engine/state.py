"""The records that hold a game: what is public, what is hidden, and what an agent is shown."""

from typing import Annotated

from dominosim._engine.layout import F32, I8, I16, I32, U8, U16, Record
from dominosim._engine.rng import Rng

SUITS = 16
MAX_TILES = SUITS * (SUITS + 1) // 2
MAX_PLAYERS = 8
# Two places for the lead and two for each spinner, rounded up to whole groups of four.
MAX_PLACES = 36
MAX_MOVES = MAX_PLACES * SUITS
# Each tile is drawn and played at most once, and fewer than two laps of passes follow a play.
MAX_EVENTS = MAX_TILES * (2 * MAX_PLAYERS + 4)
MAX_PARAMETERS = 64

NOBODY = -1
NO_TILE = -1

LEAD_LOT, LEAD_WINNER, LEAD_ROTATE, LEAD_DOUBLE = range(4)
AWARD_DIFFERENCE, AWARD_TOTAL, AWARD_NONE = range(3)
OPENING_CHAIN, OPENING_LONGEST, OPENING_SINGLE = range(3)

ENDINGS = ("out", "blocked", "target")
PLAYING, OUT, BLOCKED, TARGET = range(-1, 3)

ACTIONS = ("deal", "engine", "draw", "play", "pass")
# END_CHAIN closes an opening chain. Everyone sees it happen, but the moves table has no row for it.
DEAL, ENGINE, DRAW, PLAY, PASS, END_CHAIN = range(6)


class RuleSet(Record):
    """The options in the form that play needs them. Those of the other family are zero."""

    multiple_magic: int  # see `line.score_of`
    target: I32  # out of reach when there is none
    rounds: I16
    tiles: I16
    draws: I16
    reserve: I16
    train: bool
    players: I8
    highest: I8  # the `set` option
    hand: I8
    lead: I8
    spinners: I8  # how many doubles may become spinners
    multiple: I8
    award: I8
    teams: bool
    countdown: bool
    holder_starts: bool
    opening: I8
    shared: bool
    self_cover: bool
    blank: I8


class Tiles(Record):
    """A set of tiles. Bit b of suit[a] and bit a of suit[b] both stand for the tile a-b."""

    suit: Annotated[list[U16], SUITS]
    pips: I32


class Layout(Record):
    """What lies on the table in this round. All zeros is an empty table."""

    tiles: Tiles
    laid: I16
    places: I8
    end: Annotated[list[U8], MAX_PLACES]  # the number that each place shows
    # Line games:
    count: I16
    spinners: I8
    worth: Annotated[list[I8], MAX_PLACES]  # what each place adds to the count
    tip: Annotated[list[I8], MAX_PLACES]  # equal for places that are interchangeable
    # Train games, the last three with a bit for each train:
    engine: I8
    chain: I8  # tiles laid so far in the opening chain under way
    marked: I16
    doubles: I16  # ends in a double that may still be open
    unopened: I16  # its owner's opening chain is not over


class Table(Record):
    """Everything that all the players can see."""

    rules: RuleSet
    layout: Layout
    playable: int  # a bit for each place that the mover may use, one of each interchangeable kind
    score: Annotated[list[I32], MAX_PLAYERS]  # partners both carry their side's
    outs: Annotated[list[I16], MAX_PLAYERS]  # rounds in which each seat went out
    held: Annotated[list[I16], MAX_PLAYERS]  # tiles in each hand
    round: I16
    boneyard: I16
    drawn: I16  # in this turn
    forced_lead: I16  # the tile that must be led, or NO_TILE
    turn: I8
    first: I8  # who took the first turn of this round
    passes: I8  # in a row, counting only those that bring a block nearer
    ending: I8
    went_out: I8  # in the round that ended last, or NOBODY


class Hidden(Record):
    """Everything that some player cannot see. Agents only ever hold ones that they made up."""

    hands: Annotated[list[Tiles], MAX_PLAYERS]
    # The boneyard comes first, in no order. The tiles taken from it follow, latest first.
    pile: Annotated[list[U8], MAX_TILES]
    rng: Rng


class Moves(Record):
    count: int
    move: Annotated[list[I16], MAX_MOVES]


class Event(Record):
    action: I8
    seat: I8
    move: I16  # for a play or the engine; a draw does not show its tile
    points: I16


class View(Record):
    """All that an agent is given. The game's own table lives here, so nothing is copied for it."""

    table: Table
    hand: Tiles
    moves: Moves
    start: Table  # as it stood before the first turn of this round
    events: int
    history: Annotated[list[Event], MAX_EVENTS]
    # An agent may write the next two.
    values: Annotated[list[F32], MAX_MOVES]  # its value of each move, higher for better
    work: int  # it adds the playouts or nodes that it spent
    stop_flag: int  # the address of a word that turns non-zero to call a search off, or 0


class Params(Record):
    """Room for an agent's parameters, which the agent reads as a record of its own."""

    word: Annotated[list[int], MAX_PARAMETERS]


class Entrant(Record):
    """One agent of a line-up."""

    address: int
    params: Params
    decisions: int
    work: int
