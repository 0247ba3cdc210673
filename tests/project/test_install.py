"""The package as users get it: installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from running import PAIR, assert_same_rows, run

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PACKAGES = {"dominosim": "dominosim", "agents": "dominosim_agents"}


def call(*command, **more):
    return subprocess.check_output(list(map(str, command)), text=True, **more)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree, so that building leaves nothing in the checkout."""
    copy = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "test"]):
        call(*git, *step)
    return copy


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """An empty environment that borrows this one's dependencies, but not its editable install."""
    folder = tmp_path_factory.mktemp("home")
    venv.create(folder, symlinks=os.name == "posix")
    (site(folder) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder


def site(home, kind="purelib"):
    return Path(sysconfig.get_path(kind, "venv", {"base": home, "platbase": home}))


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_the_main_job(source, home, tmp_path, way):
    build = ["--quiet", "--no-deps", "--disable-pip-version-check"]
    target = f"git+{source.as_uri()}"
    if way == "wheel":
        call(sys.executable, "-m", "pip", "wheel", *build, "--wheel-dir", tmp_path, source)
        [target] = tmp_path.glob("*.whl")
    for package in PACKAGES.values():
        shutil.rmtree(site(home) / package, ignore_errors=True)
    python = site(home, "scripts") / "python"
    call(python, "-m", "pip", "install", *build, "--ignore-installed", "--no-compile", target)

    for name, package in PACKAGES.items():
        for file in (source / name).rglob("*.*"):
            assert (site(home) / package / file.relative_to(source / name)).exists(), file
    where = call(python, "-c", "import dominosim; print(dominosim.__file__)", cwd=tmp_path)
    assert Path(where.strip()).is_relative_to(home)

    # Both ways install to one place, so the second reuses what the first compiled.
    environment = os.environ | {"NUMBA_CACHE_DIR": str(home / "cache")}
    command = [site(home, "scripts") / "dominosim", "run", "muggins", *PAIR, "--games=1k", "--json"]
    printed = json.loads(call(*command, cwd=tmp_path, env=environment))
    here = run(tmp_path / "here", rules="muggins", games=1000)
    assert printed["players"] == here.to_dict()["players"]
    assert_same_rows(tmp_path / printed["folder"], here.folder)
