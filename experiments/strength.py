"""The built-in agents' strength and cost, on a seed that no fitting or training has used.

    python experiments/strength.py [PRESET ...] [--only AGENT ...] [--against AGENT ...] [--scale 1]

One agent plays copies of another, on one thread, for a number of games that is fixed in advance.
A cost is the CPU time of games against `greedy`, over the agent's choices in them. It is also given
as a multiple of `heuristic`'s, which is timed in turns with it.
"""

import argparse
import time
from statistics import median

from dominosim._commands.plan import against_copies
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match
from dominosim._runs.spec import deals_for
from dominosim._stats.formatting import rate_text
from dominosim._stats.tally import Tally

SEED = 777_000
# At Muggins. Other presets get fewer games if theirs are longer, and more if they are shorter.
GAMES = {
    "heuristic": 100_000,
    "neural": 100_000,
    "expectimax": 40_000,
    "montecarlo": 20_000,
    "ismcts": 8_000,
    "expert": 2_000,
}
_MUGGINS_CHOICES = 25  # in a game, for one side
_TURNS = 5


def match_of(preset: str, agent: str, opponent: str) -> Match:
    rules = resolve_rules(preset)
    match = Match(rules, against_copies(rules, resolve_agent(agent), resolve_agent(opponent)), SEED)
    match.prepare()
    return match


def seconds_a_move(match: Match, first: int, deals: int) -> float:
    start = time.process_time()
    choices = match.play(first, deals).decisions[:: match.rules.sides]
    return (time.process_time() - start) / sum(choices)


def cost(preset: str, agent: str, games: int) -> str:
    match, yardstick = (match_of(preset, each, "greedy") for each in (agent, "heuristic"))
    deals = deals_for(match, games // 100 + 1)
    pairs = [
        (seconds_a_move(match, turn * deals, deals), seconds_a_move(yardstick, 0, 500))
        for turn in range(_TURNS)
    ]
    ratio = median(own / other for own, other in pairs)
    return f"{median(own for own, _ in pairs) * 1e6:,.1f} us a move, {ratio:,.1f} x heuristic"


def win_rate(preset: str, agent: str, opponent: str, games: int) -> str:
    match = match_of(preset, agent, opponent)
    tally = Tally(match.rules.players, match.games_per_deal)
    tally.add(match.play(0, deals_for(match, games)).tables["games"])
    return f"against {opponent} {rate_text(tally.win_rate(0))} of {tally.games:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("presets", nargs="*", default=list(PRESETS), metavar="PRESET")
    parser.add_argument("--only", nargs="+", default=list(GAMES), choices=GAMES, metavar="AGENT")
    parser.add_argument("--against", nargs="*", default=["greedy", "heuristic"], metavar="AGENT")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
    args = parser.parse_args()
    for preset in args.presets:
        pilot = match_of(preset, "heuristic", "greedy")
        choices = (
            sum(pilot.play(0, 100).decisions[:: pilot.rules.sides]) / pilot.games_per_deal / 100
        )
        for agent in args.only:
            games = int(float(f"{GAMES[agent] * args.scale * _MUGGINS_CHOICES / choices:.1g}"))
            rates = [win_rate(preset, agent, each, games) for each in args.against if each != agent]
            print(
                "; ".join([f"{preset}, {agent}: {cost(preset, agent, games)}", *rates]), flush=True
            )


if __name__ == "__main__":
    main()
