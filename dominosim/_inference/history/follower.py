"""What is known of a game that is being followed, and how each of its rounds starts."""

from typing import Annotated

from dominosim._engine.contract import (
    choose_leader,
    engine_set_aside,
    give_head_start,
    open_round,
)
from dominosim._engine.game import GameState, start_history
from dominosim._engine.records import NO_TILE, NOBODY, OUT, PLAYING, Table, Tiles, new_table
from dominosim._engine.rounds import start_game
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._engine.shuffle import ALL_TILES, clear_table, lead_rank
from dominosim._engine.tiles import contains, is_double, partner, remove, tile_of, up_to
from dominosim._inference.history import faults
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32
from dominosim._jit.intrinsics import clear, copy
from dominosim._jit.records import Record

# What a lead may have been: a bit for each kind.
FREE, FORCED = 1, 2
EITHER = FREE | FORCED


class Leads(Record):
    """What the rules alone say of a round's start, for when the last round was not seen."""

    has_engine: bool
    rotate: bool  # the round's number gives its leader
    first: int  # what the first round's lead is
    later: int
    often_in_doubt: bool  # so a seat that is about to lead has to say which it is


class FollowerState(Record):
    game: GameState  # with no tile in the hands that are unknown
    leads: Leads
    informal: bool  # a person's account, which may leave out hands and what is bound to happen
    reckoned: bool  # the last round was followed to its end, award and all
    # Before a round's first turn:
    dealing: bool
    dealt: Annotated[list[I32], MAX_PLAYERS]
    scored: int  # a bit for each seat whose score has been given
    lead: int  # what it is said to be; and after that, what it can have been
    # From then on:
    shown: int  # events, not counting the ends of chains
    choice: int  # the index in the view's moves of a play that has been checked
    move: int  # that play, at the place asked for


@inline
def everyone(table: Table) -> int:
    return up_to(table.rules.players - 1)


@inline
def is_known(follower: FollowerState, seat: int) -> bool:
    return follower.game.unknown >> seat & 1 == 0


@inline
def holder_of(follower: FollowerState, tile: int) -> int:
    """The seat that is known to hold a tile, or NOBODY."""
    for seat in range(follower.game.shown.table.rules.players):
        if contains(follower.game.dealer.hidden.hands[seat], tile):
            return seat
    return NOBODY


@routine
def best_lead_in(table: Table, hand: Tiles) -> int:
    """The tile of the highest `lead_rank`, or NO_TILE."""
    best = NO_TILE
    for index in range(table.rules.tiles):
        tile = ALL_TILES[index]
        if contains(hand, tile) and (best == NO_TILE or lead_rank(tile) > lead_rank(best)):
            best = tile
    return best


@routine
def start_dealing(follower: FollowerState, round: int) -> None:
    """The table keeps the end of the last round, since that may choose who leads."""
    follower.game.shown.table.round = round
    follower.dealing, follower.scored, follower.lead, follower.shown = True, 0, EITHER, 0
    for seat in range(MAX_PLAYERS):
        follower.dealt[seat] = 0
        clear(follower.game.dealer.hidden.hands[seat])


@routine
def start_following(follower: FollowerState, round: int) -> None:
    """Take up a game at one of its rounds."""
    start_game(follower.game.shown.table)
    follower.game.shown.table.ending = PLAYING
    follower.game.over = follower.reckoned = False
    start_dealing(follower, round)


@inline
def _check_deal(follower: FollowerState) -> int:
    """A seat is dealt a whole hand, or else its hand is unknown."""
    rules, follower.game.unknown = follower.game.shown.table.rules, 0
    for seat in range(rules.players):
        if follower.dealt[seat] == 0:
            follower.game.unknown |= 1 << seat
        elif follower.dealt[seat] != rules.hand:
            return faults.WRONG_DEAL
    return faults.SOUND


@inline
def _check_scores(follower: FollowerState) -> int:
    table = follower.game.shown.table
    if follower.reckoned or not (follower.scored or table.round):
        return faults.SOUND
    if follower.scored != everyone(table):
        return faults.NO_SCORES
    for seat in range(table.rules.players):
        if table.score[seat] != table.score[partner(table, seat)]:
            return faults.PARTNERS_DIFFER
        if table.score[seat] >= table.rules.target:
            return faults.TARGET_PASSED
    return faults.SOUND


@routine
def _best_dealt(follower: FollowerState, seat: int, tile: int) -> tuple[int, int]:
    """The best of the known hands' tiles and of one that a seat shows, and who has it."""
    table, best, holder = follower.game.shown.table, NO_TILE, NOBODY
    for other in range(table.rules.players):
        own = NO_TILE
        if is_known(follower, other):
            own = best_lead_in(table, follower.game.dealer.hidden.hands[other])
        elif other == seat and tile != NO_TILE:
            own = tile_of(tile)
        if own != NO_TILE and (best == NO_TILE or lead_rank(own) > lead_rank(best)):
            best, holder = own, other
    return best, holder


@inline
def _lay_engine(follower: FollowerState, seat: int, tile: int) -> int:
    view = follower.game.shown
    engine, holder = engine_set_aside(view.table), NOBODY
    if engine == NO_TILE:
        engine, holder = _best_dealt(follower, seat, tile)
        if engine == NO_TILE or not is_double(engine):
            return faults.NO_ENGINE if follower.game.unknown else faults.NO_DOUBLE
        if is_known(follower, holder):
            remove(follower.game.dealer.hidden.hands[holder], engine)
    clear_table(view.table)
    open_round(view.table, holder, engine)
    start_history(view, holder)
    follower.shown = 1
    if follower.lead == FORCED:
        return faults.LEAD_NOT_AS_TOLD
    return faults.SOUND if holder_of(follower, engine) == NOBODY else faults.ENGINE_HELD


@inline
def _is_first_round(follower: FollowerState, leader: int) -> bool:
    """People who give the scores often leave out the round, so its number is not enough."""
    table, fresh = follower.game.shown.table, new_table()
    copy(fresh, table)
    start_game(fresh)
    give_head_start(fresh, leader)
    for seat in range(table.rules.players):
        if follower.scored and table.score[seat] != fresh.score[seat]:
            return False
    return table.round == 0


@inline
def _possible_leads(follower: FollowerState, seat: int, tile: int) -> int:
    """Where the last round was not seen to its reckoning."""
    leads, told = follower.leads, follower.lead
    holder = _best_dealt(follower, seat, tile)[1] if leads.first == FORCED else NOBODY
    if _is_first_round(follower, seat if holder == NOBODY else holder):
        return leads.first & told
    may_be_first = told != EITHER and follower.game.shown.table.round == 0
    return (leads.later | leads.first if may_be_first else leads.later) & told


@inline
def _seat_leader(follower: FollowerState, seat: int, tile: int) -> int:
    view, table, forced = follower.game.shown, follower.game.shown.table, NO_TILE
    if follower.reckoned or table.ending == OUT:
        leader = choose_leader(table, seat)
    else:
        # Taking a lead that is in doubt as free only loses evidence.
        follower.lead = _possible_leads(follower, seat, tile)
        if not follower.lead:
            return faults.LEAD_NOT_AS_TOLD
        leader = NOBODY if follower.lead == FORCED else seat
    if leader == NOBODY:
        forced, leader = _best_dealt(follower, seat, tile)
        if forced == NO_TILE:
            return faults.NO_LEAD
    clear_table(table)
    open_round(table, leader, forced)
    if not follower.scored:
        give_head_start(table, leader)
    start_history(view, NOBODY)
    return faults.SOUND


@routine
def start_play(follower: FollowerState, seat: int, tile: int) -> int:
    """Set the table for the first turn, which a seat claims with a tile, or with NO_TILE.

    The claim counts only where the rules and the known hands leave the matter open.
    """
    fault = _check_deal(follower) or _check_scores(follower)
    if not fault and follower.leads.has_engine:
        fault = _lay_engine(follower, seat, tile)
    elif not fault:
        fault = _seat_leader(follower, seat, tile)
    follower.dealing = fault != faults.SOUND
    return fault
