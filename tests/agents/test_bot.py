"""The bot's scale of skill, its manners and its named levels."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from logged_games import PRESETS
from manners import audit

import dominosim
from dominosim import Game, InputError, View
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent
from dominosim._runs.match import Match
from dominosim_agents.bot import CHARACTERS, LEVELS, NEURAL_SKILL, fitted_for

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
    ladder = ["bot:skill=0.0", "random", "bot:skill=0.4", "bot:skill=0.6", "bot:skill=0.8"]
    pairs = dominosim.tournament(preset, ladder, games=1500).head_to_head
    gaps = pairs.set_index(["agent", "opponent"])["rating_gap_low"]
    assert all(gaps[higher, lower] > 0 for lower, higher in pairwise(ladder))


@pytest.mark.parametrize("preset", FAMILIES)
def test_the_scale_passes_through_neural_and_expert(preset):
    assert same_moves(play(preset, f"bot:skill={NEURAL_SKILL}", 20), play(preset, "neural", 20))
    assert same_moves(play(preset, "bot:skill=1", 5, SMALL), play(preset, "expert", 5, SMALL))


def test_search_begins_above_the_cheap_skill_and_grows():
    skills = (NEURAL_SKILL, 0.85, 1)
    none, some, full = (play("muggins", f"bot:skill={s}", 150, SMALL).work[0] for s in skills)
    assert 0 == none < some < full / 2


@pytest.mark.parametrize("preset", PRESETS)
def test_no_character_looks_broken_where_random_play_does(preset):
    rules = resolve_rules(preset, None, {"rounds": 2} if "standard" in preset else {})
    blunders = sum(failures for failures, _ in audit(rules, "random", 300, 0).values())
    assert blunders or preset in ("block", "draw")  # which have no points, markers or partners
    for skill, character in zip((0, 0.2, 0.3, 0.5), CHARACTERS, strict=True):
        found = audit(rules, f"bot:skill={skill},slips={character}", 150, 0)
        assert found["win on the spot"][0] == found["score with its tile"][0] == 0
        assert all(failures <= 0.05 * chances for failures, chances in found.values())


@pytest.mark.parametrize("level", LEVELS[:-1])
def test_a_level_does_not_shut_out_a_partner_who_has_passed(level):
    view = View.from_history(
        "dominican",
        seat=2,
        hand="3-2 3-3 4-3 5-0 5-2 6-3",
        history="2 plays 6-6; 3 plays 6-2@0; 0 passes; 1 plays 6-5@1",
    )
    assert "5-2@1" not in {str(view.ask(level, seed=seed)) for seed in range(200)}


def test_it_sees_a_way_to_go_out_in_one_turn():
    options = {"hand": 3, "set": 6}
    game = Game.from_deal("mexican-train", ["6-6 1-1 2-0", "6-3 3-2 6-2"], options=options)
    while game.turn != 1:
        game.play(game.moves[0])
    view = game.view()
    assert len(view.hand) == 3 < 2 * len(view.moves)
    for seed in range(20):
        world = view.sample(seed)
        world.playout("bot:skill=0")
        assert [event.seat for event in world.history[-3:]] == [1] * 3


def test_the_characters_differ_and_human_is_the_default():
    games = [play("muggins", f"bot:slips={character}", 5) for character in CHARACTERS]
    assert not any(same_moves(*pair) for pair in combinations(games, 2))
    assert resolve_agent("bot:slips=HUMAN") == resolve_agent("bot")
    with pytest.raises(InputError, match="Did you mean 'human'"):
        resolve_agent("bot:slips=humane")


def test_the_levels_keep_their_order_under_house_rules():
    table = {"options": {"set": 9, "target": 80}, "players": 3, "games": 600}
    ratings = dominosim.tournament("five-up", LEVELS, **table).standings
    assert [*ratings.agent] == [*LEVELS[::-1]]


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
