"""What the rule tests share: every preset, generated rules, and logged games as plain rows."""

from collections import defaultdict

from hypothesis import HealthCheck, reject, settings
from hypothesis import strategies as st
from referee.game import Referee

from dominosim import Game, InputError
from dominosim._lineup import resolve_agent
from dominosim._match import ACTIONS, ENDINGS, Match
from dominosim._rules import PRESETS, resolve_rules

EVERY_TABLE = [
    resolve_rules(preset, players)
    for preset in PRESETS
    for players in range(2, 5 if PRESETS[preset].family == "line" else 9)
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
    "lead": st.sampled_from(["lot", "winner", "rotate", "double"]),
    "spinners": st.sampled_from(["none", "first", "all"]),
    "draws": st.sampled_from([0, 1, 2, 3, "all"]),
    "reserve": st.sampled_from([0, 1, 2, 5, 200]),
    "multiple": st.sampled_from([5, 3, 0]),
    "award": st.sampled_from(["difference", "total", "none"]),
    "target": st.sampled_from([0, 1, 15, 40, 100, 10_000]),
}
_TRAIN_OPTIONS = {
    "engine": st.sampled_from(["heaviest", "countdown"]),
    "starter": st.sampled_from(["holder", "rotate"]),
    "opening": st.sampled_from(["chain", "longest", "single"]),
    "shared": st.booleans(),
    "cover": st.sampled_from(["next", "self"]),
    "blank": st.sampled_from([0, 25, 100]),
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
        options["teams"] = players == 4 and draw(st.booleans())
    try:
        return resolve_rules("muggins" if line else "mexican-train", players, options)
    except InputError:  # nobody could score
        reject()


def play_batch(rules, agents, deals, seed=0, log="moves"):
    """The agents are repeated to fill the table."""
    players = [resolve_agent(agent) for agent in agents]
    match = Match(rules, (players * rules.players)[: rules.players], seed, log)
    return match.play(0, deals).tables


def games_in(tables):
    """Each game's rows, as `{table: [row, ...]}`."""
    games = defaultdict(lambda: defaultdict(list))
    for table, columns in tables.items():
        for values in zip(*(column.tolist() for column in columns.values()), strict=True):
            row = dict(zip(columns, values, strict=True))
            for column, words in (("action", ACTIONS), ("ending", ENDINGS)):
                if column in row:
                    row[column] = words[row[column]]
            games[row["game_id"]][table].append(row)
    return list(games.values())


def referee_for(rules):
    return Referee(rules.family, rules.players, dict(rules.options))


def new_game(rules, **keywords):
    return Game(rules.preset, players=rules.players, options=rules.options, **keywords)
