"""The records that hold a game: what is public, what is hidden, and what an agent is shown."""

from typing import Annotated

from dominosim._engine.families import FAMILIES, FamilyLayout, FamilyOptions
from dominosim._engine.rules import MAX_PLACES, MAX_PLAYERS, MAX_TILES, SUITS, Rules
from dominosim._jit.fields import F32, I8, I16, I32, U8, U16, U32
from dominosim._jit.intrinsics import at_address, on_stack
from dominosim._jit.records import Record

MAX_MOVES = MAX_PLACES * SUITS
MOVE_INDEX_MASK = (1 << MAX_MOVES.bit_length()) - 1
# Each tile is drawn and played at most once, and fewer than two laps of passes follow a play.
MAX_EVENTS = MAX_TILES * (2 * MAX_PLAYERS + 4)
MAX_PARAMETERS = 128

NOBODY = -1
NO_TILE = -1
ANY_RANK = 1 << 10  # above every `lead_rank`

ENDINGS = ("out", "blocked", "target")
PLAYING, OUT, BLOCKED, TARGET = range(-1, 3)

ACTIONS = ("deal", "engine", "draw", "play", "pass")
# END_CHAIN closes an opening chain. Everyone sees it happen, but the moves table has no row for it.
DEAL, ENGINE, DRAW, PLAY, PASS, END_CHAIN = range(6)


class RuleSet(Record, FamilyOptions):
    """The rules in the form that play needs them: the options, and what follows from them."""

    tiles: I16
    family: I8  # its position in `FAMILIES`
    players: I8
    set_aside: I8
    sign: I8
    own_places: I8  # the first places belong to a seat each, and no two are interchangeable


def set_rules(record: RuleSet, rules: Rules) -> None:
    """Fill a zeroed record."""
    record.family = list(FAMILIES).index(rules.family)
    for name, value in rules.fields.items():
        setattr(record, name, value)


class Tiles(Record):
    """A set of tiles. Bit b of suit[a] and bit a of suit[b] both stand for the tile a-b."""

    suit: Annotated[list[U16], SUITS]


# Numbers that change at every turn are 32 bits wide: narrower ones are slower to read back.
class Layout(Record, FamilyLayout):
    """What lies on the table in this round. All zeros is an empty table."""

    tiles: Tiles
    laid: I32
    places: U32
    end: Annotated[list[U8], MAX_PLACES]  # the number that each place shows
    first_ends: int  # a copy of the first four, a byte each, which is quicker to read back
    chain: I32  # tiles laid so far in a turn that may lay more


class Table(Record):
    """Everything that all the players can see."""

    layout: Layout
    rules: RuleSet
    playable: int  # a bit for each place that the mover may use, one of each interchangeable kind
    score: Annotated[list[I32], MAX_PLAYERS]  # partners both carry their side's
    outs: Annotated[list[I16], MAX_PLAYERS]  # rounds in which each seat went out
    held: Annotated[list[I32], MAX_PLAYERS]  # tiles in each hand
    boneyard: U32
    drawn: I32  # in this turn
    turn: U32
    first: U32  # who took the first turn of this round
    passes: I32  # in a row, counting only those that bring a block nearer
    ending: I32
    round: I16
    forced_lead: I16  # the tile that must be led, or NO_TILE
    best_dealt: I16  # the start of the round proves that no tile of a higher rank was dealt
    went_out: I16  # in the round that ended last, or NOBODY


class Hidden(Record):
    """Everything that some player cannot see. Agents only ever hold ones that they made up."""

    hands: Annotated[list[Tiles], MAX_PLAYERS]
    # Tiles are dealt and drawn from the end, so the boneyard is the first `table.boneyard`.
    pile: Annotated[list[U8], MAX_TILES]


class Leftovers(Record):
    """What the reckoning needs to know of the hands that a round ended with."""

    pips: Annotated[list[I32], MAX_PLAYERS]
    doubles: Annotated[list[I32], MAX_PLAYERS]  # as `doubles_in` gives them


class Moves(Record):
    count: int
    move: Annotated[list[I32], MAX_MOVES]


class HistoryEntry(Record):
    action: I8
    seat: I8
    move: I16  # for a play or the engine; a draw does not show its tile
    points: I16


class InfoState(Record):
    """All that an agent is given. The game's own table lives here, so nothing is copied for it."""

    table: Table
    hand: Tiles
    moves: Moves
    start: Table  # as it stood before the first turn of this round
    events: U32
    history: Annotated[list[HistoryEntry], MAX_EVENTS]
    # An agent may write the next two.
    values: Annotated[list[F32], MAX_MOVES]  # its value of each move, higher for better
    work: int  # it adds the playouts or nodes that it spent
    stop_flag: int  # the address of a word that turns non-zero to call a search off, or 0
    notes: int  # the address of room for `SearchNotes`, or 0


# What ended a search: there was none, or the choice was clear, and so on.
SEARCH_ENDS = ("no search", "clear choice", "solved", "budget", "depth", "end of round")
NO_SEARCH, CLEAR_CHOICE, SOLVED, BUDGET_SPENT, DEPTH_REACHED, ROUND_SEARCHED = range(6)


class SearchNotes(Record):
    errors: Annotated[list[float], MAX_MOVES]  # the standard error of each value
    depth: int
    ended_by: int


class Params(Record):
    """Room for an agent's parameters, which the agent reads as a record of its own."""

    word: Annotated[list[int], MAX_PARAMETERS]


class Entrant(Record):
    """One agent of a line-up."""

    address: int
    params: Params
    decisions: int
    work: int


new_table, new_tiles, new_moves = on_stack(Table), on_stack(Tiles), on_stack(Moves)
new_leftovers, new_view = on_stack(Leftovers), on_stack(InfoState)
notes_at = at_address(SearchNotes)
