"""Levels at even steps, for any rules."""

import json
from itertools import pairwise

import numpy as np
import pytest
from running import printed, snapshot

import dominosim
from dominosim import InputError
from dominosim._commands.ladder import LadderFit
from dominosim._players.player import resolve_agent
from dominosim._stats.scale import Scale

pytestmark = pytest.mark.slow

HOUSE = {"target": 80, "hand": 6}


def test_the_steps_are_even_on_other_deals_and_start_at_random():
    result = dominosim.ladder("muggins", levels=4, options=HOUSE, games=1500)
    agents = [*result.levels.agent]
    check = dominosim.tournament("muggins", ["random", *agents], options=HOUSE, games=1500, seed=9)
    ratings = check.standings.set_index("agent").rating
    steps = [ratings[upper] - ratings[lower] for lower, upper in pairwise(agents)]
    assert steps == pytest.approx([result.step] * 3, rel=0.25)
    assert abs(ratings[agents[0]] - ratings["random"]) < result.step / 2
    assert agents[-1] == "bot:skill=0.8"


def test_a_persons_win_rate_falls_with_the_level():
    table = {"players": 3, "options": HOUSE, "games": 300}
    result = dominosim.ladder("muggins", levels=3, person="greedy", slips="greedy", **table)
    rates, top = result.levels.win_rate, result.levels.agent[2]
    check = dominosim.run("muggins", ["greedy", top, top], options=HOUSE, games=300)
    assert rates[0] > rates[1] > rates[2] == check.players.win_rate[0]
    assert "alone against 2 copies of the level" in " ".join(result.notes)


def test_it_confirms_as_a_tournament_would_and_resumes(tmp_path):
    words = ["ladder", "block", "--levels=3", "--weakest=random", "--strongest=heuristic"]
    words += ["--players=3", "--games=900", "--json", f"--out={tmp_path}"]
    result = json.loads(printed(*words))
    before = snapshot(tmp_path)
    assert json.loads(printed(*words)) == result
    assert snapshot(tmp_path) == before
    agents = [level["agent"] for level in result["levels"]]
    assert agents[::2] == ["random", "heuristic"]
    check = dominosim.tournament("block", agents, players=3, games=900).standings.set_index("agent")
    for level in result["levels"]:
        expected = check.loc[level["agent"], ["rating", "rating_low", "rating_high"]]
        assert [level["rating"], level["low"], level["high"]] == pytest.approx([*expected])


def test_too_few_games_for_even_steps_are_owned_up_to():
    result = dominosim.ladder("muggins", levels=6, options=HOUSE, games=10)
    assert not result.even
    assert "Try more --games" in result.answer


def test_noise_does_not_put_the_inner_levels_out_of_order():
    agents = dominosim.ladder("block", levels=8, games=1).levels.agent[1:-1]
    skills = [resolve_agent(agent).params["skill"] for agent in agents]
    assert skills == sorted(skills)


def test_levels_that_search_get_few_games_even_between_cheap_ends(monkeypatch):
    def rating(agent):
        if agent.name != "bot":
            return {"random": 0, "heuristic": 900}[agent.name]
        skill = agent.params["skill"]
        return 375 * skill if skill <= 0.8 else 300 + 3000 * (skill - 0.8)

    def round_robin(_fit, agents, games, _stage):
        return [*map(rating, agents)], np.eye(len(agents)) * 1e5 / games, games, games

    monkeypatch.setattr(LadderFit, "_round_robin", round_robin)
    result = dominosim.ladder("block", levels=3, strongest="heuristic")
    assert result.levels.agent[1] == "bot:skill=0.85"
    assert result.games == 2000 // 3


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"levels": 1}, "levels must be from 2 to 20"),
        ({"weakest": "greedy", "strongest": "greedy"}, "greedy at both ends"),
        ({"weakest": "heuristic", "strongest": "random"}, "random did not play better"),
    ],
)
def test_a_ladder_that_cannot_be_is_refused(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        dominosim.ladder("muggins", games=50, **arguments)


def test_a_scale_rises_through_noise_and_stops_at_its_ends():
    scale = Scale([0, 0.25, 0.5, 1], [0, 110, 90, 300])
    found = [scale.setting_for(rating) for rating in (-50, 50, 200, 400)]
    assert found[0] == 0 < found[1] < 0.25 < 0.5 < found[2] < found[3] == 1
    assert scale.moved(0.7, -10) < scale.moved(0.7, 0) == pytest.approx(0.7)
