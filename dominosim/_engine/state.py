"""The records that hold a game: what is public, what is hidden, and what an agent is shown."""

from typing import Annotated

from dominosim._engine.layout import F32, I8, I16, I32, U8, U16, U32, Record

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

    target: I32  # out of reach when there is none
    rounds: I16
    tiles: I16
    draws: I16
    reserve: I16
    shared_train: I16  # its bit, or 0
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
    self_cover: bool
    blank: I8


class Tiles(Record):
    """A set of tiles. Bit b of suit[a] and bit a of suit[b] both stand for the tile a-b."""

    suit: Annotated[list[U16], SUITS]


# Numbers that change at every turn are 32 bits wide: narrower ones are slower to read back.
class Layout(Record):
    """What lies on the table in this round. All zeros is an empty table."""

    tiles: Tiles
    laid: I32
    places: U32
    end: Annotated[list[U8], MAX_PLACES]  # the number that each place shows
    first_ends: int  # a copy of the first four, a byte each, which is quicker to read back
    # Line games:
    count: I32
    spinners: I32
    worth: Annotated[list[I8], MAX_PLACES]  # what each place adds to the count
    tip: Annotated[list[I8], MAX_PLACES]  # equal for places that are interchangeable
    # Train games, the last three with a bit for each train:
    engine: I8
    chain: I32  # tiles laid so far in the opening chain under way
    marked: I32
    doubles: I32  # ends in a double that may still be open
    unopened: I32  # its owner's opening chain is not over


class Table(Record):
    """Everything that all the players can see."""

    layout: Layout
    rules: RuleSet
    playable: int  # a bit for each place that the mover may use, one of each interchangeable kind
    score: Annotated[list[I32], MAX_PLAYERS]  # partners both carry their side's
    outs: Annotated[list[I16], MAX_PLAYERS]  # rounds in which each seat went out
    held: Annotated[list[I32], MAX_PLAYERS]  # tiles in each hand
    round: I32
    boneyard: U32
    drawn: I32  # in this turn
    forced_lead: I32  # the tile that must be led, or NO_TILE
    turn: U32
    first: U32  # who took the first turn of this round
    passes: I32  # in a row, counting only those that bring a block nearer
    ending: I32
    went_out: I32  # in the round that ended last, or NOBODY


class Hidden(Record):
    """Everything that some player cannot see. Agents only ever hold ones that they made up."""

    hands: Annotated[list[Tiles], MAX_PLAYERS]
    # Tiles are dealt and drawn from the end, so the boneyard is the first `table.boneyard`.
    pile: Annotated[list[U8], MAX_TILES]


class Moves(Record):
    count: int
    move: Annotated[list[I32], MAX_MOVES]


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
    events: U32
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
