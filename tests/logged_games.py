"""What the rule tests share: every preset, generated rules, and logged games as plain rows."""

import json
import tempfile
from collections import defaultdict
from typing import NamedTuple

from hypothesis import HealthCheck, reject, settings
from hypothesis import strategies as st
from referee.game import Referee
from running import printed, tables

import dominosim
from dominosim import Game, InputError

PRESETS = {
    name: about["family"]
    for name, about in json.loads(printed("rules", "--json"))["presets"].items()
}


class Rules(NamedTuple):
    preset: str
    players: int
    options: dict
    family: str

    @property
    def sides(self):
        return 2 if self.options.get("teams") else self.players


def rules_for(preset, players=None, options=None):
    game = Game(preset, players=players, options=options)
    return Rules(game.preset, game.players, dict(game.options), game.family)


EVERY_TABLE = [
    rules_for(preset, players)
    for preset, family in PRESETS.items()
    for players in range(2, 5 if family == "line" else 9)
    if players == 4 or not rules_for(preset).options.get("teams")
]


def name_of(rules):
    return f"{rules.preset}-{rules.players}"


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


_LINE_OPTIONS = {
    "lead": st.sampled_from(["lot", "winner", "winner", "rotate", "double", "trailer"]),
    "spinners": st.sampled_from(["none", "first", "all"]),
    "draws": st.sampled_from([0, 1, 2, 3, "all"]),
    "reserve": st.sampled_from([0, 1, 2, 5, 200]),
    "multiple": st.sampled_from([5, 3, "both", 0]),
    "award": st.sampled_from(["difference", "total", "net", "all", "point", "none"]),
    "target": st.sampled_from([0, 1, 15, 40, 100, 10_000]),
    "first_lead": st.sampled_from(["any", "double"]),
    "after_block": st.sampled_from(["lot", "lightest", "double", "winner"]),
    "after_tie": st.sampled_from(["same", "double"]),
    "block_winner": st.sampled_from(["side", "hand", "blocker"]),
    "tie_winner": st.sampled_from(["nobody", "blocker", "leader"]),
    "capicua": st.sampled_from([0, 7, 100]),
    "pass_bonus": st.sampled_from([0, 0, 2, 25]),
    "entry": st.sampled_from([0, 0, 3, 10]),
}
_TRAIN_OPTIONS = {
    "engine": st.sampled_from(["heaviest", "countdown"]),
    "starter": st.sampled_from(["holder", "rotate"]),
    "opening": st.sampled_from(["chain", "longest", "single"]),
    "shared": st.booleans(),
    "cover": st.sampled_from(["next", "self", "free"]),
    "finish": st.sampled_from(["now", "lap"]),
    "blank": st.sampled_from([0, 25, 100]),
    "doubles": st.sampled_from(["once", "twice"]),
}


@st.composite
def any_rules(draw, family, sets=(2, 3, 4, 5, 6, 6, 7, 9, 12, 15), most_rounds=5):
    line = family == "line"
    options = draw(st.fixed_dictionaries(_LINE_OPTIONS if line else _TRAIN_OPTIONS))
    highest = options["set"] = draw(st.sampled_from(sets))
    tiles = (highest + 1) * (highest + 2) // 2 - (options.get("engine") == "countdown")
    players = draw(st.integers(2, 4 if line else min(8, tiles // 2)))
    # The referee finds a longest chain by trying every order.
    largest = min(tiles // players, 10 if options.get("opening") == "longest" else tiles)
    options["hand"] = draw(st.integers(1 if line else 2, largest) | st.just(largest))
    options["rounds"] = draw(st.integers(1, most_rounds))
    if line:
        if not (options["multiple"] or options["pass_bonus"]):
            options["entry"] = 0
        options["teams"] = players == 4 and draw(st.booleans())
        options["exact"] = options["target"] > 0 and draw(st.booleans())
        options["head_start"] = draw(st.just(0) | st.integers(0, (options["target"] or 50) - 1))
    try:
        return rules_for("muggins" if line else "mexican-train", players, options)
    except InputError:  # nobody could score
        reject()


def play_batch(rules, agents, deals, seed=0, log="moves", **more):
    """The stored columns of each table. The agents are repeated to fill the seats."""
    lineup = (list(agents) * rules.players)[: rules.players]
    games = deals * (1 if len(set(lineup)) == 1 else rules.players)
    how = {"options": rules.options, "seed": seed, "log": log, "threads": 1, "progress": False}
    with tempfile.TemporaryDirectory() as out:
        dominosim.run(rules.preset, lineup, games=games, out=out, **how | more)
        return {
            table: {name: frame[name].to_numpy() for name in frame if name != "agent"}
            for table, frame in tables(out).items()
        }


def games_in(batch):
    """Each game's rows, as `{table: [row, ...]}`."""
    games = defaultdict(lambda: defaultdict(list))
    for table, columns in batch.items():
        for values in zip(*(column.tolist() for column in columns.values()), strict=True):
            row = dict(zip(columns, values, strict=True))
            games[row["game_id"]][table].append(row)
    return list(games.values())


def referee_for(rules):
    return Referee(rules.family, rules.players, dict(rules.options))


def new_game(rules, **keywords):
    return Game(rules.preset, players=rules.players, options=rules.options, **keywords)
