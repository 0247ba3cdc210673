"""A real Dask scheduler and real worker processes, all on loopback."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from running import assert_same_rows, parts, run, wait_for, write_rivals

import dominosim
import dominosim_agents
from dominosim import AgentError, ClusterError, InputError
from dominosim._players.player import resolve_agent
from dominosim._runs import shards
from dominosim._runs.executors import cluster
from dominosim._runs.stream import Stream

pytestmark = pytest.mark.slow


@contextmanager
def dask(folder, *arguments, **environment):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1", "--no-dashboard"]
    command.append("--dashboard-address=127.0.0.1:0")
    with (folder / "log").open("a") as log:
        process = subprocess.Popen(command, cwd=folder, stderr=log, env=os.environ | environment)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def scheduler(folder):
    file = folder / "scheduler.json"
    with dask(folder, "scheduler", "--port=0", f"--scheduler-file={file}") as process:
        wait_for(file.exists)
        with Client(scheduler_file=str(file), set_as_default=False, timeout=5) as client:
            yield client, process


@contextmanager
def worker(client, folder, **environment):
    before = set(client.nthreads())
    arguments = ["worker", client.scheduler.address, "--nthreads=1", "--no-nanny"]
    with dask(folder, *arguments, f"--local-directory={folder}", **environment) as process:
        wait_for(lambda: set(client.nthreads()) - before)
        yield process
    if client.status == "running":
        wait_for(lambda: set(client.nthreads()) <= before)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A cluster of one worker, whose working folder is not the tests'."""
    folder = tmp_path_factory.mktemp("cluster")
    with scheduler(folder) as (client, _), worker(client, folder):
        yield client


def after_shards(monkeypatch, count, action):
    """Do something in the middle of the next run."""
    calls = iter(range(10**6))

    def store(stream, batch, real=Stream._store):
        if next(calls) == count:
            action()
        return real(stream, batch)

    monkeypatch.setattr(Stream, "_store", store)


def test_two_workers_give_the_local_rows_even_if_one_is_killed(client, tmp_path, monkeypatch):
    how = {"rules": "muggins", "games": 2000, "log": "moves"}
    local = run(tmp_path / "local", **how)
    monkeypatch.setattr(shards, "_SHARD_BYTES", 300_000)
    in_flight = []

    def submit(pool, *shard, real=cluster.ClusterPool.submit):
        in_flight.append(len(client.futures))
        return real(pool, *shard)

    with worker(client, tmp_path / "worker") as second:
        assert run(tmp_path / "both", scheduler=client.scheduler.address, **how) == local
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count > 3).values())
        monkeypatch.setattr(cluster.ClusterPool, "submit", submit)
        after_shards(monkeypatch, 12, second.kill)
        assert run(tmp_path / "killed", scheduler=client, **how) == local
        assert second.wait(timeout=10) < 0
    assert_same_rows(tmp_path / "both", tmp_path / "local")
    assert_same_rows(tmp_path / "killed", tmp_path / "local")
    assert len(in_flight) > 30
    assert max(in_flight) <= 2 * 12 + 6
    assert client.status == "running"


def test_workers_play_in_lanes_and_send_their_rows_encoded(client, tmp_path):
    how = {"rules": "mexican-train", "games": 100_000, "log": "rounds"}
    remote = run(tmp_path / "remote", scheduler=client, backend="lanes", **how)
    assert remote == run(tmp_path / "local", backend="scalar", **how)
    assert_same_rows(tmp_path / "remote", tmp_path / "local")


def test_agent_files_and_their_neighbours_reach_the_workers(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(
        "from my_taste import PICK\ndef mine(view, rng):\n    return view.moves[PICK]\n"
    )
    scores = []
    for pick in (0, -1):
        Path("my_taste.py").write_text(f"PICK = {pick}\n")
        monkeypatch.delitem(sys.modules, "my_taste", raising=False)
        how = {"agents": ["mine.py:mine", "greedy"], "games": 40}
        remote = run(scheduler=client, **how)
        assert remote == run(**how)
        scores.append(remote.players.score[0])
    assert scores[0] != scores[1]


def test_two_files_keep_their_own_helpers_on_a_worker_without_them(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "def agent(view, rng):\n    import helper\n    return helper.pick(view)\n"
    how = {"rules": "muggins", "agents": [*map(resolve_agent, write_rivals(source))], "games": 6}
    local = run(**how)
    for folder in ("best", "worst"):
        shutil.rmtree(folder)
    assert run(scheduler=client, **how) == local
    assert local.players.win_rate[0] > 0.8


def test_a_worker_does_not_keep_weights_from_an_earlier_run(client, tmp_path):
    weights = tmp_path / "pick.txt"
    (tmp_path / "lazy.py").write_text(
        f"import functools\nread = functools.cache(lambda: open({str(weights)!r}).read())"
        "\ndef agent(view, rng):\n    return view.moves[int(read())]\n"
    )
    how = {"agents": [f"{tmp_path}/lazy.py:agent", "greedy"], "games": 10}
    for pick in ("0", "-1"):
        weights.write_text(pick)
        assert run(scheduler=client, **how) == run(**how)


def test_another_python_is_refused_and_kills_no_worker(client, monkeypatch):
    workers, versions = client.nthreads(), client.get_versions()
    for about in versions["workers"].values():
        about["packages"]["python"] = "3.9.1.final.0"
    monkeypatch.setattr(client, "get_versions", lambda: versions)
    with pytest.raises(ClusterError, match=r"worker tcp://\S+ runs Python 3\.9, and this process"):
        run(scheduler=client)
    assert client.nthreads() == workers


def test_an_adaptive_cluster_grows_from_no_workers():
    local = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=0, **local) as adaptive, Client(adaptive) as client:
        adaptive.adapt(minimum=0, maximum=1, interval="100ms")
        assert run(scheduler=client, worker_timeout=20) == run()


def test_functions_reach_the_workers_and_their_errors_come_back(client):
    def last(view, rng):
        return view.moves[-1]

    def broken(view, rng):
        raise RuntimeError("no idea")

    how = {"agents": [last, "greedy"], "games": 20}
    assert run(scheduler=client, **how) == run(**how)
    with pytest.raises(AgentError, match=r"broken failed in game \d+ of seed 0.*no idea"):
        run(agents=[broken, "greedy"], scheduler=client)


@pytest.mark.parametrize(
    ("package", "file", "edit", "cause"),
    [
        (dominosim, "_engine/rng.py", "EDITED = True", "has different"),
        (dominosim_agents, "greedy.py", "EDITED = True", "has different"),
        (dominosim, "__init__.py", "raise ImportError", "cannot import dominosim"),
    ],
    ids=["engine", "agent", "absent"],
)
def test_a_worker_with_different_code_is_refused(client, tmp_path, package, file, edit, cause):
    copy = tmp_path / "site" / package.__name__
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(package.__file__).parent, copy, ignore=ignore)
    (copy / file).write_text(f"{(copy / file).read_text()}{edit}\n")
    with (
        worker(client, tmp_path / "worker", PYTHONPATH=str(copy.parent)),
        pytest.raises(ClusterError, match=rf"worker tcp://\S+ {cause}"),
    ):
        run(tmp_path / "out", scheduler=client)
    assert not (tmp_path / "out").exists()


def test_a_cluster_without_workers_and_one_that_dies(tmp_path, monkeypatch):
    with scheduler(tmp_path / "cluster") as (client, process):
        with pytest.raises(ClusterError, match=r"no workers for 1 s.*--worker-timeout"):
            run(scheduler=client, worker_timeout=1)
        with worker(client, tmp_path / "worker"), monkeypatch.context() as patch:
            after_shards(patch, 3, process.kill)
            with pytest.raises(ClusterError, match="connection to the Dask scheduler was lost"):
                run(tmp_path / "out", games="1B", scheduler=client)
    assert parts(tmp_path / "out")
    for name in ("out", "local"):
        run(tmp_path / name, games=20_000)
    assert_same_rows(tmp_path / "out", tmp_path / "local")


def test_a_scheduler_that_is_not_there(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterError, match="No Dask scheduler answered"):
            run(tmp_path / "out", scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="an address or"):
        run(scheduler=8786)
