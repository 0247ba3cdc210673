"""Network files: which one plays, how results name it, and what is refused."""

import gzip
import io
import json
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from distributed import Client

import dominosim
from dominosim import InputError, StorageError
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.networks.files import SHIPPED, holding, shipped_for
from dominosim._players.player import resolve_agent

pytestmark = pytest.mark.slow

MUGGINS = SHIPPED / "muggins.npz"


def run(agent, rules="muggins", **how):
    return dominosim.run(rules, [agent, "greedy"], **{"games": 20, "progress": False} | how)


@pytest.mark.parametrize(
    ("rules", "players", "options", "name"),
    [
        ("muggins", 2, {}, "muggins"),
        ("muggins", 3, {}, "six-fives"),
        ("muggins", 2, {"target": 135}, "six-fives"),
        ("dominican", 4, {"pass_bonus": 0}, "six-pairs"),
        ("draw", 2, {"set": 9}, "plain"),
        ("five-up", 2, {"multiple": 3}, "scoring"),
        ("mexican-train", 8, {"rounds": 2}, "train-game"),
    ],
)
def test_any_rules_have_a_network_and_the_result_names_it(rules, players, options, name):
    lineup = ["neural", *["greedy"] * (players - 1)]
    with warnings.catch_warnings(action="error"):
        result = dominosim.run(rules, lineup, options=options, games=1, progress=False)
    [title] = result.networks
    assert title == f"{name}-{shipped_for(resolve_rules(rules, players, options)).digest[:8]}"
    assert title in repr(result)


def test_only_a_result_that_rests_on_a_network_names_one():
    assert "networks" not in run("heuristic").to_dict()
    game = dominosim.Game("muggins", options={"target": 30})
    while not game.over:
        game.play(game.ask("greedy"))
    assert dominosim.analyze(game, progress=False).networks[0].startswith("six-fives-")


def test_games_of_two_shipped_networks_never_mix(tmp_path, monkeypatch):
    first = run("neural", out=tmp_path)
    other = holding("muggins", rewritten(lambda arrays: {"output": -arrays["output"]}))
    monkeypatch.setattr("dominosim._players.player.shipped_for", lambda rules: other)
    with pytest.raises(StorageError, match=f"from the network {first.networks[0]} to muggins-"):
        run("neural", games=40, out=tmp_path)
    assert run("neural", out=tmp_path).networks == first.networks


def test_each_shipped_network_is_small_enough_to_export():
    assert max(len(gzip.compress(each.read_bytes())) for each in SHIPPED.glob("*.npz")) < 400_000


def rewritten(change):
    arrays = dict(np.load(MUGGINS))
    arrays |= change(arrays)
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def about(**changes):
    return lambda arrays: {"about": json.dumps(json.loads(str(arrays["about"])) | changes)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "damaged"),
        (lambda: MUGGINS.read_bytes()[:5000], "damaged"),
        (lambda: rewritten(about(format=3)), "format 3.*Upgrade"),
        (lambda: rewritten(about(rules={})), "damaged"),
        (lambda: rewritten(about(games=-1)), "out of range"),
        (lambda: rewritten(about(measure={"spread": 0})), "damaged"),
        (lambda: rewritten(lambda a: {"first": a["first"][:9]}), "'first' should hold"),
        (lambda: rewritten(lambda a: {"output": a["output"] * np.nan}), "out of range"),
        (lambda: rewritten(lambda a: {"output": np.array([print])}), "damaged"),
        (lambda: rewritten(lambda a: {"extra": np.zeros(17 << 20, "u1")}), "16 MiB"),
        ((SHIPPED / "six-pairs.npz").read_bytes, "trained for .* with players=4"),
        ((SHIPPED / "train-round.npz").read_bytes, "with train games"),
    ],
)
def test_a_damaged_or_mismatched_network_is_refused(content, message, tmp_path):
    (tmp_path / "net.npz").write_bytes(content())
    with pytest.raises(InputError, match=message):
        run(f"neural:network={tmp_path / 'net.npz'}")


def test_the_content_of_a_network_is_part_of_a_run(tmp_path):
    file, out = tmp_path / "net.npz", tmp_path / "out"
    shutil.copy(MUGGINS, file)
    first = run(f"expectimax:network={file}", out=out)
    assert first.players.score.equals(run("expectimax").players.score)
    file.write_bytes(rewritten(lambda arrays: {"output": -arrays["output"]}))
    with pytest.raises(StorageError, match="reads has changed"):
        run(f"expectimax:network={file}", out=out)


def test_a_network_travels_to_workers(tmp_path):
    file = Path(shutil.copy(MUGGINS, tmp_path))
    agent = resolve_agent(f"neural:network={file}")
    file.unlink()
    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        assert run(agent, scheduler=client).players.score.equals(run("neural").players.score)


def test_a_network_is_known_by_its_content_wherever_it_lies(tmp_path):
    first, moved, out = tmp_path / "a.npz", tmp_path / "b.npz", tmp_path / "out"
    run(f"neural:network={shutil.copy(MUGGINS, first)}", out=out)
    agent = f"neural:network={first.rename(moved)}"
    assert dominosim.replay(out, 0, agents=[agent])[-1].over
    assert run(agent, games=40, out=out).players.score.equals(run("neural", games=40).players.score)


def test_a_game_notices_that_a_network_has_been_overwritten(tmp_path):
    file, game = Path(shutil.copy(MUGGINS, tmp_path / "net,v2.npz")), dominosim.Game("muggins")
    before = game.values(f"neural:network={file}")
    file.write_bytes(rewritten(lambda arrays: {"output": -arrays["output"]}))
    assert game.values(f"neural:network={file}") != before
