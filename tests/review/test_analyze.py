"""Grading games: the losses, the skill, and each kind of source."""

import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from running import invoke, printed, run

import dominosim
from dominosim import AgentError, Game, InputError, Move, View
from dominosim._review import review
from dominosim._review.one_game import grade_game
from dominosim_agents.neural import neural

pytestmark = pytest.mark.slow

TABLES = [
    ("muggins", ["bot", "greedy"], {"target": 100}),
    ("block", ["random", "greedy", "greedy", "heuristic"], {"teams": True, "lead": "double"}),
    ("mexican-train", ["random", "greedy", "heuristic"], {}),
    ("mexican-train-standard", ["random", "greedy"], {"rounds": 2}),
]


def analyze(source, **more):
    return dominosim.analyze(source, progress=False, **more)


def logged(folder, rules, agents, games, **more):
    return run(folder, rules=rules, agents=agents, games=games, log="moves", **more).folder


def finished(rules="muggins", agents="random", **more):
    game = Game(rules, **more)
    game.playout(agents)
    return game


@pytest.mark.parametrize(("rules", "agents", "options"), TABLES, ids=[row[0] for row in TABLES])
def test_each_loss_is_what_the_judge_makes_of_the_movers_view(tmp_path, rules, agents, options):
    result = analyze(logged(tmp_path, rules, agents, 1, options=options))
    expected = []
    for game_id in range(len(agents)):
        game = dominosim.replay(tmp_path, game_id)
        for before, after in pairwise(game):
            if before.turn is not None and len((view := before.view()).moves) > 1:
                values, event = view.values("neural"), after.history[-1]
                best, move = max(values.values()), Move(event.a, event.b, event.place)
                expected.append((game.agents[view.seat], str(move), best, best - values[move]))
    table = result.decisions[["name", "move", "chance", "loss"]]
    assert [*table.itertuples(index=False, name=None)] == expected
    means = result.decisions.groupby("name")["loss"].mean()
    assert result.players.set_index("name")["loss"].to_dict() == pytest.approx(means.to_dict())
    steps = result.decisions.merge(
        dominosim.load(tmp_path).moves, on=["game_id", "round_id", "step"]
    )
    assert [f"{a}-{b}@{place}" for a, b, place in steps[["a", "b", "place"]].values] == [
        *table.move
    ]


def test_the_skill_of_a_bot_is_found_whoever_it_plays(tmp_path):
    for skill, opponent in ((0.25, "random"), (0.5, "neural"), (0.65, "greedy")):
        agent = f"bot:skill={skill}".removesuffix(":skill=0.5")
        folder = logged(tmp_path / opponent, "muggins", [agent, opponent], 120)
        found = analyze(folder).players.set_index("name").loc[agent]
        assert found.skill == pytest.approx(skill, abs=0.06)
        assert found.skill_low <= found.skill <= found.skill_high < found.skill_low + 0.12
        assert 0 < found.low < found.loss < found.high


def test_the_judge_does_not_rank_itself_above_a_better_player(tmp_path):
    result = analyze(logged(tmp_path, "muggins", ["expert", "neural"], 40))
    expert, neural = (row for _, row in result.players.iterrows())
    assert (expert["name"], expert["rank"], neural["rank"]) == ("expert", 1, 1)
    assert expert.skill_high == neural.skill_high == 1
    assert neural.skill_low <= 0.8
    assert neural.agent == "bot:skill=0.8"
    assert "cannot see above itself" in str(result)


def test_intervals_cover_at_about_their_stated_rate(tmp_path):
    stored = dominosim.load(logged(tmp_path / "run", "five-up", ["bot", "bot"], 1200))
    moves = stored.moves.assign(name=stored.moves.game_id // 30 * 2 + stored.moves.seat)
    moves.to_parquet(tmp_path / "log.parquet")
    players = analyze(tmp_path / "log.parquet", rules="five-up").players
    mean = np.average(players.loss, weights=players.decisions)
    assert len(players) == 80
    assert ((players.skill_low <= 0.5) & (players.skill_high >= 0.5)).mean() > 0.87
    assert ((players.low <= mean) & (players.high >= mean)).mean() > 0.85
    assert (players.high - players.low).mean() < 5 * players.loss.std()


def test_the_judge_loses_nothing_and_the_worst_decisions_can_be_set_up_again(tmp_path):
    result = analyze(logged(tmp_path, "muggins", ["neural", "random"], 4))
    assert result.players[["name", "loss", "skill"]].values[0].tolist() == ["neural", 0, 0.8]
    assert [*result.mistakes.loss] == [*result.decisions.loss.nlargest(3)]
    assert {*result.course.game_id} == {result.mistakes.game_id[0]}
    for mistake in result.mistakes.itertuples():
        view = View.from_dict(json.loads(mistake.view))
        values = view.values("neural")
        assert values[Move.parse(mistake.better)] - values[Move.parse(mistake.move)] == mistake.loss
        assert mistake.position == str(view)


def test_unlike_agents_with_one_label_are_told_apart_and_copies_are_not(tmp_path):
    agents = [lambda view, rng: view.moves[0], lambda view, rng: view.moves[-1], "greedy", "greedy"]
    names = analyze(logged(tmp_path, "block", agents, 4)).players.name
    assert sorted(names) == ["<lambda> #1", "<lambda> #2", "greedy"]


def test_a_judge_is_shown_only_the_movers_view():
    game, seen = finished(options={"target": 60}), []

    class Spy:
        def __call__(self, view, rng):
            seen.append(view.to_dict())
            return view.moves[0]

    with pytest.raises(InputError, match="cannot judge"):
        analyze(game, judge=Spy())
    views = [decision.view.to_dict() for decision in grade_game(game)]
    assert [view | {"mover_has_move": False} for view in views] == seen != []


def test_a_search_can_judge_and_a_seed_fixes_it():
    game, judge = finished(options={"target": 60}), "montecarlo:samples=16,drop=0"
    first, again, other = (analyze(game, judge=judge, seed=s).decisions for s in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_agents_without_win_chances_cannot_judge():
    def broken(view, rng):
        raise RuntimeError("oops")

    for judge in ("greedy", "heuristic"):
        with pytest.raises(InputError, match=f"{judge} cannot judge"):
            analyze(finished(), judge=judge)
    with pytest.raises(AgentError, match="oops"):
        analyze(finished(), judge=broken)


def test_a_saved_game_is_graded_like_the_same_game_in_a_run(tmp_path):
    stored = analyze(logged(tmp_path / "run", "muggins", ["greedy", "greedy"], 1)).decisions
    (tmp_path / "game.json").write_text(json.dumps(finished(agents="greedy").to_dict()))
    words = ("analyze", str(tmp_path / "game.json"), "--out", str(tmp_path / "out"), "--json")
    result = json.loads(printed(*words))
    saved = pd.DataFrame(result["decisions"])
    pd.testing.assert_frame_equal(saved.drop(columns="name"), stored.drop(columns="name"))
    assert {row["name"] for row in result["players"]} == {"seat 0", "seat 1"}
    again = result["command_line"].split()[1:]
    assert json.loads(printed(*again, *words[2:])) == result


def test_the_same_command_analyses_a_source_afresh_even_with_a_newer_judge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = []
    for games in (2, 4):
        logged("played", "block", ["greedy", "random"], games)
        results.append(json.loads(printed("analyze", "played", "--json")))
        monkeypatch.setattr(neural, "_version", 99)
    assert results[0]["folder"] == results[1]["folder"]
    assert dominosim.load(results[0]["folder"]).result.games == 4


def test_a_game_with_no_decision_yet_has_no_players(tmp_path):
    assert analyze(Game("block"), out=tmp_path).to_dict()["players"] == []
    assert "graded 0 decisions" in dominosim.report(tmp_path).read_text()


def test_the_folder_has_every_decision_when_the_table_stops(tmp_path, monkeypatch):
    folder = logged(tmp_path / "run", "block", ["greedy", "random"], 40)
    whole = analyze(folder)
    monkeypatch.setattr(review, "MOST_DECISIONS", 50)
    monkeypatch.setattr(review, "_GAMES_AT_ONCE", 3)
    result = analyze(folder, out=tmp_path / "out")
    stored = pd.read_parquet(tmp_path / "out" / "decisions.parquet")
    pd.testing.assert_frame_equal(result.decisions, whole.decisions.head(50))
    pd.testing.assert_frame_equal(stored, whole.decisions, check_dtype=False)
    pd.testing.assert_frame_equal(result.players, whole.players)
    pd.testing.assert_frame_equal(result.mistakes, whole.mistakes)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("scores", "Make a run with --log moves"),
        ("moves --rules muggins", "these games come with their own rules"),
        ("league", "holds several line-ups"),
        ("nothing.csv --rules block", "Cannot read 'nothing.csv'"),
        ("moves/run.json", "Cannot open 'moves/run.json'"),
        ("moves --judge nueral", "Did you mean 'neural'"),
    ],
)
def test_a_bad_source_is_refused(tmp_path, monkeypatch, capsys, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    run("scores", games=2), run("moves", games=2, log="moves")
    if arguments == "league":
        dominosim.tournament("block", ["greedy", "random"], games=2, out="league", log="moves")
    assert invoke(["analyze", *arguments.split()]) == 2
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "results").exists()


def test_games_that_run_out_of_rounds_are_counted(tmp_path):
    played = run(tmp_path, rules="muggins", games=20, log="moves", options={"rounds": 7})
    result = analyze(tmp_path)
    assert 0 < result.unfinished == played.unfinished < 20
    assert f"without reaching the target: {played.unfinished} games." in str(result)
