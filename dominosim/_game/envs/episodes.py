"""The kernels of the environments: games that are stepped by numbered actions."""

from typing import Annotated

from dominosim._engine.game import GameState
from dominosim._engine.margin import margin_of
from dominosim._engine.rounds import win_share
from dominosim._engine.rules import MAX_PLAYERS
from dominosim._game.asking.advice import guest_at, guests_move
from dominosim._game.bindings.steps import deal_on, play_on, state_at
from dominosim._game.envs.encoding import Shape, Trail, encode_row, find_action, shape_at
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.fields import F32, I8
from dominosim._jit.intrinsics import at_address, copy, on_stack
from dominosim._jit.records import Record, dtype_of


class Episode(Record):
    game: GameState
    trail: Trail
    seat: int  # the learner's; in self-play, the mover's
    move: int  # that the latest action stands for
    paid: Annotated[list[float], MAX_PLAYERS]  # the rewards so far


class Episodes(Record):
    """The games of a vector environment, which take the deals of one seed in turn."""

    shape: Shape
    first: int  # the address of `count` episodes
    count: int
    opponent: int  # the address of a guest, or 0 for self-play
    by_points: bool
    deal_key: int
    agent_key: int
    next_deal: int
    reseeded: bool  # so a game that is restarted gets the deal that it would if all were


class Outcome(Record):
    """What a step tells of one episode, besides the observation."""

    deal: int
    seat: int
    score: int
    over: bool
    reward: float
    rewards: Annotated[list[float], MAX_PLAYERS]


_EPISODE_BYTES = dtype_of(Episode).itemsize
_episode_at, _episodes_at = at_address(Episode), at_address(Episodes)
_new_episode = on_stack(Episode)


@inline
def _earned(state: GameState, seat: int, by_points: bool) -> float:
    """The sum of a seat's rewards so far."""
    table = state.shown.table
    if by_points:
        return margin_of(table, seat)
    sides = 2 if table.rules.teams else table.rules.players
    return win_share(table, seat) - 1 / sides if state.over else 0.0


@kernel
def earned(address: int, seat: int, by_points: bool) -> float:
    return _earned(state_at(address), seat, by_points)


@kernel
def take_action(shape: int, address: int, action: int) -> bool:
    """If the action is legal, play it, and go on to the next move or the end of the game."""
    state = state_at(address)
    index = find_action(shape_at(shape), state.shown, action)
    if index >= 0:
        moves = play_on(state, state.shown.moves.move[index])
        while not moves and not state.over:
            moves = deal_on(state, False)
    return index >= 0


@inline
def _nth(episodes: Episodes, index: int) -> Episode:
    return _episode_at(episodes.first + index * _EPISODE_BYTES)


@routine
def _reach_learner(episodes: Episodes, episode: Episode, moves: int) -> None:
    state, view = episode.game, episode.game.shown
    while not state.over:
        if not moves:
            moves, episode.trail.events = deal_on(state, False), 0
        elif episodes.opponent and view.table.turn != episode.seat:
            moves = play_on(state, guests_move(guest_at(episodes.opponent), view, state.dealer))
        else:
            break
    if not episodes.opponent:
        episode.seat = view.table.turn


@routine
def _start(episodes: Episodes, episode: Episode) -> None:
    """Take the next deal, passing over any that ends before the learner has a move."""
    state, dealer = episode.game, episode.game.dealer
    dealer.deal_key, dealer.agent_key = episodes.deal_key, episodes.agent_key
    for seat in range(MAX_PLAYERS):
        episode.paid[seat] = 0.0
    state.over = True
    while state.over:
        dealer.deal_id = episodes.next_deal
        episodes.next_deal += 1
        episode.seat, episode.trail.events = dealer.deal_id % state.shown.table.rules.players, 0
        _reach_learner(episodes, episode, deal_on(state, True))


@inline
def _show(
    episodes: Episodes, index: int, outcome: Outcome, observations: list[F32], masks: list[I8]
) -> None:
    episode = _nth(episodes, index)
    state, seat = episode.game, episode.seat
    hand = state.dealer.hidden.hands[seat]
    encode_row(episodes.shape, state.shown, episode.trail, hand, seat, index, observations, masks)
    outcome.deal, outcome.seat, outcome.over = state.dealer.deal_id, seat, state.over
    outcome.score = state.shown.table.score[seat] if state.over else 0


@kernel
def restart_episodes(
    address: int,
    chosen: list[bool],
    outcomes: list[Outcome],
    observations: list[F32],
    masks: list[I8],
) -> None:
    """Start the chosen episodes anew, and show all."""
    episodes, spare = _episodes_at(address), _new_episode()
    for index in range(episodes.count):
        if chosen[index]:
            _start(episodes, _nth(episodes, index))
        elif episodes.reseeded:
            copy(spare, _nth(episodes, index))
            _start(episodes, spare)
        _show(episodes, index, outcomes[index], observations, masks)
    episodes.reseeded = False


@kernel
def step_episodes(
    address: int,
    actions: list[int],
    outcomes: list[Outcome],
    observations: list[F32],
    masks: list[I8],
) -> int:
    """Play each action, or start anew where a game was over. Return -1.

    If any action is illegal, play none, and return the index of the first such.
    """
    episodes = _episodes_at(address)
    for index in range(episodes.count):
        episode = _nth(episodes, index)
        if not episode.game.over:
            choice = find_action(episodes.shape, episode.game.shown, actions[index])
            if choice < 0:
                return index
            episode.move = episode.game.shown.moves.move[choice]
    for index in range(episodes.count):
        episode, outcome = _nth(episodes, index), outcomes[index]
        state, mover = episode.game, episode.seat
        if state.over:
            _start(episodes, episode)
        else:
            _reach_learner(episodes, episode, play_on(state, episode.move))
            if state.over or episodes.by_points:
                for seat in range(state.shown.table.rules.players):
                    total = _earned(state, seat, episodes.by_points)
                    outcome.rewards[seat], episode.paid[seat] = total - episode.paid[seat], total
                outcome.reward = outcome.rewards[mover]
        _show(episodes, index, outcome, observations, masks)
    return -1
