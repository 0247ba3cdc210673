"""Fit the skills of presets' named levels, and write them to agents/levels.json.

    python experiments/levels.py [PRESET ...]

`beginner` gets the rating of `random`, and the others divide the way from there to `expert` evenly.
A round robin rates the skills that do not search. Above those the bot asks `expert` for a growing
share of its moves, so one match of `expert` fixes the rest of the scale.

New levels play other moves, so raise `_VERSION` in agents/bot.py with them.
"""

import argparse
import json
from typing import Any

import numpy as np

import dominosim
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim._network.pilot import turns_in_a_game
from dominosim._stats.ratings import rating_gap
from dominosim._stats.scale import Scale
from dominosim_agents.bot import LEVELS, LEVELS_FILE, NEURAL_SKILL

SEED = 4001
SKILLS = (0.0, 0.1, 0.2, 0.4, 0.6, NEURAL_SKILL)
# So that every preset costs about the same, however long its games are.
TURNS_A_TABLE, EXPERTS_TURNS = 150_000, 40_000


def fit(preset: str, threads: int | None) -> dict[str, Any]:
    rules, bots = resolve_rules(preset), [f"bot:skill={skill}" for skill in SKILLS]
    turns = turns_in_a_game(rules)
    how: dict[str, Any] = {"seed": SEED, "threads": threads, "progress": False}
    games, expert_games = (max(round(n / turns), 150) for n in (TURNS_A_TABLE, EXPERTS_TURNS))
    standings = dominosim.tournament(preset, ["random", *bots], games=games, **how).standings
    ratings = standings.set_index("agent")["rating"]
    above_random = [ratings[bot] - ratings["random"] for bot in bots]
    lineup = ["expert", *["neural"] * (rules.sides - 1)] * (rules.players // rules.sides)
    rate = dominosim.run(preset, lineup, games=expert_games, **how).players.win_rate[0]
    top = above_random[-1] + max(rating_gap(rate, rules.sides), 0)
    scale, step = Scale((*SKILLS, 1.0), [*above_random, top]), top / len(LEVELS)
    print(f"{preset}: {np.round([*above_random, top]).tolist()}", flush=True)
    return {
        **{level: round(scale.setting_for(at * step), 3) for at, level in enumerate(LEVELS)},
        "step": round(step),
        "games": games,
        "expert_games": expert_games,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("presets", nargs="*", default=list(PRESETS), metavar="PRESET")
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    for preset in args.presets:
        levels = json.loads(LEVELS_FILE.read_text()) | {preset: fit(preset, args.threads)}
        rows = (f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in levels.items())
        LEVELS_FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
