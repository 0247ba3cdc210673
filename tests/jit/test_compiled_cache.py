"""The cache of compiled code, and the digests of source that key it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from logged_games import EVERY_TABLE, play_batch
from numba.core import event

import dominosim
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.player import resolve_agent

pytestmark = pytest.mark.slow

KERNEL = "from dominosim._jit.decorators import *\n{}\n@{}\ndef {}() -> int:\n    return {}\n"
TOY_FILES = {
    "dominosim/__init__.py": "",
    "dominosim/_engine/__init__.py": "",
    "dominosim/_engine/deep/callee.py": KERNEL.format("", "inline", "units", 1),
    "folder/__init__.py": "",
    "folder/inner/__init__.py": "",
    "folder/inner/linked.py": KERNEL.format("", "routine", "one", 1),
    "folder/inner/far.py": KERNEL.format("from .linked import one", "inline", "far", "10 * one()"),
    "folder/inner/near.py": KERNEL.format("from .far import far", "inline", "tens", "far()"),
    "folder/agent.py": KERNEL.format(
        "from dominosim._engine.deep.callee import units\nfrom .inner.near import tens",
        "kernel",
        "total",
        "tens() + units()",
    ),
    # As in an editable install, the package's folder does not bear its name.
    "main.py": """
import errno, importlib.util, os, sys
def refuse_writes(event, details):
    if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        if os.path.abspath(str(details[0])).startswith(os.environ.get("READ_ONLY", "?")):
            raise OSError(errno.EROFS, "Read-only file system")
sys.addaudithook(refuse_writes)
from numba.core import event
spec = importlib.util.spec_from_file_location("toys", "folder/__init__.py")
sys.modules["toys"] = importlib.util.module_from_spec(spec)
from toys.agent import total
with event.install_recorder("numba:compile") as recorder:
    print(total(), "compiled" if recorder.buffer else "loaded")
""",
}


def run_toy(root, **variables):
    environment = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "main.py"]
    return subprocess.check_output(
        command, cwd=root, env=environment | variables, text=True
    ).strip()


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture(scope="module")
def compiled_toy(tmp_path_factory):
    """The real decorators and digests, around kernels that compile in a moment."""
    root = tmp_path_factory.mktemp("toy")
    for name, text in TOY_FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for name in ("_base", "_jit"):
        source, ignore = (
            Path(dominosim.__file__).parent / name,
            shutil.ignore_patterns("__pycache__"),
        )
        shutil.copytree(source, root / "dominosim" / name, ignore=ignore)
    assert run_toy(root) == "11 compiled"
    return root


@pytest.fixture
def toy(compiled_toy, tmp_path):
    return shutil.copytree(compiled_toy, tmp_path / "toy")


def test_an_edit_elsewhere_compiles_nothing(toy):
    (toy / "dominosim" / "other.py").write_text("EDITED = True\n")
    assert run_toy(toy) == "11 loaded"


@pytest.mark.parametrize(
    ("name", "total"),
    [
        ("dominosim/_engine/deep/callee.py", 12),
        ("folder/inner/far.py", 21),
        ("folder/inner/linked.py", 21),
    ],
)
def test_editing_a_callee_recompiles_its_callers_and_removes_their_old_code(toy, name, total):
    before = len(list(toy.rglob("*.nb?")))
    edit(toy / name, "return 1", "return 2")
    assert run_toy(toy) == f"{total} compiled"
    assert len(list(toy.rglob("*.nb?"))) == before


@pytest.mark.parametrize("lost", ["agent", "near", "far", "linked"])
def test_a_routine_is_found_whichever_link_in_the_chain_is_compiled_anew(toy, lost):
    for file in [*toy.rglob(f"{lost}.*.nb?"), *toy.rglob("agent.*.nb?")]:
        file.unlink(missing_ok=True)
    assert run_toy(toy) == "11 compiled"
    assert run_toy(toy) == "11 loaded"


def test_a_cached_caller_has_its_routine_compiled_if_that_is_lost(toy):
    for file in list(toy.rglob("linked.*.nb?")):
        file.unlink()
    assert run_toy(toy) == "11 compiled"


def test_damaged_cache_files_are_replaced(toy):
    for pattern in ("agent.*.nbc", "near.*.nbi"):
        (file,) = toy.rglob(pattern)
        file.write_bytes(file.read_bytes()[:40])
    assert run_toy(toy) == "11 compiled"
    assert run_toy(toy) == "11 loaded"


@pytest.mark.parametrize("home", ["toy/home", "home"], ids=["read-only home", "empty home"])
def test_a_read_only_install_uses_the_cache_that_it_was_built_with(toy, home, capfd):
    home = str(toy.parent / home)
    assert run_toy(toy, READ_ONLY=str(toy), HOME=home, XDG_CACHE_HOME=home) == "11 loaded"
    assert capfd.readouterr().err == ""


def test_it_runs_with_nowhere_to_write_a_cache_and_says_so_once(toy, capfd):
    # A file in the folder's way stops even root, which permissions do not.
    for folder in list(toy.rglob("__pycache__")):
        shutil.rmtree(folder)
        folder.touch()
    nowhere = str(toy / "main.py" / "home")
    assert run_toy(toy, HOME=nowhere, XDG_CACHE_HOME=nowhere) == "11 compiled"
    assert not list(toy.rglob("*.nb?"))
    assert capfd.readouterr().err.count("compiled at every start") == 1


def test_changing_a_rule_or_a_parameter_compiles_nothing():
    play_batch(resolve_rules("block"), ["heuristic", "greedy"], deals=1)
    changed = resolve_rules("muggins", 4, {"set": 9, "spinners": "all", "teams": True})
    with event.install_recorder("numba:compile") as recorder:
        for rules in (changed, *EVERY_TABLE):
            play_batch(rules, ["heuristic:reply=-2", "greedy"], deals=1, log="games")
    assert recorder.buffer == []


def test_an_agent_files_fingerprint_follows_its_code_and_its_neighbours_but_not_comments(tmp_path):
    file, neighbour = tmp_path / "mine.py", tmp_path / "my_pick.py"
    file.write_text("def mine(view, rng):\n    import my_pick\n    return view.moves[0]\n")
    neighbour.write_text("PICK = 0\n")

    def fingerprint():
        return resolve_agent(f"{file}:mine").fingerprint(resolve_rules("block"))

    first = fingerprint()
    edit(file, "rng):\n", 'rng):\n    """Takes the first."""\n\n    # and why\n')
    assert fingerprint() == first
    edit(file, "[0]", "[-1]")
    second = fingerprint()
    edit(neighbour, "0", "1")
    assert len({first, second, fingerprint()}) == 3
