"""The bot's scale of skill, its named levels, and `tune`."""

import json
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from logged_games import PRESETS
from running import invoke

import dominosim
from dominosim import InputError
from dominosim._commands import tune as tuning
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match
from dominosim_agents.bot import CHEAP_SKILL, LEVELS, RANDOM_SKILL, fitted_for

pytestmark = pytest.mark.slow

FAMILIES = ["muggins", "mexican-train"]
# So few tiles that even the expert is quick.
SMALL = {"set": 4, "hand": 4, "rounds": 1}


def play(preset, agent, deals, options=None):
    pairs = 1 + resolve_rules(preset).teams
    lineup = (resolve_agent(agent), resolve_agent("greedy")) * pairs
    return Match(resolve_rules(preset, 2 * pairs, options), lineup, 0, "moves").play(0, deals)


def same_moves(one, other):
    moves = one.tables["moves"]
    return all(np.array_equal(moves[name], other.tables["moves"][name]) for name in moves)


@pytest.mark.parametrize("preset", FAMILIES)
def test_strength_rises_with_skill_from_below_random(preset):
    ladder = ["bot:skill=0.0", "random", "bot:skill=0.25", "bot:skill=0.45", "bot:skill=0.8"]
    pairs = dominosim.tournament(preset, ladder, games=3000).head_to_head
    gaps = pairs.set_index(["agent", "opponent"])["rating_gap_low"]
    assert all(gaps[higher, lower] > 0 for lower, higher in pairwise(ladder))


@pytest.mark.parametrize("preset", FAMILIES)
def test_the_scale_passes_through_random_heuristic_and_expert(preset):
    lineup = [f"bot:skill={RANDOM_SKILL}", "random"]
    assert dominosim.compare(preset, *lineup, margin="3%").verdict == "equal"
    assert same_moves(play(preset, f"bot:skill={CHEAP_SKILL}", 20), play(preset, "heuristic", 20))
    assert same_moves(play(preset, "bot:skill=1", 5, SMALL), play(preset, "expert", 5, SMALL))


def test_search_begins_above_the_cheap_skill_and_grows():
    skills = (CHEAP_SKILL, 0.85, 1)
    none, some, full = (play("muggins", f"bot:skill={s}", 150, SMALL).work[0] for s in skills)
    assert 0 == none < some < full / 2


def test_small_oversights_are_far_more_common_than_blunders():
    offered, taken = Counter(), Counter()
    for seed in range(40):
        game = dominosim.Game("muggins", seed=seed)
        while not game.over:
            values, move = game.values("heuristic"), game.ask("bot:skill=0.5")
            for candidate, value in values.items():
                loss = max(values.values()) - value
                size = (
                    "none" if loss == 0 else "small" if loss < 5 else "large" if loss > 15 else ""
                )
                offered[size] += 1
                taken[size] += candidate == move
            game.play(move)
    assert taken["small"] > 10 * taken["large"] > 0
    assert taken["small"] / offered["small"] > 5 * taken["large"] / offered["large"]


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_has_its_own_rising_levels(preset):
    skills = [fitted_for(resolve_rules(preset))[level] for level in LEVELS]
    assert all(lower < higher for lower, higher in pairwise([0, *skills, 1]))
    assert same_moves(play(preset, "easy", 2), play(preset, f"bot:skill={skills[1]}", 2))


def test_a_preset_that_was_never_fitted_takes_the_levels_of_the_nearest(monkeypatch):
    presets = type(resolve_rules("block")).presets
    monkeypatch.setitem(presets, "short-block", presets["block"].changed("a new one", hand=5))
    rules = replace(resolve_rules("block", 2, {"hand": 5}), preset="short-block")
    assert fitted_for(rules) == fitted_for(resolve_rules("block"))


@pytest.mark.parametrize(
    ("preset", "players", "options", "target"),
    [
        ("muggins", 2, {}, 0.35),
        ("mexican-train", 4, {}, 0.35),
        ("five-up", 4, {"teams": True}, 0.2),
    ],
)
def test_tune_finds_a_bot_that_holds_up_on_other_deals(preset, players, options, target):
    result = dominosim.tune(
        preset, against="greedy", win_rate=target, players=players, options=options, games=5000
    )
    lineup = (
        [result.agent, "greedy"] * 2 if options else [result.agent] + ["greedy"] * (players - 1)
    )
    check = dominosim.run(preset, lineup, options=options, games=10_000, seed=99)
    assert result.reached
    assert result.answer.startswith(f"Use {result.agent} ")
    assert check.players["win_rate"][0] == pytest.approx(target, abs=0.025)
    assert result.probes["skill"].max() <= CHEAP_SKILL


def test_tune_with_a_partner_and_human_slips_holds_up_on_other_deals():
    table = {"options": {"teams": True}, "games": 3000}
    result = dominosim.tune(
        "five-up", against="greedy", partner="random", slips="human", win_rate=0.3, **table
    )
    check = dominosim.run("five-up", [result.agent, "greedy", "random", "greedy"], seed=99, **table)
    assert result.agent.endswith(",slips=human")
    assert "--partner random --slips human" in result.command_line
    assert check.players["win_rate"][0] == pytest.approx(0.3, abs=0.04)
    with pytest.raises(InputError, match="Add --rule teams=true"):
        dominosim.tune("muggins", against="greedy", partner="random", win_rate=0.3)


def test_tune_confirms_on_deals_that_the_search_never_saw(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def first(view, rng):\n    return view.moves[0]\n")
    words = ["tune", "block", "--against", f"{tmp_path}/mine.py:first", "--win-rate", "55%"]
    answers = []
    for _ in range(2):
        assert invoke([*words, "--games", "300", "--json", "--out", str(tmp_path / "out")]) == 0
        answers.append(json.loads(capsys.readouterr().out))
    lineups = dominosim.load(tmp_path / "out").lineups
    (confirmation,) = (run for name, run in lineups.items() if name.startswith("confirm"))
    assert [run.info["seed"] for run in lineups.values()].count(confirmation.info["seed"]) == 1
    assert answers[0] == answers[1]
    assert answers[0]["win_rate"] == confirmation.games.query("player == 0")["win"].mean()


def test_a_longer_tune_adds_to_the_games_that_are_stored(tmp_path):
    def tune(games, out=None):
        return dominosim.tune("muggins", against="greedy", win_rate=0.3, games=games, out=out)

    def lowest_probe():
        (run,) = (
            run
            for run in dominosim.load(tmp_path).lineups.values()
            if run.info["agents"][0]["params"]["skill"] == 0
        )
        return set(run.info["parts"])

    tune(300, tmp_path)
    stored = lowest_probe()
    longer = tune(600, tmp_path)
    assert stored <= lowest_probe()
    assert longer == tune(600) == dominosim.load(tmp_path).result


@pytest.mark.parametrize(("target", "nearest"), [("1%", 0), ("99%", 1)])
def test_a_target_out_of_reach_gets_the_range(target, nearest):
    result = dominosim.tune("block", against="greedy", win_rate=target, options=SMALL, games=60)
    assert not result.reached
    assert result.agent == f"bot:skill={nearest}"
    assert "is out of reach. The bot wins from" in result.answer
    assert (result.probes["skill"].max() > CHEAP_SKILL) == bool(nearest)


def test_bad_skills_and_targets_are_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        resolve_agent("bot:skill=50")
    with pytest.raises(InputError, match="write 35%"):
        dominosim.tune("muggins", against="greedy", win_rate=35)


def test_tune_knows_where_the_bot_starts_to_search():
    assert tuning.CHEAP_SKILL == CHEAP_SKILL
