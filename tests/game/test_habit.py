"""An agent that keeps to a rule of thumb."""

import pickle

import numba
import numpy as np
import pytest
from running import assert_same_rows, printed, run

import dominosim
from dominosim import AgentError, Game, InputError, StorageError, habit, kit
from dominosim._players.player import installed_agents, resolve_agent


def doubles_first(view, move):
    return move.tile.is_double and view.points(move) == max(map(view.points, view.moves))


@numba.njit
def quick_doubles_first(view, index):
    move, most = kit.move_at(view, index), 0
    for other in range(kit.move_count(view)):
        most = max(most, kit.points(view, kit.move_at(view, other)))
    return kit.is_double(move) and kit.points(view, move) == most


def light(view, move, most=6):
    return move.tile.pips <= most


def choices(rules, deals, **table):
    for deal in range(deals):
        game = Game(rules, deal=deal, **table)
        while not game.over:
            if len(game.moves) > 1:
                yield game
            game.play(game.ask("random"))


QUICK = habit(quick_doubles_first, "greedy")


def test_playing_a_double_that_scores_as_much_as_any_move_wins_what_the_findings_give():
    found = run(rules="muggins", agents=[QUICK, "greedy"], games="40k").players.iloc[0]
    assert found.agent == "habit(quick_doubles_first, greedy)"
    assert 0.56 < found.low < 0.570 < found.high < 0.58


@pytest.mark.parametrize("rules", ["muggins", "mexican-train"])
def test_a_python_and_a_numba_condition_play_the_same_games(tmp_path, rules):
    for name, agent in {"python": habit(doubles_first, "greedy"), "numba": QUICK}.items():
        named = resolve_agent(agent).named("doubles")
        run(tmp_path / name, rules=rules, agents=[named, "random"], games=20, log="moves")
    assert_same_rows(tmp_path / "python", tmp_path / "numba")


@pytest.mark.parametrize("wanted", [True, False])
def test_wanting_all_or_nothing_changes_nothing(tmp_path, wanted):
    same = resolve_agent(habit(lambda view, move: wanted, "random")).named("random")
    for name, agent in {"habit": same, "base": "random"}.items():
        run(tmp_path / name, agents=[agent, "greedy"], games=40, log="moves")
    assert_same_rows(tmp_path / "habit", tmp_path / "base")


def first(view, rng):
    return view.moves[0]


def heaviest_that_fits(view, rng):
    return view.ask("greedy")


BASES = [first, heaviest_that_fits, habit(doubles_first, "random"), "greedy", "random"]


@pytest.mark.parametrize(
    "base",
    BASES + [pytest.param(name, marks=pytest.mark.slow) for name in installed_agents()],
    ids=lambda base: getattr(base, "__name__", base),
)
def test_any_base_keeps_to_the_wanted_moves(base):
    agent, narrowed = habit(light, base), 0
    for rules, options in (("block", {}), ("mexican-train", {"set": 6})):
        for game in choices(rules, 3, players=2, options=options):
            wanted = [move for move in game.moves if move.tile.pips <= 6] or game.moves
            move = game.ask(agent)
            assert move in wanted
            assert base is not first or move == wanted[0]
            narrowed += 1 < len(wanted) < len(game.moves)
    assert narrowed > 5


def test_it_takes_the_bases_best_of_the_wanted_moves_and_passes_on_their_values():
    agent, narrowed = habit(light, "heuristic"), 0
    for game in choices("muggins", 2):
        values = {m: value for m, value in game.values("heuristic").items() if m.tile.pips <= 6}
        if len(values) > 1:
            narrowed += len(values) < len(game.moves)
            assert game.values(agent) == values
            assert values[agent(game.view(), np.random.default_rng(0))] == max(values.values())
    assert narrowed > 5


def test_in_a_file_it_is_an_agent_with_parameters_in_any_command(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "import dominosim, numba\nfrom dominosim import kit\n"
        "def shows(view, index, number=0):\n    return kit.leaves(view, index, number)\n"
        "showing = dominosim.habit(numba.njit(shows), 'random')\n"
    )
    for game in choices("muggins", 1):
        after = {move: game.copy() for move in game.moves}
        for move, each in after.items():
            each.play(move)
        ends = {
            m: (g if g.round == game.round else g.finished_rounds[-1]).ends
            for m, g in after.items()
        }
        wanted = [move for move in game.moves if 4 in ends[move]] or game.moves
        assert game.ask(f"{file}:showing:number=4") in wanted
    assert "passes" in printed("check-agent", f"{file}:showing", "muggins", "--positions", "20")


def test_a_run_is_extended_by_the_same_habit_and_by_no_other(tmp_path):
    def play(wants, base, games):
        agent = resolve_agent(habit(wants, base)).named("mine")
        return run(tmp_path, agents=[pickle.loads(pickle.dumps(agent)), "random"], games=games)

    play(light, "greedy", 10)
    assert play(light, "greedy", 20).games == 20
    for other in ((light, "random"), (doubles_first, "greedy")):
        with pytest.raises(StorageError, match="holds another run"):
            play(*other, 20)


def test_a_condition_or_a_base_that_fails_is_named():
    def fails(view, other):
        raise KeyError("mine")

    for agent in (habit(fails, "greedy"), habit(lambda view, move: True, fails)):
        with pytest.raises(AgentError, match=r"habit\(.* KeyError.*mine"):
            run(agents=[agent, "random"], games=10)
    with pytest.raises(AgentError, match="must return True or False, not float64"):
        run(agents=[habit(numba.njit(lambda view, index: 0.5), "greedy"), "random"])
    for wants in ("greedy", lambda move: True):
        with pytest.raises(InputError, match=r"function of \(view, move\)"):
            dominosim.habit(wants)
    with pytest.raises(InputError, match="Did you mean 'greedy'"):
        habit(light, "greddy")
