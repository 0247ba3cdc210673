"""A rules file stands wherever a preset can."""

import codecs
import json
from pathlib import Path

import pytest
from logged_games import EVERY_TABLE, name_of
from running import assert_same_rows, invoke, printed, run

import dominosim
from dominosim import Game, InputError, View
from dominosim.rl import DominoEnv

HOUSE = 'preset = "block"\nname = "Friday night"\n\n[options]\nhand = [5, 4, 3]\ntarget = 30\n'


@pytest.fixture(autouse=True)
def house(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("house.toml").write_text(HOUSE)


@pytest.mark.parametrize("rules", EVERY_TABLE, ids=name_of)
def test_a_printed_preset_reads_back_as_itself(rules):
    Path("house.toml").write_text(printed("rules", rules.preset, "--toml"))
    assert Game("house.toml", players=rules.players).options == rules.options


def test_a_file_is_the_same_run_as_its_options_and_the_run_outlives_it():
    run("file", rules="house.toml")
    run("flags", options={"hand": 5, "target": 30})
    assert_same_rows("file", "flags")
    Path("house.toml").unlink()
    assert dominosim.replay("file", 0)[-1].options["target"] == 30
    assert "--rule target=30" in dominosim.report("file").read_text(encoding="utf-8")
    assert run("file", options={"hand": 5, "target": 30}, games=300).games == 300


def test_the_name_is_only_a_label():
    first = run("out", rules="house.toml", agents=["medium", "greedy"])
    assert "Friday night" in str(first)
    Path("house.toml").write_text(HOUSE.replace("Friday", "Monday"))
    assert run("out", rules="house.toml", agents=["medium", "greedy"], games=300).games == 300
    run("flags", options={"hand": 5, "target": 30}, agents=["medium", "greedy"], games=300)
    assert_same_rows("out", "flags")


def test_games_views_and_environments_take_a_file():
    assert Game(Path("house.toml"), players=3).tile_counts == (4, 4, 4)
    assert Game("house.toml", options={"hand": 2}).tile_counts == (2, 2)
    assert View.from_history("house.toml", seat=0, hand="0-0 1-0 2-0 3-0 4-0").options["hand"] == 5
    env = DominoEnv("house.toml")
    env.reset(seed=1)
    assert env.observe("player_0")["observation"][env.sections["hand"]].sum() == 5


def test_an_experiment_finds_the_file_beside_itself():
    Path("study").mkdir()
    Path("house.toml").rename("study/house.toml")
    text = 'command = "advantage"\nagent = "greedy"\ngames = 20\nrules = "house.toml"'
    Path("study/study.toml").write_text(text + "\nsweep.players = [2, 3]")
    result = json.loads(printed("experiment", "study/study.toml", "--json"))
    runs = dominosim.load(result["folder"]).lineups.values()
    assert sorted(each.info["rules"]["options"]["hand"] for each in runs) == [4, 5]


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + HOUSE.encode(),
        HOUSE.replace("\n", "\r\n").encode(),
        HOUSE.replace("block", " Block").replace("target", "Target").replace("30", '"30"').encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rules(saved):
    Path("saved.TOML").write_bytes(saved)
    assert Game("saved.TOML").options == Game("house.toml").options


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("target", "traget", "key 'traget' at line 6: .*Did you mean 'target'"),
        ("30", "-3", "key 'target' at line 6"),
        ("30", "thirty", "line 6.*target = thirty"),
        ("[5, 4, 3]", "[5, 4]", "key 'hand' at line 5.*2 to 4 players"),
        ("[options]", "", "key 'hand' at line 5.*under \\[options\\]"),
        ('"block"', '"house.toml"', "key 'preset' at line 1"),
        ('preset = "block"', "", "needs a preset"),
        ("[5, 4, 3]", "20", "house.toml.*2 hands of 20"),
        ("30", "[" * 40 + "]" * 40, "limit is 32 levels"),
        ("target", "a." * 50_000 + "a", "limit of 32 parts"),
        ("30", "0x" + "f" * 5000, "more than 100 digits"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_its_key_and_line(old, new, cause):
    Path("house.toml").write_text(HOUSE.replace(old, new))
    with pytest.raises(InputError, match=cause):
        Game("house.toml")


def test_a_missing_file_is_named(capsys):
    assert invoke(["advantage", "hose.toml", "greedy"]) == 2
    assert "hose.toml" in capsys.readouterr().err
