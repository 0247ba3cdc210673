"""`tournament`, `compare` and `advantage`, checked against the games that they store."""

import json
import shlex
import tracemalloc

import pandas as pd
import pytest
from logged_games import EVERY_TABLE, PRESETS
from running import invoke

import dominosim
from dominosim import InputError
from dominosim._players.networks.files import SHIPPED

pytestmark = pytest.mark.slow

THREE = ["random", "greedy", "heuristic"]


def untimed(result):
    summary = result.to_dict()
    for row in summary.get("standings", []):
        del row["seconds_per_move"]
    return summary | {"folder": None}


@pytest.mark.parametrize(
    ("rules", "players", "options", "tables"),
    [("muggins", 2, {}, 3), ("block", 4, {"teams": True}, 3), ("mexican-train", 5, {}, 3)],
)
def test_standings_agree_with_the_stored_games(tmp_path, rules, players, options, tables):
    result = dominosim.tournament(
        rules, THREE, players=players, options=options, games=600, out=tmp_path
    )
    lineups = dominosim.load(tmp_path).lineups.values()
    games = pd.concat(lineup.games.assign(table=n) for n, lineup in enumerate(lineups))
    standings = result.standings.set_index("agent")
    sides = round(1 / result.par)
    mean = games.groupby(["table", "game_id"])["score"].transform("mean")
    games["margin"] = (games["score"] - mean) * sides / (sides - 1) * (-1 if players == 5 else 1)
    stored = games.groupby("agent", observed=True)
    assert (len(lineups), result.games) == (tables, 600 * tables)
    assert stored.size().nunique() == 1
    for agent in THREE:
        assert standings.loc[agent, "win_rate"] == pytest.approx(stored["win"].mean()[agent])
        assert standings.loc[agent, "margin"] == pytest.approx(stored["margin"].mean()[agent])
    assert result.answer.startswith("heuristic is the best")
    assert standings.loc["heuristic", "margin_low"] > 0
    assert standings["rating"].is_monotonic_decreasing
    assert (standings["seconds_per_move"] > 0).all()
    matrix = result.head_to_head.pivot(index="agent", columns="opponent", values="win_rate")
    assert (matrix + matrix.T).stack().dropna().tolist() == pytest.approx([1] * 6)


def test_an_entrant_is_timed_with_the_network_that_it_plays_by():
    entrants = [f"neural:network={SHIPPED / 'muggins.npz'}", "greedy"]
    result = dominosim.tournament("muggins", entrants, games=4)
    assert (result.standings["seconds_per_move"] > 0).all()


def test_a_short_tournament_names_no_winner():
    result = dominosim.tournament("muggins", ["random", "heuristic"], games=4)
    assert result.answer.startswith("No agent is clearly the best")
    assert "heuristic won every game" in result.notes[0]
    assert (
        (result.standings["rating_high"] - result.standings["rating_low"]).between(300, 3000).all()
    )


def test_functions_of_the_same_name_stay_apart():
    agents = [lambda view, rng: view.moves[0], lambda view, rng: view.moves[-1]]
    result = dominosim.tournament("block", agents, games=10)
    assert sorted(result.standings["agent"]) == ["<lambda> #1", "<lambda> #2"]


@pytest.mark.parametrize(
    ("rules", "options", "players", "sign"),
    [
        ("all-fives", {}, 3, 1),
        ("muggins", {"teams": True}, 4, 1),
        ("mexican-train-standard", {"set": 6, "hand": 5}, 3, -1),
    ],
)
def test_advantage_agrees_with_the_stored_games_and_rounds(tmp_path, rules, options, players, sign):
    result = dominosim.advantage(
        rules, "greedy", players=players, options=options, games=1500, out=tmp_path
    )
    run = dominosim.load(tmp_path)
    rounds = run.rounds.assign(merit=lambda rows: sign * rows["points"])
    keys = [rounds["game_id"], rounds["round_id"]]
    best = rounds["merit"] == rounds["merit"].groupby(keys).transform("max")
    wins = best / best.groupby(keys).transform("sum") * players * result.par
    lead = (rounds["merit"] - rounds["merit"].groupby(keys).transform("mean")) / (1 - result.par)
    for ours, theirs in [
        (result.turn_orders["win_rate"], run.games.groupby("turn_order")["win"].mean()),
        (result.rounds["win_rate"], wins.groupby(rounds["turn_order"]).mean()),
        (result.rounds["points"], lead.groupby(rounds["turn_order"]).mean()),
    ]:
        assert ours.tolist() == pytest.approx(theirs.tolist(), abs=1e-6)


def test_advantage_plays_to_a_precision_and_little_further():
    result = dominosim.advantage("muggins", "greedy", precision="0.5%")
    first = result.turn_orders.iloc[0]
    assert 0.0045 < max(first.high - first.win_rate, first.win_rate - first.low) <= 0.005
    assert first.win_rate == pytest.approx(0.525, abs=0.01)
    assert "a real advantage" in result.answer


def test_advantage_says_when_the_games_are_too_few():
    result = dominosim.advantage("muggins", "greedy", precision=0.001, games=20)
    assert result.games == 20
    assert "cannot tell that from no advantage" in result.answer
    assert "before the precision" in result.notes[-1]


@pytest.mark.parametrize(
    ("rules", "options", "control"),
    [("mexican-train", {}, {"starter": "rotate"}), ("muggins", {"lead": "double"}, {})],
)
def test_the_turn_is_told_from_the_tile(rules, options, control):
    result = dominosim.advantage(rules, "greedy", options=options, games=3000)
    plain = dominosim.advantage(rules, "greedy", options=control, games=3000)
    edges = result.split.set_index(["per", "part"])["edge"]
    assert "the tiles choose who starts" in result.answer
    assert not plain.tiles_choose_first
    assert edges["game", "move"] == plain.turn_orders["edge"][0]
    assert edges["round", "both"] == result.rounds["edge"][0]
    assert edges["game", "move"] + edges["game", "tile"] == pytest.approx(edges["game", "both"])


def test_the_split_can_be_left_out_and_added_later(tmp_path):
    shared = {"games": 500, "out": tmp_path}
    without = dominosim.advantage("mexican-train", "greedy", split="no", **shared)
    assert without.tiles_choose_first
    assert [*without.tables] == ["turn_orders", "rounds"]
    assert [*dominosim.load(tmp_path).lineups] == ["as-ruled"]
    assert [*dominosim.plots.figures(without)] == ["turn_order"]
    added = dominosim.advantage("mexican-train", "greedy", **shared)
    assert "split" in added.tables
    pd.testing.assert_frame_equal(added.turn_orders, without.turn_orders)
    with pytest.raises(InputError, match="split must be true or false, not 'maybe'"):
        dominosim.advantage("mexican-train", "greedy", split="maybe")


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_and_player_count_gets_answers(preset):
    for rules in (each for each in EVERY_TABLE if each.preset == preset):
        shared = {"players": rules.players, "games": 8}
        turns = dominosim.advantage(preset, "random", **shared).turn_orders
        assert turns["win_rate"].sum() == pytest.approx(rules.players / rules.sides)
        assert (turns["high"] - turns["low"] > 0.2).all()
        assert dominosim.compare(preset, "greedy", "random", **shared).par == 0.5
    standings = dominosim.tournament(preset, THREE, **shared).standings
    assert standings["win_rate"].mean() == pytest.approx(1 / rules.sides)


@pytest.mark.parametrize(
    "words",
    [
        "tournament block greedy random heuristic --players 3 --games 90",
        "compare five-up greedy random --rule target=50 --margin 2%",
        "advantage mexican-train greedy --players 3 --precision 5% --seed 7",
        "advantage partnership greedy --games 200 --no-split",
    ],
)
def test_the_stated_command_reproduces_the_result(tmp_path, capsys, words):
    def result_of(arguments, folder):
        assert invoke([*arguments, "--json", "--out", str(tmp_path / folder)]) == 0
        assert json.loads(capsys.readouterr().out)["answer"]
        return dominosim.load(tmp_path / folder).result

    first = result_of(words.split(), "first")
    again = result_of([*shlex.split(first.command_line)[1:], "--threads", "1"], "again")
    assert untimed(first) == untimed(again) == untimed(result_of(words.split(), "first"))


def test_another_number_of_players_is_named_once(tmp_path):
    dominosim.compare("block", "greedy", "random", games=6, out=tmp_path)
    with pytest.raises(dominosim.StorageError, match=r"run: it has 2 players, not 3\. It is left"):
        dominosim.compare("block", "greedy", "random", games=6, players=3, out=tmp_path)


def test_a_tournament_extends_to_the_result_of_an_unbroken_one(tmp_path):
    dominosim.tournament("block", THREE, games=100, out=tmp_path)
    longer = dominosim.tournament("block", THREE, games=3000, out=tmp_path)
    assert untimed(longer) == untimed(dominosim.tournament("block", THREE, games=3000))


def test_estimates_keep_nothing_for_each_game():
    def peak(games):
        tracemalloc.start()
        dominosim.advantage("block", "random", games=games, threads=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10)
    # Keeping even one number a game would take 8 bytes.
    assert peak(3_000_000) - peak(1_000_000) < 4 * 2_000_000


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dominosim.tournament("muggins", ["greedy"]), "2 to 32 agents"),
        (lambda: dominosim.tournament("muggins", ["greedy"] * 33), "2 to 32 agents"),
        (lambda: dominosim.tournament("muggins", ["greedy", "Greedy"]), "entered twice"),
        (lambda: dominosim.tournament("muggins", "greedy"), "must be a list"),
        (lambda: dominosim.compare("muggins", "greedy", "random", margin=0.5), "below par"),
        (lambda: dominosim.compare("muggins", "greedy", "random", margin=2), "ambiguous"),
        (lambda: dominosim.advantage("muggins", "greedy", precision=1e-7), "finest is 0.00005"),
        (lambda: dominosim.advantage("muggins", "greedy", players=5), "2 to 4 players"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
