import codecs
import json
import time
from pathlib import Path

import pandas as pd
import pytest
from running import invoke, run, snapshot

import dominosim
from dominosim import InputError, StorageError
from dominosim._runs.match import Match

BASE = 'command = "run"\nrules = "block"\nagents = ["greedy", "random"]\ngames = 60\n'
SWEEP = BASE + '[sweep]\nplayers = [2, 3]\noptions.draws = [1, "all"]\n'


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(text, out=None, **more):
    Path("study.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return dominosim.experiment("study.toml", out=out, progress=False, **more)


def test_a_sweep_stacks_the_results_of_its_runs():
    result = study(SWEEP, "out")
    summary = result.summary
    assert result.swept == ["players", "draws"] == list(summary)[:2]
    assert summary.groupby(["players", "draws"]).size().tolist() == [2, 2, 3, 3]
    alone = run(agents=["greedy", "random", "random"], games=60, options={"draws": "all"}).players
    pd.testing.assert_frame_equal(summary.tail(3)[list(alone)].reset_index(drop=True), alone)
    stored = dominosim.load("out")
    assert stored.result == result == study(SWEEP)
    assert list(stored.lineups) == list(summary.run.unique())
    pd.testing.assert_frame_equal(pd.read_parquet("out/summary.parquet"), summary)
    pd.testing.assert_frame_equal(pd.read_csv("out/summary.csv"), summary)


def test_the_commands_other_tables_are_stacked_too():
    text = 'command = "advantage"\nagent = "greedy"\nrules = "block"\ngames = 50\n'
    result = study(text + '[sweep]\noptions.lead = ["lot", "double"]', "out")
    assert list(result.tables) == ["summary", "rounds", "split", "fairness"]
    assert result.rounds.lead.tolist() == ["lot", "lot", "double", "double"]
    alone = dominosim.advantage("block", "greedy", games=50, options={"lead": "double"}).split
    pd.testing.assert_frame_equal(result.split[list(alone)], alone)
    assert set(result.split.run) == {result.summary.run.iloc[-1]}
    pd.testing.assert_frame_equal(pd.read_parquet("out/split.parquet"), result.split)
    pd.testing.assert_frame_equal(pd.read_csv("out/split.csv"), result.split)
    assert 'download="split.csv"' in dominosim.report("out").read_text(encoding="utf-8")


def test_sweeps_follow_one_another_and_fill_in_what_they_leave_out():
    text = """
    command = "advantage"
    agent = "greedy"
    games = 50
    [[sweep]]
    rules = ["block", "five-up"]
    options.lead = "rotate"
    [[sweep]]
    rules = "mexican-train"
    players = [3, 8]
    """
    runs = study(text).summary.drop_duplicates("run").fillna("")
    assert runs[["rules", "lead", "players"]].to_numpy().tolist() == [
        ["block", "rotate", 2],
        ["five-up", "rotate", 2],
        ["mexican-train", "", 3],
        ["mexican-train", "", 8],
    ]


def test_parameters_of_an_agent_file_beside_the_experiment():
    Path("études").mkdir()
    Path("études/my bot.py").write_text(
        "def bot(view, rng, pick=0):\n    return view.moves[pick]\n"
    )
    Path("études/study.toml").write_text(
        BASE.replace('"greedy"', '"my bot.py:bot:pick={pick}"') + "[sweep]\npick = [0, -1]\n"
    )
    summary = dominosim.experiment("études/study.toml", games=10).summary.query("player == 0")
    assert list(summary.pick) == [0, -1]
    assert list(summary.agent) == ["études/my bot.py:bot", "études/my bot.py:bot:pick=-1"]
    assert list(summary.games) == [10, 10]


@pytest.mark.parametrize(
    "keys",
    [
        'command = "tournament"\nagents = ["greedy", "random"]\ngames = 40',
        'command = "compare"\na = "greedy"\nb = "random"\nmargin = "5%"',
        'command = "tune"\nagainst = "greedy"\nwin_rate = "20%"\ngames = 40',
        'command = "optimize"\nagent = "heuristic"\nparam = ["pips", "block"]\ngames = 200',
    ],
)
def test_other_commands(keys):
    text = f'rules = "five-up"\n{keys}\n[sweep]\noptions.target = [50, 100]'
    result = study(text, "out")
    assert list(result.summary[result.swept[0]].unique()) == [50, 100]
    assert study(text, "out").summary.run.equals(result.summary.run)
    assert dominosim.load("out").finished


def test_an_interrupted_study_resumes_without_playing_anything_twice(monkeypatch, capsys):
    expected = study(SWEEP)
    played = []

    def play(match, first, deals, stop=None, real=Match.play, crash=[True]):  # noqa: B006
        if match.rules.players == 3 and crash and crash.pop():
            raise KeyboardInterrupt
        played.append(deals * match.games_per_deal)
        return real(match, first, deals, stop)

    monkeypatch.setattr(Match, "play", play)
    assert invoke(["experiment", "study.toml"]) == 130
    *_, hint = capsys.readouterr().err.splitlines()
    with pytest.warns(UserWarning, match="120 games so far"):
        dominosim.load(hint.split()[-1])
    assert invoke([*hint.split()[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["summary"] == expected.to_dict()["summary"]
    assert sum(played) == 240


def test_a_study_may_grow_and_shrink_but_not_become_another():
    study(SWEEP, "out")
    changed = study(SWEEP.replace("[2, 3]", "[3, 4]").replace("60", "120"), "out")
    assert changed.games == 480
    assert "keeps 2 runs" in changed.notes[-1]
    before = snapshot("out")
    with pytest.raises(StorageError, match="another experiment: its seed is 0, not 1"):
        study(SWEEP, "out", seed=1)
    assert snapshot("out") == before


def test_a_file_as_people_write_it():
    typed = (
        'Command = " RUN "  \n Rules = "Block"\nagents = ["Greedy ", "RANDOM"]\ngames = "0.06k"\n'
        '[Sweep]\nPlayers = ["2", 3.0]\n"options.Draws" = ["1", "ALL"]\n'
    )
    assert study(codecs.BOM_UTF8 + typed.replace("\n", "\r\n").encode()) == study(SWEEP)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "key 'command' is missing"),
        ('command = "replay"', "key 'command'"),
        (BASE.replace("rules", "#"), "key 'rules' is missing"),
        (BASE.replace("60", "10M"), "line 4.*games = 10M"),
        (BASE.replace("60", '"many"'), "games must be a whole number"),
        (BASE.replace("60", "[1, 2]"), "key 'games' takes one"),
        (BASE.replace('"random"', '"randon"'), "key 'agents'.*Did you mean 'random'"),
        (BASE.replace('"random"', '"random:x={x}"'), "key 'agents'.*{x} has no value"),
        (BASE.replace('["greedy", "random"]', '"greedy"'), "key 'agents' takes a list"),
        (BASE + "sead = 1", "key 'sead'. Did you mean 'seed'"),
        (BASE + "Games = 1", "key 'games' is given twice"),
        (BASE + 'out = "x"', "key 'out' belongs on the command line"),
        (BASE + "options = 1", "key 'options' takes a table"),
        (BASE + "[options]\ntargt = 1", "key 'options.targt'.*Did you mean 'target'"),
        (BASE + "sweep = 3", "key 'sweep' must be a table"),
        (BASE + "[sweep]\nhand = [5]", "'hand'.*options.hand"),
        (BASE + "[sweep]\nseed = []", "key 'sweep.seed' has no values"),
        (BASE + "[sweep]\nseed = [1, -1]", "seed=-1: seed must be"),
        (BASE + "[sweep]\nrules = ['block', 'blok']", "key 'sweep.rules'"),
        (BASE + "[sweep]\noptions.hand = [5, 15]", "options.hand=15: 2 hands of 15"),
        (BASE + "[sweep]\nplayers = [2, 5]", "players=5: block takes 2 to 4"),
        (BASE + f"[sweep]\nseed = {[*range(101)]}\ngames = {[*range(100)]}", "limit is 10,000"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_file_is_checked_whole_before_any_game(monkeypatch, text, cause):
    monkeypatch.setattr(Match, "play", pytest.fail)
    with pytest.raises(InputError, match=f"study.toml.*{cause}"):
        study(text, "out")
    assert not Path("out").exists()


def test_a_sweep_of_advantage_names_the_fairest_setting_and_those_level_with_it():
    text = 'command = "advantage"\nagent = "greedy"\nrules = "muggins"\ngames = 20_000\n'
    result = study(text + "sweep.options.head_start = [0, 5, 6, 60]")
    table = result.fairness.set_index("head_start")
    edges = result.summary.query("turn_order == 0").set_index("head_start").edge
    assert table.unfairness.tolist() == pytest.approx(edges.abs().tolist())
    assert table.may_be_fairest.to_dict() == {0: False, 5: True, 6: True, 60: False}
    (best,) = table.index[table.fairest]
    assert f"The fairest setting is head_start={best}" in result.answer
    assert f"cannot tell it from head_start={11 - best}." in result.answer


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (".".join(["a"] * 50_000) + " = 1", "32 parts"),
        (" . ".join(['"a"'] * 20_000) + " = 1", "32 parts"),
        ("[" + ".".join(["a"] * 3000) + "]", "32 parts"),
        ("games = " + "[" * 3000 + "]" * 3000, "32 levels"),
        ("games = " + "{a=" * 100 + "1" + "}" * 100, "32 levels"),
        ("seed = 0x" + "f" * 5000, "100 digits"),
        ("seed = " + "9" * 5000, "100 digits"),
    ],
    ids=["key", "quoted key", "header", "lists", "tables", "hexadecimal", "decimal"],
)
def test_an_experiment_file_past_a_limit_is_refused_at_once(text, limit):
    Path("study.toml").write_text(f'command = "run"\n{text}\n')
    experiment, started = dominosim.experiment, time.process_time()
    with pytest.raises(InputError, match=rf"study\.toml.*{limit}"):
        experiment("study.toml")
    assert time.process_time() - started < 2
