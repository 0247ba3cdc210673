"""Many games of a schedule at once, each waiting where a batched policy has to choose."""

from typing import Annotated

from dominosim._engine.batch import Schedule, book_round, next_fixture
from dominosim._engine.game import Dealer, start_round, stopped
from dominosim._engine.log import Fixture, log_moves
from dominosim._engine.records import MAX_EVENTS, NOBODY, InfoState, new_leftovers
from dominosim._engine.rounds import count_hands
from dominosim._engine.rules import MAX_PLAYERS, MAX_TILES
from dominosim._game.asking.advice import guest_at, guests_move
from dominosim._game.bindings.steps import find_moves, lay_tile
from dominosim._game.envs.encoding import Trail, encode_row, find_action, shape_at
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import F32, I8
from dominosim._jit.intrinsics import at_address
from dominosim._jit.records import Record, dtype_of


class Env(Record):
    """An environment, in which one game after another is played."""

    waits_for: int  # the index of a policy, or NOBODY
    in_round: bool
    fixture: Fixture
    dealer: Dealer
    trail: Trail
    shown: InfoState


class EnvBatch(Record):
    schedule: Schedule
    first: int  # the address of `count` environments
    count: int
    current: int  # the one that was stepped last, which is the one to blame
    # Each entry of the line-up is one of the batched policies, or else a guest at an address.
    policy: Annotated[list[int], MAX_PLAYERS]
    guest: Annotated[list[int], MAX_PLAYERS]
    decisions: Annotated[list[int], MAX_PLAYERS]  # of the entries that are policies
    waiting: Annotated[list[int], MAX_PLAYERS]  # by policy


_ENV_BYTES = dtype_of(Env).itemsize
_env_at, _batch_at = at_address(Env), at_address(EnvBatch)


@inline
def _select(batch: EnvBatch, index: int) -> Env:
    batch.current = index
    return _env_at(batch.first + index * _ENV_BYTES)


@inline
def _book(schedule: Schedule, env: Env) -> bool:
    """Log a round that has ended, if there is room."""
    log, view, left = schedule.log, env.shown, new_leftovers()
    rounds_full = 0 < log.rounds_room < log.rounds_filled + MAX_PLAYERS
    if rounds_full or 0 < log.moves_room < log.moves_filled + MAX_TILES + MAX_EVENTS:
        return False
    if log.moves_room:
        log_moves(log, env.fixture, view, env.dealer.hidden)
    count_hands(view.table, env.dealer.hidden, left)
    book_round(schedule, env.fixture, view.table, view.start.score, left)
    env.in_round = False
    return True


@kernel
def advance_batch(address: int) -> bool:
    """Play on in every environment, until it waits for a policy or has no game left to take.

    Returns False early when stopped, or when a table is nearly full. Called again, it carries on.
    """
    batch = _batch_at(address)
    for index in range(batch.count):
        env = _select(batch, index)
        view, dealer = env.shown, env.dealer
        while env.waits_for == NOBODY:
            if not env.in_round:
                if stopped(view):
                    return False
                new_game = view.table.round == 0
                if new_game and not next_fixture(batch.schedule, view.table, env.fixture):
                    break
                dealer.deal_id, env.trail.events, env.in_round = env.fixture.deal_id, 0, True
                start_round(view, dealer)
            if not find_moves(view, dealer.hidden):
                if not _book(batch.schedule, env):
                    return False
                continue
            entry = env.fixture.player[view.table.turn]
            if view.moves.count == 1:
                lay_tile(view, dealer.hidden, view.moves.move[0])
            elif batch.policy[entry] == NOBODY:
                move = guests_move(guest_at(batch.guest[entry]), view, dealer)
                lay_tile(view, dealer.hidden, move)
            else:
                env.waits_for = batch.policy[entry]
                batch.waiting[env.waits_for] += 1
                batch.decisions[entry] += 1
    return True


@kernel
def gather_questions(
    address: int, policy: int, shape: int, envs: list[int], out: list[F32], masks: list[I8]
) -> int:
    """Encode positions that wait for a policy, as many as `envs` has room to name. Count them."""
    batch, rows = _batch_at(address), 0
    for index in range(batch.count):
        env = _select(batch, index)
        if env.waits_for == policy and rows < len(envs):
            seat = env.shown.table.turn
            hand = env.dealer.hidden.hands[seat]
            encode_row(shape_at(shape), env.shown, env.trail, hand, seat, rows, out, masks)
            envs[rows] = index
            rows += 1
    return rows


@kernel
def play_answers(address: int, shape: int, envs: list[int], actions: list[int]) -> int:
    """Play each environment's action. Stop at an illegal one, and return its row; or else -1."""
    batch = _batch_at(address)
    for row in range(len(envs)):
        env = _select(batch, envs[row])
        choice = find_action(shape_at(shape), env.shown, actions[row])
        if choice < 0:
            return row
        lay_tile(env.shown, env.dealer.hidden, env.shown.moves.move[choice])
        batch.waiting[env.waits_for] -= 1
        env.waits_for = NOBODY
    return -1
