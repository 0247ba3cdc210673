"""The bot's lapses: the ways in which a person comes to play another move than `neural` would.

A lapse is the same at every skill, which only says how often each strikes. So `analyze` can work
out what the bot would lose in a position at any skill, from what each lapse would play there.
"""

from typing import Annotated

from dominosim._engine.greed import greed
from dominosim._engine.records import InfoState
from dominosim._engine.rng import Rng, below, uniform
from dominosim._engine.tiles import partner, tile_of
from dominosim._inference.suggested.clues import new_clues, start_clues
from dominosim._jit.decorators import inline, routine
from dominosim._jit.intrinsics import copy
from dominosim._jit.records import Record
from dominosim._network.judge import Chances, judge_moves, new_chances
from dominosim._network.network import Network
from dominosim._players.definition import compiled_agent

from ._judgement.opinion import Opinion, ask_network, load_network, network_parameter, new_opinion
from ._judgement.ply import BEYOND, best_valued
from ._manners import Conduct, allow_moves, new_conduct, take_any_win

MISJUDGES, FORGETS, GRABS, OVERLOOKS, FLOUNDERS, NO_LAPSE = range(6)

_NEARLY_AS_GOOD = 0.2  # in spreads of a round's margin


class SlipSettings(Record):
    network: int = network_parameter()
    fitted: Network
    share: Annotated[list[float], NO_LAPSE]  # of the decisions in which each lapse strikes


@inline
def _judge_forgetfully(
    view: InfoState, network: Network, opinion: Opinion, appeal: Chances
) -> None:
    """As if only the partner's passes, draws and plays had shown anything."""
    table, clues = view.table, new_clues()
    ally = partner(table, table.turn)
    start_clues(table, opinion.clues.model, 0, clues)
    copy(clues.belief.seat[ally], opinion.clues.belief.seat[ally])
    copy(clues.tells.seat[ally], opinion.clues.tells.seat[ally])
    judge_moves(network, table, clues, view.hand, view.moves, appeal)


@inline
def _appeal_of(view: InfoState, opinion: Opinion, lapse: int, index: int) -> float:
    move, best = view.moves.move[index], opinion.best
    behind = opinion.chances.of[best] - opinion.chances.of[index]
    if lapse == MISJUDGES and behind <= _NEARLY_AS_GOOD * opinion.worth:
        return 0.0 if index == best else 1.0
    if lapse == GRABS:
        return float(greed(view.table, move, True))
    if lapse == OVERLOOKS and tile_of(move) != tile_of(view.moves.move[best]):
        return 1.0
    return behind if lapse == FLOUNDERS else -behind


@routine
def _tempt(
    view: InfoState,
    network: Network,
    opinion: Opinion,
    conduct: Conduct,
    lapse: int,
    appeal: Chances,
) -> float:
    """Fill in each move's appeal during a lapse, and return the most. Any that has it will do."""
    if lapse == FORGETS:
        _judge_forgetfully(view, network, opinion, appeal)
    most = -BEYOND
    for index in range(view.moves.count):
        if not conduct.of[index].allowed:
            appeal.of[index] = -BEYOND
        elif lapse != FORGETS:
            appeal.of[index] = _appeal_of(view, opinion, lapse, index)
        most = max(most, appeal.of[index])
    return most


@inline
def _draw_lapse(params: SlipSettings, rng: Rng) -> int:
    """With no lapse to draw, the stream is left as `neural` would find it."""
    total = 0.0
    for lapse in range(NO_LAPSE):
        total += params.share[lapse]
    lot = uniform(rng) if total else 1.0
    for lapse in range(NO_LAPSE):
        lot -= params.share[lapse]
        if lot < 0:
            return lapse
    return NO_LAPSE


@compiled_agent(version=1, setup=load_network)
def slipping(view: InfoState, rng: Rng, params: SlipSettings) -> int:
    opinion, conduct, appeal = new_opinion(), new_conduct(), new_chances()
    ask_network(view, params.fitted, view.table.turn, opinion)
    lapse = _draw_lapse(params, rng)
    if lapse == NO_LAPSE:
        return take_any_win(view, best_valued(view, rng))
    allow_moves(view, opinion, conduct)
    most, choice, ties = _tempt(view, params.fitted, opinion, conduct, lapse, appeal), 0, 0
    for index in range(view.moves.count):
        if appeal.of[index] == most:
            ties += 1
            choice = index if below(rng, ties) == 0 else choice
    return take_any_win(view, choice)


@compiled_agent(version=1, setup=load_network)
def marking_lapses(view: InfoState, rng: Rng, params: SlipSettings) -> int:
    """No player: its value of a move has a bit for each lapse, or NO_LAPSE, that may play it."""
    opinion, conduct, appeal, marks = new_opinion(), new_conduct(), new_chances(), new_chances()
    ask_network(view, params.fitted, view.table.turn, opinion)
    allow_moves(view, opinion, conduct)
    for index in range(view.moves.count):
        marks.of[index] = (index == opinion.best) << NO_LAPSE
    for lapse in range(NO_LAPSE):
        most = _tempt(view, params.fitted, opinion, conduct, lapse, appeal)
        for index in range(view.moves.count):
            if appeal.of[index] == most:
                played = take_any_win(view, index)
                marks.of[played] = int(marks.of[played]) | 1 << lapse
    for index in range(view.moves.count):
        view.values[index] = marks.of[index]
    return opinion.best
