"""A compiled agent can change nothing but its own data."""

import numba
import numpy as np
import pytest
from running import run

from dominosim import AgentError, kit
from dominosim._commands.check_agent import check_agent


@numba.njit
def raises_its_score(view, rng):
    view.table.score[kit.own_seat(view)] += 5
    return 0


@numba.njit
def takes_a_far_seat(view, rng):
    view.table.turn = 1_000_000
    return 0


@numba.njit
def clear(values):
    values[:] = 0


@numba.njit
def has_a_helper_do_it(view, rng):
    clear(view.table.score)
    return 0


@numba.njit
def adds_in_place(view, rng):
    scores = view.table.score[:2]
    scores += 5
    return 0


@numba.njit
def fills(view, rng):
    view.table.score.fill(0)
    return 0


@numba.njit
def sorts(view, rng):
    view.table.score.sort()
    return 0


@numba.njit
def reads(view, rng):
    same = view.table.score[:2].sum() == kit.score(view, 0) + kit.score(view, 1)
    return 0 if same and view.table.turn == kit.own_seat(view) else -1


def test_the_view_can_still_be_read():
    assert run(rules="muggins", agents=[reads, "greedy"]).games == 200


@pytest.mark.parametrize("agent", [adds_in_place, fills, sorts])
def test_numpys_ways_to_write_are_refused(agent):
    with pytest.raises(AgentError, match=r"read-?only"):
        run(agents=[agent, "greedy"])


@pytest.mark.parametrize("agent", [raises_its_score, takes_a_far_seat, has_a_helper_do_it])
def test_a_write_is_refused_before_any_game(agent):
    with pytest.raises(AgentError, match=r"read-only, but .*test_read_only_view\.py, line \d+"):
        run(agents=[agent, "greedy"])


def test_check_agent_catches_an_overrun():
    @numba.njit
    def overruns(view, rng):
        worth = np.zeros(3)
        return int(worth[kit.showing(kit.move_at(view, 0))] > 1)

    assert "IndexError" in check_agent(overruns, "muggins").to_dict()["failures"]["legal"]
