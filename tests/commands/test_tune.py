"""Finding the bot that gives a person, or takes for itself, a share of the wins."""

import json

import pytest
from running import invoke

import dominosim
from dominosim import InputError
from dominosim._commands import tune as tuning
from dominosim._players.player import resolve_agent
from dominosim_agents.bot import NEURAL_SKILL

pytestmark = pytest.mark.slow

SMALL = {"set": 4, "hand": 4, "rounds": 1}  # so few tiles that even the expert is quick


@pytest.mark.parametrize(
    ("preset", "partner", "table"),
    [
        ("mexican-train", None, "alone against 3 copies of the bot"),
        ("dominican", None, "with a copy of the bot as partner, against a pair of the bot"),
        ("dominican", "heuristic", "with heuristic as partner"),
    ],
)
def test_the_person_has_one_seat_and_wins_the_share_asked_for(preset, partner, table):
    result = dominosim.tune(preset, person="greedy", partner=partner, win_rate=0.3, games=3000)
    lineup = ["greedy", result.agent, partner or result.agent, result.agent]
    check = dominosim.run(preset, lineup, games=6000, seed=99)
    assert result.reached
    assert table in result.answer
    assert check.players.win_rate[0] == pytest.approx(0.3, abs=0.03)


def test_a_missed_target_exits_1_and_a_slow_search_says_how_it_goes(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(tuning, "_QUIET_SECONDS", 0)
    words = ["tune", "block", "--person=greedy", "--win-rate=97%", f"--out={tmp_path}"]
    assert invoke([*words, "--games=500"]) == 1
    said = capsys.readouterr()
    assert "out of reach" in said.out
    assert "The best so far is 0, at which greedy wins" in said.err


@pytest.mark.parametrize("roles", [{}, {"person": "greedy", "against": "greedy"}])
def test_it_needs_to_know_whose_share_it_is(roles):
    with pytest.raises(InputError, match="either --person"):
        dominosim.tune("muggins", win_rate=0.3, **roles)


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
        preset, against="greedy", win_rate=target, players=players, options=options, games=3000
    )
    lineup = (
        [result.agent, "greedy"] * 2 if options else [result.agent] + ["greedy"] * (players - 1)
    )
    check = dominosim.run(preset, lineup, options=options, games=6000, seed=99)
    assert result.reached
    assert result.answer.startswith(f"Use {result.agent} ")
    assert check.players["win_rate"][0] == pytest.approx(target, abs=0.03)
    assert result.probes["skill"].max() <= NEURAL_SKILL


def test_tune_with_a_partner_and_a_character_holds_up_on_other_deals():
    table = {"options": {"teams": True}, "games": 3000}
    result = dominosim.tune(
        "five-up", against="greedy", partner="random", slips="careless", win_rate=0.3, **table
    )
    check = dominosim.run("five-up", [result.agent, "greedy", "random", "greedy"], seed=99, **table)
    assert result.agent.endswith(",slips=careless")
    assert "--partner random --slips careless" in result.command_line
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
    assert "is out of reach. Playing against greedy, the bot wins from" in result.answer
    assert (result.probes["skill"].max() > NEURAL_SKILL) == bool(nearest)


def test_bad_skills_and_targets_are_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        resolve_agent("bot:skill=50")
    with pytest.raises(InputError, match="write 35%"):
        dominosim.tune("muggins", against="greedy", win_rate=35)
