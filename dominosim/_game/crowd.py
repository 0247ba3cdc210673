"""Many games of a schedule at once, each waiting where a batched policy has to choose."""

from typing import Annotated

from dominosim._engine.batch import Schedule, book_round, next_fixture
from dominosim._engine.game import Dealer, start_round, stopped
from dominosim._engine.log import Fixture, log_moves
from dominosim._engine.records import MAX_EVENTS, NOBODY, InfoState, new_leftovers
from dominosim._engine.rounds import count_hands
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._game.advice import guest_at, guests_move
from dominosim._game.encoding import Trail, encode_row, find_action, shape_at
from dominosim._game.steps import find_moves, lay_tile
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import F32, I8
from dominosim._jit.intrinsics import at_address
from dominosim._jit.records import Record, dtype_of


class Booth(Record):
    """Where one game after another is played."""

    waits_for: int  # the index of a policy, or NOBODY
    in_round: bool
    fixture: Fixture
    dealer: Dealer
    trail: Trail
    shown: InfoState


class Crowd(Record):
    schedule: Schedule
    first: int  # the address of `count` booths
    count: int
    current: int  # the booth that was attended to last, which is the one to blame
    # Each entry of the line-up is one of the batched policies, or else a guest at an address.
    policy: Annotated[list[int], MAX_PLAYERS]
    guest: Annotated[list[int], MAX_PLAYERS]
    decisions: Annotated[list[int], MAX_PLAYERS]  # of the entries that are policies
    waiting: Annotated[list[int], MAX_PLAYERS]  # by policy


_BOOTH_BYTES = dtype_of(Booth).itemsize
_booth_at, _crowd_at = at_address(Booth), at_address(Crowd)


@inline
def _attend(crowd: Crowd, index: int) -> Booth:
    crowd.current = index
    return _booth_at(crowd.first + index * _BOOTH_BYTES)


@inline
def _book(schedule: Schedule, booth: Booth) -> bool:
    """Log a round that has ended, if there is room."""
    log, view, left = schedule.log, booth.shown, new_leftovers()
    rounds_full = 0 < log.rounds_room < log.rounds_filled + MAX_PLAYERS
    if rounds_full or 0 < log.moves_room < log.moves_filled + MAX_TILES + MAX_EVENTS:
        return False
    if log.moves_room:
        log_moves(log, booth.fixture, view, booth.dealer.hidden)
    count_hands(view.table, booth.dealer.hidden, left)
    book_round(schedule, booth.fixture, view.table, view.start.score, left)
    booth.in_round = False
    return True


@kernel
def advance_crowd(address: int) -> bool:
    """Play on in every booth, until it waits for a policy or has no game left to take.

    Returns False early when stopped, or when a table is nearly full. Called again, it carries on.
    """
    crowd = _crowd_at(address)
    for index in range(crowd.count):
        booth = _attend(crowd, index)
        view, dealer = booth.shown, booth.dealer
        while booth.waits_for == NOBODY:
            if not booth.in_round:
                if stopped(view):
                    return False
                new_game = view.table.round == 0
                if new_game and not next_fixture(crowd.schedule, view.table, booth.fixture):
                    break
                dealer.deal_id, booth.trail.events, booth.in_round = booth.fixture.deal_id, 0, True
                start_round(view, dealer)
            if not find_moves(view, dealer.hidden):
                if not _book(crowd.schedule, booth):
                    return False
                continue
            entry = booth.fixture.player[view.table.turn]
            if view.moves.count == 1:
                lay_tile(view, dealer.hidden, view.moves.move[0])
            elif crowd.policy[entry] == NOBODY:
                move = guests_move(guest_at(crowd.guest[entry]), view, dealer)
                lay_tile(view, dealer.hidden, move)
            else:
                booth.waits_for = crowd.policy[entry]
                crowd.waiting[booth.waits_for] += 1
                crowd.decisions[entry] += 1
    return True


@kernel
def gather_questions(
    address: int, policy: int, shape: int, booths: list[int], out: list[F32], masks: list[I8]
) -> int:
    """Encode positions that wait for a policy, as many as `booths` has room to name. Count them."""
    crowd, rows = _crowd_at(address), 0
    for index in range(crowd.count):
        booth = _attend(crowd, index)
        if booth.waits_for == policy and rows < len(booths):
            seat = booth.shown.table.turn
            hand = booth.dealer.hidden.hands[seat]
            encode_row(shape_at(shape), booth.shown, booth.trail, hand, seat, rows, out, masks)
            booths[rows] = index
            rows += 1
    return rows


@kernel
def play_answers(address: int, shape: int, booths: list[int], actions: list[int]) -> int:
    """Play an action in each booth. Stop at one that is illegal, and return its row; or else -1."""
    crowd = _crowd_at(address)
    for row in range(len(booths)):
        booth = _attend(crowd, booths[row])
        choice = find_action(shape_at(shape), booth.shown, actions[row])
        if choice < 0:
            return row
        lay_tile(booth.shown, booth.dealer.hidden, booth.shown.moves.move[choice])
        crowd.waiting[booth.waits_for] -= 1
        booth.waits_for = NOBODY
    return -1
