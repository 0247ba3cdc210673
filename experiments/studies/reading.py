"""What reading the table is worth: one search, in worlds of three kinds, against `neural`.

The search has no prior and plays every round out, so all that it knows of the other hands comes
from its worlds. No agent can see the true hands, so that search is made here, from the same parts.
"""

import numpy as np
import pandas as pd
from estimates import mean
from publish import Bench, Tables

from dominosim._engine.game import Dealer, ask, make_play, reach_move, set_deal, start_round
from dominosim._engine.records import Entrant, InfoState, set_rules
from dominosim._engine.rng import Rng, below
from dominosim._engine.rounds import game_over, settle, start_game, win_share
from dominosim._engine.rulebook import resolve_rules
from dominosim._engine.rules import Rules
from dominosim._game.game import call_python
from dominosim._jit.decorators import inline, kernel, routine
from dominosim._jit.intrinsics import clear, copy
from dominosim._jit.records import allocate
from dominosim._network.judge import new_chances
from dominosim._players.definition import Seating
from dominosim._players.networks.files import seat_network
from dominosim._players.player import resolve_agent
from dominosim_agents._judgement.evaluators import Judges
from dominosim_agents._judgement.judge import form_opinion, on_side_of
from dominosim_agents._judgement.opinion import new_opinion
from dominosim_agents._search.playout import new_line, play_in, play_out, restart, start_lines
from dominosim_agents._search.worlds import LEARNED, World, new_style, new_world, set_style

SEED = 8106
SAMPLES = 32
SEARCH = f"montecarlo:samples={SAMPLES},prior=false,horizon=0,drop=0,nodes=0,train_share=1"
GAMES = {"muggins": 12_000, "dominican": 4_000, "mexican-train": 16_000}


@inline
def _true_world(view: InfoState, dealer: Dealer, rng: Rng, world: World) -> None:
    """The order of the boneyard stays unknown."""
    copy(world.hidden, dealer.hidden)
    pile = world.hidden.pile
    for last in range(view.table.boneyard):
        other = below(rng, last + 1)
        pile[last], pile[other] = pile[other], pile[last]
    for seat in range(view.table.rules.players):
        world.policy[seat] = LEARNED


@routine
def _seeing_choice(view: InfoState, dealer: Dealer, judges: Judges) -> int:
    opinion, style, line, world = new_opinion(), new_style(), new_line(), new_world()
    seat, totals, best = view.table.turn, new_chances(), 0
    clear(totals)
    copy(view.hand, dealer.hidden.hands[seat])
    form_opinion(view, judges, seat, opinion)
    set_style(style, False, LEARNED, LEARNED, 0)
    start_lines(view, opinion.clues, style, SAMPLES, line)
    for _ in range(SAMPLES):
        _true_world(view, dealer, dealer.streams[seat], world)
        for index in range(view.moves.count):
            restart(line, world)
            play_in(line, view.moves.move[index])
            totals.of[index] += play_out(line, judges, dealer.streams[seat])
    for index in range(view.moves.count):
        best = index if totals.of[index] > totals.of[best] else best
    return best


@kernel
def _seeing_game(
    view: InfoState, dealer: Dealer, judges: Judges, others: Entrant, seat: int
) -> float:
    """The share of the win of a seat that, like its partner, sees every hand."""
    table = view.table
    start_game(table)
    while True:
        start_round(view, dealer)
        while reach_move(view, dealer.hidden):
            if view.moves.count > 1 and on_side_of(table, seat, table.turn):
                choice = _seeing_choice(view, dealer, judges)
            else:
                choice = ask(view, dealer, others)
            make_play(view, dealer.hidden, view.moves.move[choice])
        settle(table, dealer.hidden)
        if game_over(table):
            return win_share(table, seat)
        table.round += 1


def seeing_wins(rules: Rules, deals: int) -> pd.Series:
    """For each of the deals that a run with this seed has, the mean over the sides."""
    view, dealer = allocate(InfoState), allocate(Dealer)
    judges, others = allocate(Judges), allocate(Entrant)
    set_rules(view.table.rules, rules)
    set_deal(dealer, SEED, 0)
    seated = resolve_agent("neural").seat(others, Seating(rules, view, call_python))
    seat_network(judges.network, "", rules)
    wins = np.zeros((deals, rules.sides))
    for dealer.deal_id, seat in np.ndindex(wins.shape):
        wins[dealer.deal_id, seat] = _seeing_game(view, dealer, judges, others, seat)
    del seated
    return pd.Series(wins.mean(axis=1))


def _table(bench: Bench, name: str, games: int) -> list[dict[str, object]]:
    rules, wins = resolve_rules(name), {}
    for worlds, reads in (("uniform", "false"), ("beliefs", "true")):
        side = [f"{SEARCH},reads={reads}", *["neural"] * (rules.sides - 1)]
        lineup = side * (rules.players // rules.sides)
        seats = bench.run(f"{name}-{worlds}", name, lineup, games, seed=SEED).games
        wins[worlds] = seats[seats.player == 0].groupby("deal_id").win.mean()
    wins["true hands"] = seeing_wins(rules, len(wins["uniform"]))
    deals = pd.DataFrame(wins).rename_axis("deal_id").reset_index()
    return [
        {"rules": name, "worlds": worlds, "par": 1 / rules.sides, "deals": len(deals)}
        | mean("wins", deals, deals[worlds])
        | mean("gain", deals, deals[worlds] - deals.uniform)
        for worlds in wins
    ]


def study(bench: Bench) -> Tables:
    rows = [row for name, games in GAMES.items() for row in _table(bench, name, games)]
    return {"summary": pd.DataFrame(rows)}
