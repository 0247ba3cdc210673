"""Following the rows of a `moves` table, and stopping at each play or at each position.

A folder may be anybody's, so every row is checked against the rules before it is followed.
"""

from dominosim._engine.log import MoveColumns
from dominosim._engine.records import PLAY
from dominosim._inference.history import faults
from dominosim._inference.history.follow import (
    Step,
    add_certain_pass,
    check_step,
    reach_next_round,
    take_step,
)
from dominosim._inference.history.follower import FollowerState, is_known, start_following
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import at_address
from dominosim._jit.records import Record


class Cursor(Record):
    """The rows of some games, and the game as it stands before `row`."""

    follower: FollowerState
    rows: MoveColumns
    row: int
    end: int
    begun: bool
    game_id: int
    step: Step  # what `row` says
    checked: bool  # it is sound, and still to be taken
    fault: int  # what is wrong with it, which stops the cursor


cursor_at = at_address(Cursor)


@inline
def _check_ended(follower: FollowerState) -> int:
    """The engine's own log has whole games."""
    if follower.informal or (follower.game.over and not follower.dealing):
        return faults.SOUND
    return faults.GAME_UNFINISHED


@inline
def _check_row(cursor: Cursor) -> int:
    follower, step, rows, row = cursor.follower, cursor.step, cursor.rows, cursor.row
    table, round = follower.game.shown.table, rows.round_id[row]
    step.seat, step.action, step.points = rows.seat[row], rows.action[row], rows.points[row]
    step.a, step.b, step.place = rows.a[row], rows.b[row], rows.place[row]
    if not cursor.begun or rows.game_id[row] != cursor.game_id:
        if cursor.begun and _check_ended(follower):
            return faults.GAME_UNFINISHED
        if not 0 <= round < table.rules.rounds:
            return faults.ROUND_MISSING
        cursor.begun, cursor.game_id = True, rows.game_id[row]
        start_following(follower, round)
    elif round == table.round + 1:
        return reach_next_round(follower) or faults.IMPLIED
    elif round != table.round:
        return faults.ROUND_MISSING
    fault = check_step(follower, step)
    hand_left_out = follower.game.unknown and not (follower.informal or follower.dealing)
    return faults.WRONG_DEAL if hand_left_out else fault


@routine
def _advance(cursor: Cursor) -> bool:
    """Check a row, or take it, or do what it leaves unsaid. False at the end, or at a fault."""
    if cursor.fault:
        return False
    if cursor.checked:
        cursor.checked, cursor.fault = False, take_step(cursor.follower, cursor.step)
        cursor.row += not cursor.fault
    elif cursor.row < cursor.end:
        fault = _check_row(cursor)
        cursor.checked = fault == faults.SOUND
        cursor.fault = faults.SOUND if fault == faults.IMPLIED else fault
    elif not add_certain_pass(cursor.follower):
        cursor.fault = _check_ended(cursor.follower)
        return False
    return not cursor.fault


@routine
def next_play(cursor: Cursor) -> bool:
    """Stop before the next play from a known hand. It is `row`, and the follower's `move`."""
    while _advance(cursor):
        step = cursor.step
        if cursor.checked and step.action == PLAY and is_known(cursor.follower, step.seat):
            return True
    return False


@routine
def next_position(cursor: Cursor) -> bool:
    """Stop once a round is ready for its first turn, and after each of its events."""
    follower = cursor.follower
    while True:
        dealing, shown = follower.dealing, follower.shown
        if not _advance(cursor):
            return False
        if not follower.dealing and (dealing or follower.shown != shown):
            return True
