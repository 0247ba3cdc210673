"""The published studies: they run, they repeat, and their measures mean what they say."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from publish import Bench, publish

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "results"
PUBLISHED = sorted(path.parent.name for path in RESULTS.glob("*/provenance.json"))


def studies(*arguments):
    command = [sys.executable, ROOT / "experiments" / "studies", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def tables(folder):
    return {path.stem: pd.read_parquet(path) for path in folder.glob("*.parquet")}


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trial")
    ran = studies("--quick", "--out", folder)
    assert ran.returncode == 0, ran.stderr
    return folder


def test_every_study_is_published_as_it_is_now_played(trial):
    assert sorted(path.parent.name for path in trial.glob("*/provenance.json")) == PUBLISHED
    for name in PUBLISHED:
        fresh, kept = (
            {key: set(table.columns) for key, table in tables(folder / name).items()}
            for folder in (trial, RESULTS)
        )
        if json.loads((RESULTS / name / "provenance.json").read_text())["version"] == "0.2.0":
            fresh["summary"].remove("unfinished")  # which that release did not count
        assert fresh == kept, name
        fresh, kept = (
            json.loads((folder / name / "provenance.json").read_text())
            for folder in (trial, RESULTS)
        )
        assert fresh["seeds"] == kept["seeds"], name
        assert fresh["games_with"].keys() == kept["games_with"].keys(), name


def test_a_study_played_again_gives_the_same_tables(trial, tmp_path):
    names = ["fair-head-start", "exploiters", "passes", "chains"]
    assert studies(*names, "--quick", "--out", tmp_path, "--threads", 1).returncode == 0
    for name in names:
        for key, table in tables(trial / name).items():
            pd.testing.assert_frame_equal(tables(tmp_path / name)[key], table)


def test_a_stopped_study_carries_on_and_a_finished_one_is_only_read(tmp_path):
    def play(name, games, stop=False):
        def study(bench):
            run = bench.run("only", "block", ["greedy", "random"], games)
            if stop:
                raise KeyboardInterrupt
            return {"summary": run.result.players}

        publish(study, Bench(tmp_path / name / "games", None, 1), tmp_path / name / "tables")
        return tables(tmp_path / name / "tables")["summary"]

    with pytest.raises(KeyboardInterrupt):
        play("broken", 100, stop=True)
    [kept] = tmp_path.glob("broken/games/only/games/*")
    clock = tmp_path / "broken" / "games.seconds"
    clock.write_text("500")
    pd.testing.assert_frame_equal(play("broken", 300), play("whole", 300))
    assert kept.exists()
    clock.write_text("700.04")
    (tmp_path / "broken" / "tables" / "dropped.parquet").touch()
    play("broken", 300)
    record = json.loads((tmp_path / "broken" / "tables" / "provenance.json").read_text())
    assert (record["games"], record["cpu_seconds"], clock.read_text()) == (300, 700, "700.0")


def test_the_time_that_is_stated_is_what_the_studies_took():
    records = [json.loads((RESULTS / name / "provenance.json").read_text()) for name in PUBLISHED]
    minutes = sum(record["cpu_seconds"] for record in records) / 60
    ran = studies("--time", "--threads", 2)
    assert f"{minutes:.0f} CPU minutes, or about {minutes / 2:.0f} minutes on 2" in ran.stdout
    assert ran.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [(["--games", 10], "--out"), (["lead"], "Choose from"), (["--threads", 0], "1 or more")],
)
def test_a_mistake_is_refused_before_any_game(arguments, cure):
    ran = studies(*arguments)
    assert ran.returncode == 2
    assert cure in ran.stderr
    assert "Study 1" not in ran.stderr


def test_published_tables_name_no_folder():
    for name in PUBLISHED:
        for table in tables(RESULTS / name).values():
            assert "/" not in table.to_csv(), name
