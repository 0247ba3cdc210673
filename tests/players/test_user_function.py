"""A Numba function in a file, as the value of a parameter."""

import pickle

import pytest
from logged_games import new_game, rules_for
from numba import njit

from dominosim import AgentError, InputError
from dominosim._engine.records import InfoState
from dominosim._game.bindings.memory import as_numpy
from dominosim._game.table import record_of
from dominosim._jit.intrinsics import call_at
from dominosim._jit.records import allocate
from dominosim._players.user_function import Answer, FunctionParameter

SOURCE = """\
import numba, numpy as np
from dominosim import kit
from weights import WORTH
@numba.njit
def worth(view):
    return WORTH[kit.tiles_held(view, 0)]
@numba.njit
def noisy(view):
    return np.random.random()
@numba.njit
def wordy(view):
    return "good"
def plain(view):
    return 0
"""
PARAMETER = FunctionParameter("score", choices=("score", "network"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "judge.py").write_text(SOURCE)
    (tmp_path / "weights.py").write_text("import numpy\nWORTH = numpy.arange(8) / 2\n")


@njit
def call(address, view, answer):
    call_at(address, view, answer)
    return answer.value


def value(function, hand=7):
    game = new_game(rules_for("block", 2, {"hand": hand}))
    view = as_numpy(InfoState, record_of(game))
    return call(function.compiled.kernel.address(), view, allocate(Answer))


def test_it_travels_without_its_files_and_checks_its_bounds(tmp_path):
    function = PARAMETER.parse("evaluator", "judge.py:worth")
    packed = pickle.dumps(function)
    (tmp_path / "weights.py").write_text("import numpy\nWORTH = numpy.arange(8)\n")
    assert PARAMETER.parse("evaluator", "judge.py:worth").digest != function.digest
    arrived = pickle.loads(packed)
    assert (arrived, arrived.digest, value(arrived)) == ("judge.py:worth", function.digest, 3.5)
    with pytest.raises(IndexError):
        value(arrived, hand=8)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("scor", "Did you mean 'score'"),
        ("judge.py", "name the function"),
        ("judge.py:wort", "Did you mean 'worth'"),
        ("judge.py:plain", "numba.njit"),
        ("judge.py:wordy", "must return a number"),
        ("judge.py:noisy", "draws random numbers"),
    ],
)
def test_a_mistake_is_named(given, cause):
    with pytest.raises((InputError, AgentError), match=cause):
        value(PARAMETER.parse("evaluator", given))
