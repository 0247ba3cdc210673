"""Fit the skills of a new preset's named levels, and write them to agents/levels.json.

    python experiments/levels.py PRESET --blur 3

A preset keeps its levels for good, since stored runs name them. `beginner` gets
the rating of `random`, and the others divide the way from there to `expert` evenly.

A round robin rates the skills that do not search. Above those the bot asks `expert` for a growing
share of its moves, so one match of `expert` fixes the rest of the scale.
"""

import argparse
import json
from typing import Any

import numpy as np

import dominosim
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._stats.formatting import signed_text
from dominosim._stats.intervals import Estimate
from dominosim._stats.ratings import rating_gap
from dominosim_agents.bot import CHEAP_SKILL, LEVELS, LEVELS_FILE

LADDER = [round(skill, 3) for skill in np.linspace(0, CHEAP_SKILL, 9).tolist()]


def cheap_ratings(preset: str, games: int, seed: int) -> list[float]:
    """Return the rating above `random` of each skill of the ladder."""
    bots = [f"bot:skill={skill}" for skill in LADDER]
    standings = dominosim.tournament(preset, ["random", *bots], games=games, seed=seed).standings
    # An agent's label leaves out a parameter that is at its default.
    ratings = standings.set_index("agent")["rating"]
    return [ratings[resolve_agent(bot).label] - ratings["random"] for bot in bots]


def expert_lead(preset: str, games: int, seed: int) -> Estimate:
    """Return the rating of `expert` above the top of the ladder."""
    rules = resolve_rules(preset)
    sides = rules.sides
    lineup = ["expert", *[f"bot:skill={CHEAP_SKILL}"] * (sides - 1)] * (rules.players // sides)
    row = dominosim.run(preset, lineup, games=games, seed=seed).players.iloc[0]
    rates = np.clip(row[["win_rate", "low", "high"]].to_numpy(float), 0.5 / games, 1 - 0.5 / games)
    return Estimate(*(rating_gap(rate, sides) for rate in rates))


def calibrate(preset: str, games: int, expert_games: int, seed: int) -> dict[str, Any]:
    ratings = cheap_ratings(preset, games, seed)
    lead = expert_lead(preset, expert_games, seed)
    scale = np.maximum.accumulate([*ratings, ratings[-1] + lead.value])
    wanted = np.linspace(0, scale[-1], len(LEVELS), endpoint=False)
    skills = np.interp(wanted, scale, [*LADDER, 1.0]).round(3).tolist()
    print(
        f"{preset}: ladder {np.round(ratings).tolist()}, expert {signed_text(lead, digits=0)} more"
    )
    return {
        **dict(zip(LEVELS, skills, strict=True)),
        "step": round(wanted[1]),
        "fitted_with": {"games": games, "expert_games": expert_games, "seed": seed},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=PRESETS)
    parser.add_argument("--blur", type=float, required=True, help="see `fitted_for` in bot.py")
    parser.add_argument("--games", type=int, default=2000, help="at each table of the ladder")
    parser.add_argument("--expert-games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=4001)
    arguments = parser.parse_args()
    levels = json.loads(LEVELS_FILE.read_text())
    preset = arguments.preset
    if "step" in levels.get(preset, {}):
        parser.error(f"{preset} has its levels already")
    levels[preset] = {"blur": arguments.blur}
    LEVELS_FILE.write_text(json.dumps(levels, indent=2) + "\n")  # the ladder's bots read it
    levels[preset] |= calibrate(preset, arguments.games, arguments.expert_games, arguments.seed)
    LEVELS_FILE.write_text(json.dumps(levels, indent=2) + "\n")


if __name__ == "__main__":
    main()
