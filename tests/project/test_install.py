"""The package as users get it: installed outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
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


@pytest.fixture(scope="module", params=["wheel", "git"])
def program(request, source, home, tmp_path_factory):
    """The command, installed each way in turn."""
    build = ["--quiet", "--no-deps", "--disable-pip-version-check"]
    target = f"git+{source.as_uri()}"
    if request.param == "wheel":
        wheels = tmp_path_factory.mktemp("wheels")
        call(sys.executable, "-m", "pip", "wheel", *build, "--wheel-dir", wheels, source)
        [target] = wheels.glob("*.whl")
    for package in PACKAGES.values():
        shutil.rmtree(site(home) / package, ignore_errors=True)
    python = site(home, "scripts") / "python"
    call(python, "-m", "pip", "install", *build, "--ignore-installed", "--no-compile", target)
    return site(home, "scripts") / "dominosim"


@pytest.fixture
def outside(home, tmp_path):
    """Both ways install to one place, so the second reuses what the first compiled."""
    return {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(home / "cache")}}


def test_every_file_is_installed_and_is_the_one_imported(program, source, home, outside):
    for name, package in PACKAGES.items():
        for file in (source / name).rglob("*.*"):
            assert (site(home) / package / file.relative_to(source / name)).exists(), file
        code = f"import {package}; print({package}.__file__)"
        where = call(program.with_name("python"), "-c", code, **outside)
        assert Path(where.strip()).is_relative_to(home)


@pytest.mark.parametrize("agents", [PAIR, ["neural", "greedy"]], ids=["lanes", "network"])
def test_an_installed_copy_runs_the_main_job(program, outside, tmp_path, agents):
    """Without its network, `neural` would play other games."""
    command = [program, "run", "muggins", *agents, "--games=1k", "--json"]
    printed = json.loads(call(*command, **outside))
    here = run(tmp_path / "here", rules="muggins", agents=agents, games=1000)
    assert printed["players"] == here.to_dict()["players"]
    assert_same_rows(tmp_path / printed["folder"], here.folder)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_an_installed_copy_exports_a_bot(program, outside):
    call(program, "export", "muggins", "greedy", "--out", "bots", **outside)
    request = {"agent": "greedy", "seat": 0, "hand": "6-1 5-5 5-4 3-2 2-2 1-0 0-0"}
    code = f"""import {{ load }} from "./bots/index.js";
    console.log((await load()).ask({json.dumps(request)}).move)"""
    assert call("node", "--input-type=module", "-e", code, **outside) == "5-5@0\n"


def test_an_installed_copy_serves_its_page(program, outside):
    static = ROOT / "dominosim/_web/page/static"
    command = [program, "serve", "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **outside) as server:
        try:
            [address] = re.findall(r"http://\S+", server.stderr.readline())
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                page = client.get("/").text
                files = re.findall(r'(?:src|href)="([^"#]+\.(?:js|css))"', page)
                served = {Path(file).name: client.get(file).content for file in files}
        finally:
            server.kill()
    assert page == (static / "index.html").read_text("utf-8")
    assert "main.js" in served
    assert served == {name: (static / name).read_bytes() for name in served}
