"""The built-in agents' strength and cost, on a seed that no fitting or training has used.

    python experiments/strength.py [PRESET ...] [--only AGENT ...] [--scale 1]

One agent plays against copies of another, on one thread. The sizes are fixed in advance. All of
it takes about ten minutes; each line is printed as it is done. The studies rank the searches
against each other.
"""

import argparse
import time

from dominosim._commands.plan import against_copies
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match
from dominosim._runs.spec import deals_for
from dominosim._stats.formatting import rate_text
from dominosim._stats.tally import Tally

SEED = 777_000
SMALL = "expert:samples=200,horizon=1"  # cheap enough to show what each part of it adds
SEARCHES = ("expectimax", "montecarlo", "ismcts")

# For each preset: an agent, its opponents, and the games that they play.
MATCHES = {
    "muggins": [
        ("heuristic", "greedy", 200_000),
        *((search, "greedy", 4000) for search in SEARCHES),
        ("expert", "greedy", 1600),
        (SMALL, f"{SMALL},reads=false", 3000),
        ("montecarlo", "montecarlo:policy=heuristic,horizon=0", 2000),
    ],
    "all-fives": [
        *((search, "heuristic", 1000) for search in SEARCHES),
        ("expert", "heuristic", 200),
        (SMALL, f"{SMALL},nodes=0", 1000),
    ],
    "mexican-train": [
        ("heuristic", "greedy", 200_000),
        *((search, "greedy", 4000) for search in SEARCHES),
        ("expert", "greedy", 2400),
    ],
    "mexican-train-standard": [
        ("heuristic", "greedy", 20_000),
    ],
}


def measure(preset: str, agent: str, opponent: str, games: int) -> str:
    rules = resolve_rules(preset)
    match = Match(rules, against_copies(rules, resolve_agent(agent), resolve_agent(opponent)), SEED)
    match.prepare()
    start = time.process_time()
    batch = match.play(0, deals_for(match, games))
    seconds = time.process_time() - start
    tally = Tally(rules.players, match.games_per_deal)
    tally.add(batch.tables["games"])
    rounds = batch.tables["games"]["rounds"].sum() / rules.players
    parts = [f"{preset}: {agent} against {opponent}", f"{tally.games:,} games"]
    parts.append(rate_text(tally.win_rate(0)))
    if not any(batch.work[1:]):  # or the time would not be the first agent's alone
        parts.append(f"{seconds / rounds * 1e6:,.1f} us a round")
        parts.append(f"{seconds / batch.decisions[0] * 1e6:,.1f} us a move")
        if batch.work[0]:
            parts.append(f"{batch.work[0] / seconds:,.0f} playouts or nodes a second")
    return "; ".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("presets", nargs="*", default=list(MATCHES), metavar="PRESET")
    parser.add_argument("--only", nargs="+", metavar="AGENT", help="measure just these")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
    args = parser.parse_args()
    for preset in args.presets:
        for agent, opponent, games in MATCHES[preset]:
            if not args.only or agent in args.only:
                print(measure(preset, agent, opponent, max(1, int(games * args.scale))), flush=True)


if __name__ == "__main__":
    main()
