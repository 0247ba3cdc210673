"""Whether `neural` plays well, and gives true chances, under any rules.

    python experiments/any_rules.py [--games 20000] [--generated 60] [--seed 9101] [--only NAME ...]

It takes every preset at every table size, and rules that are generated from a seed that training
did not use. One side plays `neural` against `heuristic`; an interval of its win rate allows for the
number of settings. Then it takes every seat, and the positions that it values in a band are set
beside how often they are won, wherever the band holds 1,000 deals.
"""

import argparse
from itertools import islice
from statistics import NormalDist
from typing import Annotated

import numpy as np
from rule_mix import every_table, random_rules

from dominosim._commands.plan import against_copies
from dominosim._engine.game import Dealer, ask, make_play, reach_move, set_deal, start_round
from dominosim._engine.records import Entrant, InfoState, set_rules
from dominosim._engine.rounds import game_over, settle, start_game, win_share
from dominosim._engine.rules import MAX_PLAYERS, Rules, rule_flags
from dominosim._game.game import call_python
from dominosim._jit.decorators import kernel
from dominosim._jit.records import Record, allocate, allocate_many
from dominosim._network.pilot import turns_in_a_game
from dominosim._players.definition import Seating
from dominosim._players.networks.files import shipped_for
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match
from dominosim._runs.spec import deals_for
from dominosim._stats.tally import Tally

BANDS = ((0.65, 0.75), (0.9, 1.0))
LEAST_DEALS, TOLERANCE = 1000, 0.05
MOST_TURNS = 600  # in a game of generated rules, to keep the whole to minutes
CALIBRATION_TURNS = 1_500_000


class BandSums(Record):
    """Of one game's positions in one band."""

    positions: Annotated[list[float], MAX_PLAYERS]
    valued: float
    won: float


class GameBands(Record):
    band: Annotated[list[BandSums], len(BANDS)]


@kernel
def value_game(view: InfoState, dealer: Dealer, entrant: Entrant, sums: GameBands) -> None:
    table = view.table
    start_game(table)
    while True:
        start_round(view, dealer)
        while reach_move(view, dealer.hidden):
            choice = ask(view, dealer, entrant)
            for index, (low, high) in enumerate(BANDS):
                if view.moves.count > 1 and low <= view.values[choice] <= high:
                    sums.band[index].positions[table.turn] += 1
                    sums.band[index].valued += view.values[choice]
            make_play(view, dealer.hidden, view.moves.move[choice])
        settle(table, dealer.hidden)
        if game_over(table):
            break
        table.round += 1
    for index in range(len(BANDS)):
        for seat in range(table.rules.players):
            sums.band[index].won += sums.band[index].positions[seat] * win_share(table, seat)


def calibration(rules: Rules, games: int, seed: int) -> list[tuple[float, float]]:
    """For each band, how much more often its positions are won than valued, and the 95% margin."""
    view, dealer, entrant = allocate(InfoState), allocate(Dealer), allocate(Entrant)
    set_rules(view.table.rules, rules)
    set_deal(dealer, seed, 0)
    seated = resolve_agent("neural").seat(entrant, Seating(rules, view, call_python))
    sums = allocate_many(GameBands, games)
    for dealer.deal_id in range(games):
        value_game(view, dealer, entrant, sums[dealer.deal_id])
    del seated
    found = []
    for band in np.asarray(sums)["band"].T:
        counts, gaps = band["positions"].sum(axis=1), band["won"] - band["valued"]
        total = counts.sum() if np.count_nonzero(counts) >= LEAST_DEALS else np.nan
        gap = gaps.sum() / total
        found.append((gap, 1.96 * np.sqrt(np.sum((gaps - gap * counts) ** 2)) / total))
    return found


def strength(rules: Rules, games: int, seed: int) -> tuple[float, float]:
    """The win rate less par, and its standard error."""
    match = Match(rules, against_copies(rules, *map(resolve_agent, ("neural", "heuristic"))), seed)
    match.prepare()
    tally = Tally(rules.players, match.games_per_deal)
    tally.add(match.play(0, deals_for(match, games)).tables["games"])
    rate = tally.win_rate(0)
    return rate.value - 1 / rules.sides, (rate.high - rate.low) / 2 / 1.96


def offers_choices(rules: Rules) -> bool:
    match = Match(rules, (resolve_agent("heuristic"),) * rules.players, 0)
    match.prepare()
    return sum(match.play(0, 100).decisions) >= 10


def generated(count: int, seed: int) -> list[Rules]:
    """Two in three are line games."""
    presets, found = set(every_table()), list[Rules]()
    for family, wanted in (("line", count - count // 3), ("train", count // 3)):
        new = (rules for rules in random_rules(seed, family) if rules not in presets)
        short = (rules for rules in new if turns_in_a_game(rules) <= MOST_TURNS)
        found += islice(filter(offers_choices, short), wanted)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("--games", type=int, default=20_000, help="against heuristic")
    parser.add_argument("--generated", type=int, default=60)
    parser.add_argument("--seed", type=int, default=9101)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="the networks to test")
    args = parser.parse_args()
    settings = [*every_table(), *generated(args.generated, args.seed)]
    clearly = NormalDist().inv_cdf(1 - 0.025 / len(settings))
    settings = [rules for rules in settings if not args.only or shipped_for(rules) in args.only]
    above = below = judged = missed = 0
    for rules in settings:
        edge, error = strength(rules, args.games, args.seed)
        games = min(max(int(CALIBRATION_TURNS / turns_in_a_game(rules)), 2500), 20_000)
        gaps = calibration(rules, games, args.seed)
        above, below = above + (edge > clearly * error), below + (edge < -clearly * error)
        judged += sum(gap == gap for gap, _ in gaps)
        missed += sum(abs(gap) > TOLERANCE for gap, _ in gaps)
        bands = "  ".join(f"{100 * gap:+5.1f} ±{100 * margin:3.1f}" for gap, margin in gaps)
        about = f"{rules.preset} {rules.players} {rule_flags(rules.changes).replace('--rule ', '')}"
        print(
            f"{100 * edge:+5.1f} ±{196 * error:3.1f} | {bands} | {shipped_for(rules)}: {about}",
            flush=True,
        )
    print(f"Of {len(settings)} settings, {above} are clearly above par and {below} clearly below.")
    print(f"Of {judged} bands, {missed} are off by more than {100 * TOLERANCE:.0f} points.")


if __name__ == "__main__":
    main()
