"""Each version of play is tied to its games, so no change can go unnoticed.

If a hash fails, either mend the change, or raise the version and pin its hashes.
`random`, `greedy` and `heuristic` are frozen: they keep version 1.
"""

import hashlib
import json

import numpy as np
import pytest
from logged_games import play_batch, rules_for
from pinned import TABLES, games_digest, python_agent
from running import printed

import dominosim
from dominosim._runs.match import Match

# The versions of the engine and the agent, and the hashes of its line games and its train games.
PINNED = {
    "random": ((1, 1), ("4e0fd96d6e85", "e9896238cbdd")),
    "greedy": ((1, 1), ("8e2aa5de18ec", "1021e02384e2")),
    "heuristic": ((1, 1), ("ceb8f2e474b4", "21067d10f2ab")),
    "expectimax": ((1, 3), ("19738461e360", "e6b12b8e48d5")),
    "montecarlo": ((1, 3), ("9a1c79865023", "602ba06d128e")),
    "ismcts": ((1, 3), ("fdc71981bd7b", "9d561a1a4138")),
    "expert": ((1, 3), ("c33ac59dcc6a", "64ded4daa08d")),
    "bot:skill=0.05": ((1, 4), ("2dd2d1c64a70", "60818c22ea6d")),
    "bot": ((1, 4), ("77d14bb3871d", "aaa5cd3f4e8e")),
    "bot:skill=0.9": ((1, 7), ("68e4854fcdea", "f51d7094256e")),
    "beginner": ((1, 4), ("12b7711f1224", "732bd20625fc")),
    "easy": ((1, 4), ("6b4d5e308a02", "46942adf8b7d")),
    "medium": ((1, 4), ("8db493fe4ce3", "dac5f7b8ad10")),
    "hard": ((1, 4), ("2ebde92f9a21", "a411d1c230a0")),
    "neural": ((1, 2), ("02039131c33c", "78b483db66db")),
    "bot:slips=forgetful": ((1, 4), ("3923e6435dff", "0d1ee02d6590")),
    "expectimax:evaluator=score": ((1, 3), ("78ab7fc2b471", "bfb76fff1eb0")),
    "montecarlo:evaluator=score": ((1, 3), ("5dff4028f85f", "5152554899db")),
    "ismcts:evaluator=score": ((1, 3), ("7af80e91a4c8", "6bc825653b67")),
    python_agent: ((1, None), ("3bbd38232e38", "0dc8f55a662d")),
}


@pytest.mark.parametrize("agent", PINNED)
def test_an_agent_plays_the_games_of_its_version(agent, tmp_path):
    dominosim.run("block", [agent, "greedy"], games=1, out=tmp_path, progress=False)
    info = dominosim.load(tmp_path).info
    versions = info["engine_version"], info["agents"][0].get("version")
    assert (versions, tuple(games_digest(agent, family) for family in TABLES)) == PINNED[agent]


@pytest.mark.parametrize("part", ["reads=false", "nodes=0"])
def test_the_pins_notice_a_part_of_the_expert_being_turned_off(part):
    assert games_digest(f"expert:{part}", "line") != games_digest("expert", "line")


def test_every_built_in_agent_is_pinned():
    assert json.loads(printed("agents", "--json"))["agents"].keys() <= PINNED.keys()


# If one of these changes, every stored run of that preset stops being reproducible.
YARDSTICKS = {
    "muggins": "74b0c1bf63f3b540",
    "five-up": "58e3e876dc6a37c7",
    "all-fives": "60c2853e3dd1306b",
    "block": "cd2d258e044cbdfa",
    "mexican-train": "6ac37152b282f7d2",
    "mexican-train-standard finish=now": "58e237e74db0b5b4",
    "mexican-train-standard": "aab15f8f4907f059",
    "draw": "621596b0a697e407",
    "partnership": "33912302875f525e",
    "dominican after_block=lightest": "502122a9639c047e",
    "cuban": "1892db1b93336115",
    "jamaican after_tie=same": "b97017fbbc8dbc78",
    "fives-and-threes": "e229313d9f4abfe7",
}
CODES = {
    "ending": ["out", "blocked", "target"],
    "action": ["deal", "engine", "draw", "play", "pass"],
}


@pytest.mark.parametrize("game", YARDSTICKS)
def test_the_yardsticks_fill_every_table_as_they_always_have(game, monkeypatch):
    # Two pairs of twins now leave out the rotations that repeat a game.
    monkeypatch.setattr(Match, "games_per_deal", property(lambda match: len(match.players)))
    hashed, (preset, *changes) = hashlib.sha256(), game.split()
    for players in [4] if rules_for(preset).options.get("teams") else [2, 4]:
        rules = rules_for(preset, players, dict(each.split("=") for each in changes))
        tables = play_batch(rules, ["greedy", "random"], 10, seed=2024)
        for table in sorted(tables):
            for name, values in sorted(tables[table].items()):
                numbers = [*map(CODES[name].index, values)] if name in CODES else values
                hashed.update(np.array(numbers, "<f8").tobytes())
    assert hashed.hexdigest()[:16] == YARDSTICKS[game]
