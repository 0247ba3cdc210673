"""The published studies: they run, they repeat, and their measures mean what they say."""

import json
import subprocess
import sys
from pathlib import Path

import chains
import estimates
import numpy as np
import pandas as pd
import pytest
from publish import PROBES, Bench
from scipy.stats import linregress, ttest_1samp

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
    ran = studies("--games", 2, "--out", folder)
    assert ran.returncode == 0, ran.stderr
    return folder


def test_every_study_is_published_as_it_is_now_played(trial):
    assert sorted(path.parent.name for path in trial.glob("*/provenance.json")) == PUBLISHED
    for name in PUBLISHED:
        fresh, kept = (
            {key: set(table.columns) for key, table in tables(folder / name).items()}
            for folder in (trial, RESULTS)
        )
        assert fresh == kept, name
        fresh, kept = (
            json.loads((folder / name / "provenance.json").read_text())
            for folder in (trial, RESULTS)
        )
        assert fresh["seeds"] == kept["seeds"], name
        assert fresh["games_with"].keys() == kept["games_with"].keys(), name


def test_a_study_played_again_gives_the_same_tables(trial, tmp_path):
    names = ["first-move-rules", "first-move-search", "chains"]
    assert studies(*names, "--games", 2, "--out", tmp_path, "--threads", 1).returncode == 0
    for name in names:
        for key, table in tables(trial / name).items():
            pd.testing.assert_frame_equal(tables(tmp_path / name)[key], table)


@pytest.mark.parametrize(
    ("arguments", "cure"), [(["--games", 10], "--out"), (["lead"], "Choose from")]
)
def test_a_mistake_is_refused_before_any_game(arguments, cure):
    ran = studies(*arguments)
    assert ran.returncode == 2
    assert cure in ran.stderr
    assert "Study:" not in ran.stderr


def test_published_tables_name_no_folder():
    for name in PUBLISHED:
        for table in tables(RESULTS / name).values():
            assert "/" not in table.to_csv(), name


def test_intervals_agree_with_scipy():
    rng = np.random.default_rng(0)
    x = pd.Series(rng.normal(size=5000))
    y = 2 * x + rng.normal(size=5000)
    assert [*estimates.mean("y", y).values()] == pytest.approx(
        [y.mean(), *ttest_1samp(y, 0).confidence_interval()]
    )
    line = linregress(x, y)
    value, _, high = estimates.slope("y", x, y).values()
    assert value == pytest.approx(line.slope)
    assert high - value == pytest.approx(1.96 * line.stderr, rel=0.05)


def test_a_chain_is_the_plays_of_a_first_turn():
    events = "0 deal,2 engine,2 play,2 play,3 draw,3 pass,0 draw,0 play,1 play,2 play,3 play"
    moves = pd.DataFrame([event.split() for event in events.split(",")], columns=["seat", "action"])
    two_games = pd.concat([moves.assign(game_id=0), moves.assign(game_id=1)], ignore_index=True)
    lengths = chains.chain_lengths(two_games.astype({"seat": int}))
    assert lengths[0].to_dict() == lengths[1].to_dict() == {0: 1, 1: 1, 2: 2}


def test_the_probe_leads_every_tile_of_the_same_hand(tmp_path):
    led = []
    for lead in range(5):
        agents = [f"{PROBES}:habit:lead={lead}"] * 2
        run = Bench(tmp_path, None, 1).run(str(lead), "five-up", agents, 20, log="moves")
        first = run.moves.query("round_id == 0 and seat == 0")
        led.append(first.query("action == 'play'").drop_duplicates("game_id"))
    tiles = ["game_id", "a", "b"]
    dealt = first.query("action == 'deal'")[tiles]
    assert sorted(pd.concat(led)[tiles].values.tolist()) == sorted(dealt.values.tolist())
