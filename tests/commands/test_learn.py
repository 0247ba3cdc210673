"""`learn`."""

import json
import os
import shutil
from pathlib import Path
from traceback import extract_stack

import pytest
from running import printed

import dominosim
from dominosim import InputError, StorageError
from dominosim._commands.learn import trainer
from dominosim._players.networks.files import SHIPPED, open_network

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


def test_the_checkpoint_of_another_run_is_refused(tmp_path):
    for seed in (0, 1):
        learn(games=60, seed=seed, out=tmp_path / str(seed))
    shutil.copy(tmp_path / "1/checkpoint.npz", tmp_path / "0")
    with pytest.raises(StorageError, match="other rules, agents or seed"):
        learn(out=tmp_path / "0")


def test_it_carries_on_from_a_network():
    started = learn(start=MUGGINS, games=60)
    trained, shipped = open_network(started.network).network, open_network(str(MUGGINS)).network
    assert trained.games == shipped.games + started.training_games
    assert 0 < abs(trained.weights - shipped.weights).max() < 0.01
    assert network_of(learn(start="neural", games=60)) == network_of(started)
    afresh, carried = (learn("jamaican", games=1, start=start) for start in (None, MUGGINS))
    assert len({open_network(each.network).network.measure for each in (afresh, carried)}) == 1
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
