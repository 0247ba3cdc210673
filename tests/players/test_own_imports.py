"""Each agent file gets its own neighbours, and Numba's usual switches are met with sense."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from running import PROGRAM, run, write_rivals

from dominosim import AgentError

IMPORTS = {
    "at the top": "import helper\ndef agent(view, rng):\n    return helper.pick(view)\n",
    "in a function": "def agent(view, rng):\n    from helper import pick\n    return pick(view)\n",
    "a package": "def agent(view, rng):\n    import parts.a\n    return parts.a.pick(view)\n",
}
CACHED = """
import numba, numpy as np
from pathlib import Path
from dominosim import kit
from sides import last

FIRST = np.load(Path(__file__).with_name("first.npy"))

@numba.njit(cache=True)
def agent(view, rng):
    return 0 if FIRST[0] else last(kit.move_count(view))
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def best(view, rng):
    return max(view.moves, key=view.points)


def worst(view, rng):
    return min(view.moves, key=view.points)


def scores(agents, **how):
    return list(run(rules="muggins", agents=agents, games=6, **how).players.score)


@pytest.mark.parametrize("form", IMPORTS)
def test_two_files_each_get_their_own_helper(form):
    path = sys.path[:]
    assert scores(write_rivals(IMPORTS[form]), threads=2) == scores([best, worst])
    assert sys.path == path


def test_an_import_that_cannot_be_seen_never_gets_the_other_helper():
    agents = write_rivals(IMPORTS["at the top"].replace("helper", "unseen"), "unseen")
    Path("worst/agent.py").write_text(
        "from importlib import import_module\n"
        "def agent(view, rng):\n    return import_module('unseen').pick(view)\n"
    )
    with pytest.raises(AgentError, match="No module named 'unseen'"):
        scores(agents)


def test_the_scripts_own_module_of_that_name_is_left_alone(monkeypatch):
    Path("shared_name.py").write_text("WHOSE = 'the script'\n")
    monkeypatch.syspath_prepend(Path.cwd())
    own = importlib.import_module("shared_name")
    agents = write_rivals(IMPORTS["at the top"].replace("helper", "shared_name"), "shared_name")
    assert scores(agents) == scores([best, worst])
    assert sys.modules.pop("shared_name") is own


def test_an_edited_helper_is_loaded_again():
    agents = write_rivals(IMPORTS["in a function"])
    scores(agents)
    shutil.copy("worst/helper.py", "best/helper.py")
    assert scores([agents[0], "greedy"]) == scores([worst, "greedy"])


def test_a_neighbours_class_can_be_unpickled():
    source = (
        "import pickle\nMODEL = pickle.loads(b'cmodel\\nModel\\n)R.')\n"
        "def agent(view, rng):\n    return MODEL.pick(view)\n"
    )
    agents = write_rivals(source)
    for folder in ("best", "worst"):
        Path(folder, "model.py").write_text(
            "import helper\nclass Model:\n    pick = staticmethod(helper.pick)\n"
        )
    assert scores(agents) == scores([best, worst])


def test_an_exception_shows_its_file_and_line():
    agents = write_rivals(IMPORTS["at the top"])
    Path("best/helper.py").write_text("def pick(view):\n\n    return 1 / 0\n")
    with pytest.raises(AgentError, match=r"ZeroDivisionError.*best.helper\.py, line 3"):
        scores(agents)


def test_numbas_cache_survives_neither_a_copy_nor_new_data():
    Path("a").mkdir()
    Path("a/agent.py").write_text(CACHED)
    Path("a/sides.py").write_text(
        "import numba\n@numba.njit(cache=True)\ndef last(count):\n    return count - 1\n"
    )
    np.save("a/first.npy", [True])
    assert scores(["a/agent.py:agent", "greedy"]) == scores([lambda v, r: v.moves[0], "greedy"])
    shutil.copytree("a", "b")
    np.save("b/first.npy", [False])
    assert scores(["b/agent.py:agent", "greedy"]) == scores([lambda v, r: v.moves[-1], "greedy"])
    assert not [*Path().rglob("*.nbi")]


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["greedy", "examples/numba_agent.py:flexible"])
def test_without_the_jit_one_line_says_what_to_do(agent):
    spec = agent.replace("examples", str(Path(__file__).parents[2] / "examples"))
    done = subprocess.run(
        [*PROGRAM, "run", "block", spec, "random", "--games=2"],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    assert "NUMBA_DISABLE_JIT=1: unset it" in line
