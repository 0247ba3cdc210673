"""`learn`, and the network files that it writes."""

import io
import json
import os
import shutil
import warnings
from pathlib import Path
from traceback import extract_stack

import numpy as np
import pytest
from distributed import Client
from running import printed

import dominosim
from dominosim import InputError, StorageError
from dominosim._commands.learn import trainer
from dominosim._engine.families import PRESETS
from dominosim._engine.rulebook import resolve_rules
from dominosim._players.networks.files import SHIPPED, open_network, shipped_for
from dominosim._players.player import resolve_agent

pytestmark = pytest.mark.slow

MUGGINS = SHIPPED / "muggins.npz"


def learn(rules="muggins", **how):
    return dominosim.learn(rules, **{"games": 900, "progress": False} | how)


def network_of(result):
    return Path(result.network).read_bytes()


def run(agent, rules="muggins", **how):
    return dominosim.run(rules, [agent, "greedy"], **{"games": 20, "progress": False} | how)


def test_it_beats_the_heuristic_on_rules_that_nothing_was_fitted_to(tmp_path):
    options = {"multiple": 3}
    result = learn("five-up", options=options, games=12_000, out=tmp_path)
    assert result.low > 0.5
    assert result.curve.training_games.is_monotonic_increasing
    assert result.curve.training_games.iloc[-1] == result.training_games >= 12_000
    again = dominosim.run(
        "five-up", [result.agent, "heuristic"], games=result.games, options=options, progress=False
    )
    assert again.players.win_rate[0] == result.win_rate
    assert "learning_curve" in dominosim.plots.figures(dominosim.load(tmp_path).result)


@pytest.mark.parametrize(
    ("rules", "players", "games"), [("partnership", 4, 2500), ("mexican-train", 3, 6000)]
)
def test_it_learns_to_beat_random_play_with_partners_and_trains(rules, players, games):
    result = learn(rules, players=players, against="random", games=games)
    assert result.low > result.par + 0.1
    assert "can be exploited" in result.answer


def test_the_seed_fixes_the_network_whatever_the_threads():
    networks = [network_of(learn(threads=n, seed=seed)) for n, seed in ((1, 0), (3, 0), (1, 1))]
    assert networks[0] == networks[1] != networks[2]


def test_an_interrupted_or_extended_run_gives_the_same_network(tmp_path, monkeypatch):
    whole, steps, advance = learn(games=1800), [], trainer.Trainer.advance

    def advance_until_interrupted(self):
        steps.append(self.step)
        if len(steps) == 20:
            raise KeyboardInterrupt
        advance(self)

    monkeypatch.setattr(trainer.Trainer, "advance", advance_until_interrupted)
    monkeypatch.setattr("dominosim._commands.learn._CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        learn(out=tmp_path)
    shorter, longer = learn(out=tmp_path), learn(games=1800, out=tmp_path)
    assert network_of(longer) == network_of(whole)
    assert longer.curve.equals(whole.curve)
    assert len(steps) == len(set(steps)) + 1  # only the interrupted step was taken again
    assert (learn(out=tmp_path).win_rate, network_of(shorter)) == (
        shorter.win_rate,
        network_of(learn()),
    )
    assert network_of(learn(games=300, out=tmp_path)) == network_of(learn(games=300))
    assert dominosim.load(tmp_path).result.training_games == longer.training_games


def test_a_damaged_checkpoint_is_named(tmp_path):
    learn(games=60, out=tmp_path)
    (tmp_path / "checkpoint.npz").write_bytes(b"PK")
    with pytest.raises(StorageError, match=r"checkpoint\.npz.*Delete"):
        learn(out=tmp_path)


def test_it_carries_on_from_a_network():
    started = learn(start=MUGGINS, games=60)
    trained, shipped = open_network(started.network).network, open_network(str(MUGGINS)).network
    assert trained.games == shipped.games + started.training_games
    assert 0 < abs(trained.weights - shipped.weights).max() < 0.01
    assert network_of(learn(start="neural", games=60)) == network_of(started)
    afresh, carried = (learn("jamaican", games=1, start=start) for start in (None, MUGGINS))
    assert len({open_network(each.network).network.spread for each in (afresh, carried)}) == 1
    with pytest.raises(InputError, match="other inputs"):
        learn("cuban", start=MUGGINS)


def test_an_opponent_in_python_is_played_and_blamed():
    seen = []

    def watcher(view, rng):
        if any(frame.name == "play" and "trainer" in frame.filename for frame in extract_stack()):
            seen.append(view.seat)
        if len(seen) > 100:
            raise ZeroDivisionError("enough")
        return view.moves[0]

    with pytest.raises(dominosim.AgentError, match="watcher failed in training: ZeroDivisionError"):
        learn("block", against=watcher, threads=1)
    assert set(seen) == {0, 1}


def test_the_command_prints_a_spec_that_run_accepts(tmp_path):
    out = tmp_path / "my nets, new"
    result = json.loads(printed("learn", "block", "--games", "500", "--json", "--out", str(out)))
    assert result["low"] < result["win_rate"] < result["high"]
    assert Path(result["network"]).parent == out
    assert run(result["agent"], "block").players.agent[0] == result["agent"]


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_has_its_own_network(preset):
    assert shipped_for(resolve_rules(preset)).rules == resolve_rules(preset)


def test_the_shipped_networks_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*.npz")) < 5_000_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": 135}, "borrow the network of muggins"),
        ({"multiple": 3, "target": 135}, "No shipped network fits"),
    ],
)
def test_other_rules_are_told_what_they_get(options, message):
    with pytest.warns(UserWarning, match=message):
        run("neural", options=options)
    with warnings.catch_warnings(action="error"):
        run("neural")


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
        (lambda: rewritten(about(format=2)), "format 2.*Upgrade"),
        (lambda: rewritten(about(rules={})), "damaged"),
        (lambda: rewritten(about(spread=0)), "out of range"),
        (lambda: rewritten(lambda a: {"first": a["first"][:9]}), "'first' should hold"),
        (lambda: rewritten(lambda a: {"output": a["output"] * np.nan}), "out of range"),
        (lambda: rewritten(lambda a: {"output": np.array([print])}), "damaged"),
        (lambda: rewritten(lambda a: {"extra": np.zeros(17 << 20, "u1")}), "16 MiB"),
        ((SHIPPED / "five-up.npz").read_bytes, "trained for five-up with hand=5 and award=none"),
        ((SHIPPED / "mexican-train.npz").read_bytes, "with train games"),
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


def test_an_experiment_sweeps_it_and_finds_networks_beside_its_file(tmp_path):
    shutil.copy(MUGGINS, tmp_path / "net.npz")
    (tmp_path / "study.toml").write_text(
        'command = "learn"\nrules = "muggins"\ngames = 60\nstart = "net.npz"\n'
        '[sweep]\nagainst = ["greedy", "neural:network=net.npz"]\n'
    )
    result = dominosim.experiment(tmp_path / "study.toml", out=tmp_path / "out", progress=False)
    against_greedy, against_itself = result.table.win_rate
    assert against_greedy > 0.75 > against_itself


def test_a_network_that_was_swapped_in_the_folder_is_not_reported_as_learned(tmp_path):
    shutil.copy(MUGGINS, learn(games=60, out=tmp_path).network)
    with pytest.raises(StorageError, match="not the network that this run wrote"):
        learn(games=60, out=tmp_path)


def test_it_does_not_resume_against_an_opponent_that_has_changed_unseen(tmp_path, monkeypatch):
    def moody(view, rng):
        return view.moves[int(os.getenv("MOOD"))]

    monkeypatch.setenv("MOOD", "0")
    learn("block", against=moody, games=1, out=tmp_path)
    monkeypatch.setenv("MOOD", "-1")
    with pytest.raises(StorageError, match="comes out differently"):
        learn("block", against=moody, games=1000, out=tmp_path)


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
