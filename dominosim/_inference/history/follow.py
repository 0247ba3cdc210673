"""The one step that follows a history, with no hand known, or some, or all.

`check_step` says what is wrong with a step, if anything, and `take_step` then takes it. Between
the two, a play's view is as its mover had it, with the legal moves listed.
"""

from dominosim._base.pieces import UNUSED
from dominosim._engine.contract import points_of, show_play
from dominosim._engine.game import UNNAMED, record_event
from dominosim._engine.records import (
    DEAL,
    DRAW,
    END_CHAIN,
    ENGINE,
    MAX_EVENTS,
    NO_TILE,
    NOBODY,
    PASS,
    PLAY,
    PLAYING,
    InfoState,
    Tiles,
    new_tiles,
)
from dominosim._engine.rounds import game_over, settle
from dominosim._engine.shuffle import ALL_TILES
from dominosim._engine.tiles import add, contains, make_move, remove, tile_of
from dominosim._engine.turn import list_moves, show_stuck, stuck_action
from dominosim._inference.history import faults
from dominosim._inference.history.follower import (
    FollowerState,
    everyone,
    holder_of,
    is_known,
    start_dealing,
    start_play,
)
from dominosim._inference.history.places import match_move
from dominosim._inference.history.possible import some_deal_fits
from dominosim._jit.decorators import inline, routine
from dominosim._jit.fields import I32
from dominosim._jit.intrinsics import clear
from dominosim._jit.records import Record

SCORE = END_CHAIN + 1  # an action that gives a seat's score as a round begins, in `points`
NO_POINTS = -1  # in a play that does not give them


class Step(Record):
    """An event as it is told, with the fields of a row of the `moves` table."""

    seat: I32
    action: I32
    a: I32
    b: I32
    place: I32  # or UNUSED, or one of the codes for words in `_base/pieces.py`
    points: I32


@inline
def _tile_in(step: Step) -> int:
    return NO_TILE if step.a == UNUSED else tile_of(make_move(0, step.a, step.b))


@routine
def list_moves_with(view: InfoState, hand: Tiles) -> int:
    """The engine's `list_moves`, compiled once for all that follows a history."""
    return list_moves(view.table, hand, view.moves)


@inline
def _known_to_have_move(follower: FollowerState) -> bool:
    view, seat = follower.game.shown, follower.game.shown.table.turn
    hand = follower.game.dealer.hidden.hands[seat]
    return is_known(follower, seat) and list_moves_with(view, hand) > 0


@routine
def _finish_step(follower: FollowerState) -> int:
    """Reckon a round that has ended, if the hands are known, and see that some deal still fits."""
    game, view, table = follower.game, follower.game.shown, follower.game.shown.table
    if table.ending != PLAYING:
        follower.reckoned = True
        for seat in range(table.rules.players):
            follower.reckoned &= is_known(follower, seat) or table.held[seat] == 0
        if follower.reckoned:
            settle(table, game.dealer.hidden)
        game.over = game_over(table)
    if follower.informal and game.unknown:
        fits = some_deal_fits(game, everyone(table) & ~game.unknown, view.events)
        return faults.SOUND if fits else faults.NO_DEAL_FITS
    return faults.SOUND


@routine
def _go_without_move(follower: FollowerState, tile: int) -> int:
    """Have the mover draw, pass or end their chain. `tile` is any that they draw, or NO_TILE."""
    view, hidden = follower.game.shown, follower.game.dealer.hidden
    seat, action = view.table.turn, stuck_action(view.table)
    if action == DRAW:
        hidden.pile[view.table.boneyard - 1] = UNNAMED if tile == NO_TILE else tile
        if is_known(follower, seat):
            add(hidden.hands[seat], tile)
    record_event(view, action, seat, 0, 0)
    show_stuck(view.table, action)
    follower.shown += action != END_CHAIN
    return _finish_step(follower)


@inline
def _may_go_unsaid(follower: FollowerState) -> bool:
    """Whether the mover's turn can end with no event of its own."""
    table = follower.game.shown.table
    if follower.dealing or table.ending != PLAYING or not table.layout.laid:
        return False
    action = stuck_action(table)
    # Whoever logs every hand and every draw would log a pass too, so there one has been lost.
    sketchy = follower.informal and (table.rules.draws == 0 or follower.game.unknown != 0)
    return action == END_CHAIN or (action == PASS and sketchy)


@inline
def _imply(follower: FollowerState) -> int:
    if _known_to_have_move(follower):
        return faults.MUST_PLAY
    return _go_without_move(follower, NO_TILE) or faults.IMPLIED


@inline
def _check_fields(follower: FollowerState, step: Step) -> int:
    rules, action = follower.game.shown.table.rules, step.action
    if not (0 <= step.seat < rules.players or (step.seat == NOBODY and action == ENGINE)):
        return faults.NO_SUCH_SEAT
    needs_tile = action in (DEAL, ENGINE, PLAY)
    in_set = 0 <= step.a <= rules.highest and 0 <= step.b <= rules.highest
    return faults.SOUND if in_set or not (needs_tile or step.a != UNUSED) else faults.NO_SUCH_TILE


@inline
def _check_start(follower: FollowerState, step: Step) -> int:
    """A step before the first turn. Any but a deal or a score sets the table."""
    view, tile = follower.game.shown, _tile_in(step)
    table, has_engine = view.table, follower.leads.has_engine
    if step.action == DEAL:
        if follower.dealt[step.seat] == table.rules.hand:
            return faults.WRONG_DEAL
        return faults.SOUND if holder_of(follower, tile) == NOBODY else faults.NOT_IN_BONEYARD
    if step.action == SCORE:
        unexplained = step.points - table.score[step.seat]
        wrong = unexplained < 0 or (unexplained > 0 and follower.reckoned)
        return faults.WRONG_SCORE if wrong else faults.SOUND
    if step.action == ENGINE and not has_engine:
        return faults.MISPLACED
    if step.action != ENGINE and has_engine and not table.rules.set_aside:
        return faults.NO_ENGINE
    fault = start_play(follower, step.seat, tile if step.action != DRAW else NO_TILE)
    if fault or step.action != ENGINE:
        return fault or faults.IMPLIED
    laid = view.history[0]
    return faults.SOUND if laid.seat == step.seat and laid.move == tile else faults.WRONG_ENGINE


@inline
def _check_play(follower: FollowerState, step: Step) -> int:
    view, hand = follower.game.shown, follower.game.dealer.hidden.hands[step.seat]
    if not is_known(follower, step.seat):
        if holder_of(follower, _tile_in(step)) != NOBODY:
            return faults.IN_A_HAND
        hand = new_tiles()
        clear(hand)
        add(hand, _tile_in(step))
    list_moves_with(view, hand)
    follower.choice, follower.move = match_move(view, step.a, step.b, step.place)
    if follower.choice < 0:
        return faults.ILLEGAL
    if step.points != NO_POINTS and step.points != points_of(view.table, follower.move):
        return faults.WRONG_POINTS
    return faults.SOUND


@inline
def _check_stuck(follower: FollowerState, step: Step) -> int:
    table = follower.game.shown.table
    if not table.layout.laid:
        return faults.NO_LEAD
    if _known_to_have_move(follower):
        return faults.MUST_PLAY
    action, known = stuck_action(table), is_known(follower, step.seat)
    if step.action == PASS and action == DRAW and follower.informal and not known:
        return _imply(follower)
    if step.action != action:
        return faults.WRONG_ACTION
    if action == DRAW and known:
        if step.a == UNUSED:
            return faults.UNNAMED_DRAW
        if holder_of(follower, _tile_in(step)) != NOBODY:
            return faults.NOT_IN_BONEYARD
    return faults.SOUND


@routine
def check_step(follower: FollowerState, step: Step) -> int:
    """One of `faults`. With IMPLIED, one thing that goes unsaid has been done: call it again."""
    table, fault = follower.game.shown.table, _check_fields(follower, step)
    if fault or follower.dealing:
        return fault or _check_start(follower, step)
    if not DRAW <= step.action <= END_CHAIN:
        return faults.MISPLACED
    if table.ending != PLAYING:
        return faults.ROUND_OVER
    if follower.game.shown.events + 2 > MAX_EVENTS:  # passes that go round and round
        return faults.NO_DEAL_FITS
    if step.seat != table.turn:
        if _may_go_unsaid(follower):
            return _imply(follower)
        return faults.WRONG_TURN if table.layout.laid else faults.WRONG_LEADER
    if step.a != UNUSED and contains(table.layout.tiles, _tile_in(step)):
        return faults.ON_TABLE
    return _check_play(follower, step) if step.action == PLAY else _check_stuck(follower, step)


@inline
def _take_play(follower: FollowerState, seat: int) -> int:
    view, known = follower.game.shown, is_known(follower, seat)
    if known:
        remove(follower.game.dealer.hidden.hands[seat], follower.move)
    record_event(view, PLAY, seat, follower.move, show_play(view.table, follower.move))
    follower.shown += 1
    # No event marks the end of an opening chain, but a known hand shows it at once.
    in_chain = view.table.layout.chain > 0 and view.table.ending == PLAYING
    if known and in_chain and not _known_to_have_move(follower):
        return _go_without_move(follower, NO_TILE)
    return _finish_step(follower)


@routine
def take_step(follower: FollowerState, step: Step) -> int:
    """Take a step that is SOUND. The only fault left is that no deal fits it."""
    if step.action == PLAY:
        return _take_play(follower, step.seat)
    if step.action == DEAL:
        add(follower.game.dealer.hidden.hands[step.seat], _tile_in(step))
        follower.dealt[step.seat] += 1
    elif step.action == SCORE:
        follower.game.shown.table.score[step.seat] = step.points
        follower.scored |= 1 << step.seat
    elif step.action == ENGINE:
        return _finish_step(follower)
    else:
        return _go_without_move(follower, _tile_in(step))
    return faults.SOUND


@routine
def follow_step(follower: FollowerState, step: Step) -> int:
    """Check a step, and take it if it is sound."""
    fault = faults.IMPLIED
    while fault == faults.IMPLIED:
        fault = check_step(follower, step)
    return fault or take_step(follower, step)


@routine
def reach_next_round(follower: FollowerState) -> int:
    """Be ready for the next deal. With IMPLIED, call it again."""
    table = follower.game.shown.table
    if _may_go_unsaid(follower):
        return faults.IMPLIED if _imply(follower) == faults.IMPLIED else faults.ROUND_UNFINISHED
    if follower.dealing or table.ending == PLAYING:
        return faults.ROUND_UNFINISHED
    if follower.game.over:
        return faults.GAME_OVER
    start_dealing(follower, table.round + 1)
    return faults.SOUND


@routine
def add_certain_pass(follower: FollowerState) -> bool:
    """Where an account stops, add a pass that it leaves out, if nothing else can have happened."""
    view, hand = follower.game.shown, new_tiles()
    if not _may_go_unsaid(follower) or stuck_action(view.table) != PASS:
        return False
    seat = view.table.turn
    holder = seat if is_known(follower, seat) else NOBODY
    clear(hand)
    for index in range(view.table.rules.tiles):
        tile = ALL_TILES[index]
        if holder_of(follower, tile) == holder and not contains(view.table.layout.tiles, tile):
            add(hand, tile)
    return not list_moves_with(view, hand) and not _go_without_move(follower, NO_TILE)
