"""The agent `exec:COMMAND`."""

import json
import os
import shlex
import shutil
import signal
import sys
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster
from running import PROGRAM, assert_same_rows, invoke, printed, run, start, tables, wait_for

import dominosim
from dominosim import AgentError, Game, InputError, StorageError
from dominosim._players.programs import program

BOT = """
import json, os, subprocess, sys, time
print(os.getpid(), file=open("started", "a"), flush=True)
for count, line in enumerate(sys.stdin):
    request = json.loads(line)
    reply = json.dumps({"move": request["moves"][request["seed"] % len(request["moves"])]})
    FAULT
    print(reply, flush=True)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bot(fault="pass"):
    Path("my bot.py").write_text(BOT.replace("FAULT", fault))
    return "exec:" + shlex.join([sys.executable, "-S", "my bot.py"])


def started():
    return [*map(int, Path("started").read_text().split())] if Path("started").exists() else []


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_run_repeats_with_a_process_for_each_thread_and_leaves_none():
    agents = [bot(), "greedy"]
    for threads in (1, 3):
        Path("started").unlink(missing_ok=True)
        run(f"on{threads}", agents=agents, threads=threads, log="moves")
        assert 1 <= len(started()) <= threads
        assert not any(map(is_alive, started()))
    assert_same_rows("on1", "on3")


def test_an_engine_plays_the_games_of_its_own_agent():
    Path("a.py").write_text("def agent(view, rng):\n    return max(view.moves, key=view.points)\n")
    engine = "exec:" + shlex.join([*PROGRAM, "engine", "a.py:agent"])
    for name, agent in (("inside", "a.py:agent"), ("outside", engine)):
        run(name, rules="muggins", agents=[agent, "random"], games=10, threads=1, log="moves")
    assert tables("inside")["moves"].equals(tables("outside")["moves"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("sys.exit(3)", "exited with status 3"),
        ("os.kill(os.getpid(), 9)", "ended by signal 9"),
        ("reply = 'thinking...'", "'thinking...', which is not JSON"),
        ("reply = reply + chr(10) + reply", "more than one line"),
        ("""reply = '{"error": "no idea"}'""", "no idea"),
        ("""reply = '{"move": "9-9"}'""", "9-9 cannot be played"),
        ("reply = ' ' * 10**6", "over the limit of 65,536 bytes"),
        ("time.sleep(600)", "no reply within 0.5 seconds"),
    ],
)
def test_a_fault_stops_the_run_and_names_the_game(monkeypatch, fault, cause):
    if "sleep" in fault:
        monkeypatch.setenv("DOMINOSIM_EXEC_TIMEOUT", "0.5")
    with pytest.raises(AgentError, match=r"failed in game \d+ of seed 0") as failure:
        run(agents=[bot(f"if count == 9: {fault}"), "greedy"], threads=1)
    assert cause in str(failure.value)
    assert not any(map(is_alive, started()))


def test_stored_games_outlast_a_crash_and_an_edited_bot_cannot_add_to_them():
    agents = [bot("if os.path.exists('fail'): sys.exit(1)"), "greedy"]
    run("run", agents=agents, games=20)
    Path("fail").touch()
    with pytest.raises(AgentError):
        run("run", agents=agents, games=40)
    assert tables("run")["games"].game_id.nunique() == 20
    with pytest.raises(StorageError, match="has changed since"):
        run("run", agents=[bot(), "greedy"], games=40)


@pytest.mark.parametrize("ending", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_a_program_behind_a_wrapper_does_not_outlive_a_run_that_is_stopped(ending):
    command = bot("open('hung', 'w'); time.sleep(600)").removeprefix("exec:")
    Path("wrapper.sh").write_text(f"{command}\necho done\n")
    with start("run", "block", "exec:sh wrapper.sh", "greedy", "--threads=1") as process:
        try:
            wait_for(Path("hung").exists)
            family = [each.pid for each in psutil.Process(process.pid).children(recursive=True)]
        finally:
            process.send_signal(getattr(signal, ending))
    assert set(started()) < set(family)
    wait_for(lambda: not any(map(is_alive, family)), 30)


def test_a_program_gets_the_users_environment_and_not_the_command_lines(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    spec = bot("assert 'OPENBLAS_NUM_THREADS' not in os.environ")
    with start("run", "block", spec, "greedy", "--games=2", "--threads=1") as process:
        assert process.wait() == 0
    assert started()


def test_a_command_is_split_as_on_windows_there(monkeypatch):
    monkeypatch.setattr(program, "_ON_WINDOWS", True)
    words = ("C:\\Program Files\\node.exe", "bots\\o'neil.js")
    assert program._split(r""" "C:\Program Files\node.exe" bots\o'neil.js""") == words
    assert program._split(program.Program(words).name.removeprefix("exec:")) == words


@pytest.mark.parametrize("command", ["run block", "tournament block random", "experiment"])
def test_its_games_are_reused_only_from_a_folder_that_is_named(command):
    agents = [bot(), "greedy"]
    Path("a.toml").write_text(f'command = "run"\nrules = "block"\nagents = {json.dumps(agents)}')
    arguments = [*command.split(), *(["a.toml"] if command == "experiment" else agents)]

    def folder(*more):
        return json.loads(printed(*arguments, "--games=4", "--json", *more))["folder"]

    first = folder()
    assert [folder(), folder("--out", first), folder()] == [f"{first}-2", first, f"{first}-3"]
    inodes = [part.stat().st_ino for part in Path().rglob("*.parquet")]
    assert len(set(inodes)) == len(inodes)


def test_a_clusters_worker_plays_the_same_games_and_ends_its_process_when_idle(monkeypatch):
    monkeypatch.setattr("dominosim._players.programs.process.IDLE_SECONDS", 0.3)
    agents, here = [bot(), "greedy"], {"host": "127.0.0.1", "dashboard_address": None}
    run("threads", agents=agents, games=20)
    with LocalCluster(n_workers=1, processes=False, protocol="tcp", **here) as cluster:
        run("cluster", agents=agents, games=20, scheduler=cluster.scheduler_address)
        wait_for(lambda: not any(map(is_alive, started())), 10)
    assert_same_rows("threads", "cluster")


@pytest.mark.parametrize("command", ["compare block", "tournament block random", "tune block"])
def test_other_commands_seat_it_and_can_be_run_again_from_their_own_line(command):
    arguments = [*command.split(), "--games=40"]
    arguments += ["--against", bot(), "--win-rate=50%"] if "tune" in command else [bot(), "greedy"]
    first = json.loads(printed(*arguments, "--json"))
    again = json.loads(printed(*shlex.split(first["command_line"])[1:], "--json"))
    assert again.pop("folder") == first.pop("folder") + "-2"
    for row in (*first.get("standings", ()), *again.get("standings", ())):
        del row["seconds_per_move"]  # which is timed
    assert again == first
    assert started()
    assert not any(map(is_alive, started()))


def test_what_a_program_has_started_ends_with_it():
    child = "print(subprocess.Popen(['sleep', '600']).pid, file=open('started', 'a'), flush=True)"
    run(agents=[bot(f"if not count: {child}"), "greedy"], games=4, threads=1)
    assert len(started()) == 2
    wait_for(lambda: not any(map(is_alive, started())), 5)


def test_a_stored_run_starts_no_program_unless_it_is_given_again(capsys):
    run("run", agents=[spec := bot(), "greedy"], games=4, threads=1)
    dominosim.load("run")
    assert invoke(["report", "run"]) == 0
    assert invoke(["analyze", "run"]) == 2
    assert invoke(["replay", "run", "0"]) == 2
    assert f"--agent {shlex.quote(spec)}" in capsys.readouterr().err
    assert len(started()) == 1
    assert dominosim.replay("run", 0, agents=[spec]).source == "seed"


def test_no_shell_reads_the_command():
    Game("block").ask(f"{bot()} ; touch touched $(touch touched) > touched")
    assert not Path("touched").exists()


def test_an_experiment_leaves_the_command_as_it_is():
    agents = json.dumps([f"{bot()} agent.py", "greedy"])
    os.mkdir("study")
    Path("study/a.toml").write_text(
        f'command = "run"\nrules = "block"\nagents = {agents}\ngames = 4\n[sweep]\nseed = [1, 2]\n'
    )
    printed("experiment", "study/a.toml")
    assert started()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("exec:", "Give a command"), ("exec:a 'b", "quotation"), ("exec:absent.py", "no program")],
)
def test_a_bad_command_is_refused_before_any_game(spec, cause):
    with pytest.raises(InputError, match=cause):
        run("run", agents=[spec, "greedy"])
    assert not Path("run").exists()


@pytest.mark.skipif(not shutil.which("node"), reason="there is no node on the PATH")
def test_the_example_bot_keeps_the_contract():
    spec = "exec:" + shlex.join(["node", str(Path(__file__).parents[2] / "examples/bot.js")])
    assert "passes at" in printed("check-agent", spec, "--positions=3")
