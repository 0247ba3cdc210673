"""A search judges by the evaluator that it is given, and says what it spent."""

import numpy as np
import pytest
from distributed import Client
from logged_games import rules_for
from positions import choices, spread_out

import dominosim
from dominosim import AgentError, Game, InputError, StorageError
from dominosim._players.networks import files
from dominosim._players.player import resolve_agent
from dominosim._web.roster import Roster

pytestmark = pytest.mark.slow

SEARCHES = ("expectimax", "montecarlo", "ismcts")
OWN = """\
import numba, numpy as np
from dominosim import kit
@numba.njit
def lead(view):
    return kit.margin(view, kit.own_seat(view))
@numba.njit
def sees(view):
    "It fails unless the history leads to the table, and the hand is the seat's own."
    laid = held = 0
    for a in range(7):
        for b in range(a + 1):
            laid, held = laid + kit.on_table(view, a, b), held + kit.holds(view, a, b)
    for index in range(kit.event_count(view)):
        laid -= kit.event_at(view, index)[1] == kit.PLAY
    sound = laid == 0 and held in (0, kit.tiles_held(view, kit.own_seat(view)))
    return 1.0 * held if sound else np.nan
@numba.njit
def broken(view):
    return np.nan
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "judge.py"
    path.write_text(OWN)
    return path


@pytest.fixture(scope="module")
def views():
    return spread_out(choices(rules_for("muggins"), 2), 20)


@pytest.mark.parametrize("evaluator", ["heuristic", "score"])
@pytest.mark.parametrize("search", SEARCHES)
def test_no_network_is_opened_or_named_and_it_beats_greedy(search, evaluator, monkeypatch):
    monkeypatch.setattr(files, "shipped_for", None)
    agent = f"{search}:evaluator={evaluator}" + ",iterations=200" * (search == "ismcts")
    for preset, players in (("muggins", 2), ("mexican-train", 4)):
        lineup = [agent, *["greedy"] * (players - 1)]
        result = dominosim.run(preset, lineup, games=300, progress=False)
        assert "networks" not in result.to_dict()
        assert result.players.low[0] > 1 / players


@pytest.mark.parametrize("change", ["policy=learned", "opponents=read", "reads=true"])
def test_what_is_learned_is_refused_without_the_network(change):
    with pytest.raises(InputError, match="needs evaluator=network"):
        resolve_agent(f"montecarlo:evaluator=score,{change}")


def test_the_defaults_follow_the_evaluator_and_a_label_gives_the_same_agent():
    textbook = resolve_agent("montecarlo:samples=7,horizon=1,evaluator=score")
    assert (textbook.params["policy"], textbook.params["prior"]) == ("random", False)
    assert textbook.label == "montecarlo:evaluator=score,samples=7,horizon=1"
    assert resolve_agent("montecarlo").with_params(evaluator="score").params["horizon"] == 0


def test_a_run_is_played_again_with_the_parameters_that_it_had(tmp_path):
    lineup = ["montecarlo:evaluator=score,horizon=1,samples=32", "greedy"]
    dominosim.run("muggins", lineup, games=2, out=tmp_path, progress=False)
    scores = dominosim.load(tmp_path).games.query("game_id == 0").score
    assert [*dominosim.replay(tmp_path, 0)][-1].scores == (*scores,)


def test_without_its_prior_one_random_playout_is_as_weak_as_the_textbooks():
    plain = "samples=1,policy=random,opponents=random,horizon=0,drop=0,nodes=0,prior=false"
    result = dominosim.run("muggins", [f"montecarlo:{plain}", "greedy"], games=400, progress=False)
    assert result.players.high[0] < 0.3


def test_a_users_evaluator_of_the_score_gives_the_textbooks_values(own, views):
    for view in views:
        mine, textbook = (f"expectimax:evaluator={each}" for each in (f"{own}:lead", "score"))
        assert view.values(mine) == view.values(textbook)


@pytest.mark.parametrize("search", SEARCHES)
def test_it_is_shown_a_whole_view_that_owes_nothing_to_the_real_hands(search, own, views):
    agent = f"{search}:evaluator={own}:sees"
    for view in views:
        assert view.values(agent) == view.sample(1).view().values(agent)
    assert len({value for view in views for value in view.values(agent).values()}) > 10
    with pytest.raises(AgentError, match="finite number"):
        Game("muggins").ask(f"{search}:evaluator={own}:broken")


def test_it_is_part_of_a_run_and_reaches_workers_but_no_folder_or_request_loads_it(tmp_path):
    (path := tmp_path / "judge.py").write_text(OWN)
    lineup, out = [f"montecarlo:evaluator={path}:lead,samples=4", "greedy"], tmp_path / "run"
    here = dominosim.run("muggins", lineup, games=8, out=out, progress=False)
    with Client(n_workers=1, processes=False, dashboard_address=None) as client:
        there = dominosim.run("muggins", lineup, games=8, scheduler=client, progress=False)
    assert here.players.equals(there.players)
    with pytest.raises(InputError, match="No code is run just because a folder names it"):
        dominosim.replay(out, 0)
    with pytest.raises(InputError, match="cannot name a file"):
        Roster().player(lineup[0])
    assert Roster().player("ismcts:evaluator=score").params["trust"] == 0
    path.write_text(OWN.replace("return kit.margin", "return -kit.margin"))
    with pytest.raises(StorageError):
        dominosim.run("muggins", lineup, games=16, out=out, progress=False)


def test_a_search_says_how_deep_it_went_and_why_no_deeper(views):
    def efforts(settings):
        return [view.effort(f"expectimax:{settings}") for view in views]

    assert {each.ended_by for each in efforts("depth=20")} >= {"clear choice", "end of round"}
    shallow, starved = efforts("evaluator=score"), efforts("evaluator=score,depth=20,nodes=300")
    assert max(each.depth for each in shallow) == 2
    assert {each.depth < 5 for each in starved if each.ended_by == "budget"} == {True}
    assert np.mean([each.ended_by == "depth" for each in shallow]) > 0.7
    assert Game("muggins").effort("montecarlo:evaluator=score,samples=9") == (63, 0, "budget")
    assert Game("muggins").effort("greedy") == (0, 0, "no search")
