"""Naming rules and agents: what is accepted, and what is said when it is not."""

import sys

import numba
import pytest
from logged_games import EVERY_TABLE, name_of
from running import run

from dominosim import AgentError, Game, InputError, kit
from dominosim._engine.rulebook import resolve_rules, restore_rules
from dominosim._players import sources
from dominosim._players.player import installed_agents, resolve_agent


@pytest.mark.parametrize(
    ("preset", "players", "options", "cause"),
    [
        ("mugins", 2, {}, "Did you mean 'muggins'"),
        ("muggins", 5, {}, "2 to 4 players"),
        ("mexican-train", 9, {}, "2 to 8 players"),
        ("muggins", 2, {"traget": 100}, "Did you mean 'target'"),
        ("muggins", 2, {"shared": True}, "Unknown muggins rule 'shared'"),
        ("muggins", 2, {"lead": "winer"}, "Did you mean 'winner'"),
        ("muggins", 2, {"multiple": 4}, "Choose from: 5, 3, both, 0"),
        ("muggins", 2, {"set": 16}, "2 to 15; got '16'"),
        ("muggins", 2, {"hand": 2.5}, "whole number"),
        ("muggins", 2, {"draws": -1}, "0 or more, or all"),
        ("muggins", 2, {"teams": "maybe"}, "true or false"),
        ("muggins", 2, {"hand": 5, "Hand": 6}, "given twice"),
        ("muggins", 2, {"hand": 15}, "need 30 tiles, but a double-6 set has 28. Use hand=14"),
        ("muggins", 3, {"teams": True}, "needs 4 players"),
        ("muggins", 2, {"multiple": 0, "award": "none"}, "Nobody can score"),
        ("five-up", 2, {"set": 2, "hand": 1}, "Nobody can score"),
        ("mexican-train", 8, {"set": 2, "hand": 2}, "fewer players"),
        ("mexican-train-standard", 2, {"set": 6, "hand": 14}, "27 besides the engine"),
        ("mexican-train", 2, {"opening": "longest", "hand": 21}, "up to 20 tiles"),
        ("muggins", 2, ["target=100"], "a mapping"),
    ],
)
def test_bad_rules_name_the_cause(preset, players, options, cause):
    with pytest.raises(InputError, match=cause):
        resolve_rules(preset, players, options)


def test_rules_as_typed():
    typed = resolve_rules("Five Up", None, {"TEAMS": "yes", "draws": " All", "target": "1k"})
    assert typed == resolve_rules("five-up", 4, {"teams": True, "draws": "all", "target": 1000})


@pytest.mark.parametrize("rules", EVERY_TABLE[::5], ids=name_of)
def test_rules_come_back_from_their_stored_form_and_from_their_changes(rules):
    rules = resolve_rules(*rules[:3])
    changed = resolve_rules(rules.preset, rules.players, {"set": 14})
    assert restore_rules(changed.to_dict()) == changed
    assert (rules.changes, changed.changes) == ({}, {"set": 14})


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("gready", "Did you mean 'greedy'"),
        ("montecarlo:sample=3", "Did you mean 'samples'"),
        ("montecarlo:policy=gredy", "Did you mean 'greedy'"),
        ("montecarlo:samples=0", "whole number from 1"),
        ("montecarlo:samples=1.5", "whole number"),
        ("montecarlo:samples", "key=value"),
        ("montecarlo:samples=1,samples=2", "given twice"),
        ("heuristic:reply=nan", "takes a number"),
        ("heuristic:reply=1e999", "takes a number"),
        ("expectimax:prune=perhaps", "true or false"),
        ("greedy:depth=2", "takes no parameters"),
        ("absent.py:mine", "Cannot read the agent file absent.py"),
        ("absent.py", "Name the function"),
        (None, "An agent is a name"),
    ],
)
def test_a_bad_spec_names_the_cause(spec, cause):
    with pytest.raises(InputError, match=cause):
        resolve_agent(spec)


def test_a_spec_as_typed_and_its_label_name_the_same_player():
    player = resolve_agent(" Monte-Carlo: Policy = RANDOM, samples=1,234 ")
    assert player.label == "montecarlo:samples=1234,policy=random"
    assert player == resolve_agent(player.label) != resolve_agent("montecarlo")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def mine(view, rng) return", "not valid Python"),
        ("raise SystemExit(3)", "failed to load: SystemExit"),
        ("def mien(view, rng): pass", "Did you mean 'mien'"),
        ("mine = 3", "not an agent"),
        ("def mine(view): pass", r"an agent takes \(view, rng\)"),
    ],
)
def test_a_bad_agent_file_names_the_cause(tmp_path, source, cause):
    (tmp_path / "file.py").write_text(source)
    with pytest.raises((AgentError, InputError), match=cause):
        resolve_agent(f"{tmp_path / 'file.py'}:mine")


@numba.njit
def knobs(view, rng, flag=False, whole=0, real=0.5):
    if whole == 13:
        raise ValueError("unlucky")
    kit.set_value(view, 0, 100 * flag + 10 * real)
    return whole


def test_a_numba_agent_gets_each_parameter():
    game, player = Game("muggins"), resolve_agent(knobs)
    changed = player.with_params(flag="yes", whole="2", real="0.25")
    assert [game.ask(agent) for agent in (player, changed)] == [game.moves[0], game.moves[2]]
    assert [game.values(agent)[game.moves[0]] for agent in (player, changed)] == [5, 102.5]


@pytest.mark.parametrize(
    ("whole", "cause"), [(13, "ValueError: unlucky"), (-1, "legal move"), (99, "legal move")]
)
def test_a_numba_agents_mistake_names_agent_seed_and_game(whole, cause):
    agent = resolve_agent(knobs).with_params(whole=whole)
    with pytest.raises(AgentError, match=rf"knobs:whole={whole} .* game \d+ of seed 7: .*{cause}"):
        run(rules="muggins", agents=["greedy", agent], games=4, seed=7)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda view, rng: 0.5, "must return the index"),
        (lambda view, rng: view.scores[0], "no attribute .scores.* dominosim.kit"),
        (lambda view, rng: kit.move_count(rng, 1), "Numba cannot compile"),
        (lambda view, rng, style="bold": 0, "must be a number, True or False"),
    ],
)
def test_a_numba_agent_of_the_wrong_shape_is_refused(function, cause):
    with pytest.raises(AgentError, match=cause):
        run(agents=[numba.njit(function), "greedy"], games=2)


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Another installed distribution, with three entry points."""
    (tmp_path / "my_plugin.py").write_text(
        'def last(view, rng, back=1):\n    """Plays late."""\n    return view.moves[-back]\n'
    )
    about = tmp_path / "my_plugin-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: my-plugin\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(
        "[dominosim.agents]\nlast-move = my_plugin:last\n"
        "greedy = my_plugin:last\nbroken = my_plugin:absent\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    sources.entry_points_by_name.cache_clear()
    sources._load_installed.cache_clear()
    yield
    sources.entry_points_by_name.cache_clear()
    sys.modules.pop("my_plugin", None)


@pytest.mark.usefixtures("plugin")
def test_an_entry_point_adds_an_agent_but_cannot_replace_or_break_the_others():
    game = Game("muggins")
    assert game.ask("Last Move:back=2") == game.moves[-2]
    assert run(agents=["last-move", "greedy"], games=4).games == 4
    with pytest.warns(UserWarning, match="broken .* failed to load"):
        found = installed_agents()
    assert found["last-move"].summary == "Plays late."
    assert found["greedy"].function.__module__ == "dominosim_agents.greedy"
    with pytest.raises(AgentError, match="my_plugin:absent"):
        resolve_agent("broken")
