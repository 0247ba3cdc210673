"""The terminal game."""

import io
import json
import os
import random
import re
import subprocess
import sys
from importlib.resources import files

import pytest
from logged_games import name_of, new_game, rules_for
from running import invoke, printed

import dominosim
from dominosim import Game, Move, Tile
from dominosim._commands.play.terminal import Console, Sitting
from dominosim._players.player import resolve_agent
from dominosim._review.reasons import reason_for


@pytest.fixture
def typing(monkeypatch, capsys):
    def run(lines, *arguments):
        monkeypatch.setenv("COLUMNS", "200")
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        code = invoke(["play", *arguments])
        out, err = capsys.readouterr()
        return code, out, err

    return run


def turns_in(text):
    return [line for line in text.split("\n") if line.startswith(("Seat ", "After "))]


@pytest.mark.parametrize(("preset", "players"), [("muggins", 2), ("mexican-train", 4)])
def test_a_whole_game_is_the_one_that_game_plays(typing, preset, players):
    game = Game(preset, seed=5)
    while not game.over:
        game.play(game.moves[0] if game.turn == 1 else game.ask("greedy"))
    flags = ["--players", str(players), "--seed", "5", "--seat", "1"]
    code, out, _ = typing(["1"] * 500, preset, "greedy", *flags)
    winner = game.wins.index(1)
    assert code == 0
    assert re.search(rf"seat {winner} \(\w+\) wins with {game.scores[winner]}\b", out)
    events = [event for last in game.finished_rounds for event in last.history]
    told = " ".join(turns_in(out))
    runs = re.findall(r"(?:plays|leads)((?: \[\d+\|\d+\])+)", told)
    plays = re.findall(r"(\d+)\|(\d+)", "".join(runs))
    assert plays == [(str(e.a), str(e.b)) for e in events if e.action == "play"]
    assert told.count("passes") == sum(event.action == "pass" for event in events)
    # The last line is a command that deals the same tiles.
    again = out.rpartition("dominosim play ")[2].split()
    assert typing(["1"] * 500, *again)[1] == out


@pytest.mark.parametrize(
    "rules",
    [
        rules_for("all-fives", 2, {"target": 80}),
        rules_for("muggins", 4, {"teams": True, "target": 60, "lead": "double"}),
        rules_for("block", 3, {"hand": 1, "rounds": 9}),
        rules_for("mexican-train", 3),
        rules_for("mexican-train-standard", 4, {"set": 9, "hand": 6, "rounds": 3}),
    ],
    ids=name_of,
)
@pytest.mark.parametrize("seed", range(4))
def test_no_hidden_tile_is_ever_printed(rules, seed):
    game = new_game(rules, seed=seed)
    seat, rng, shown = seed % rules.players, random.Random(seed), []

    def write(text):
        unseen = (*game.finished_rounds, game)[sitting._rounds_told].view(seat).unseen
        named = {Tile(int(a), int(b)) for a, b in re.findall(r"\[(\d+)\|(\d+)\]", text)}
        assert not named & set(unseen), text
        shown.extend(named)

    greedy = resolve_agent("greedy")
    console = Console(lambda _: rng.choice(["1", "2", "3", "hint", "table"]), write, lambda: 80)
    bots = dict.fromkeys(range(rules.players), greedy)
    sitting = Sitting(game, seat, bots, lambda: greedy, console)
    sitting.play()
    assert game.over
    assert shown


def test_the_person_sees_their_own_draws_and_only_the_number_of_the_others(typing):
    out = typing(["1"] * 500, "all-fives", "greedy", "--seed", "1")[1]
    assert re.search(r"Seat 0 \(you\).* draws \[\d\|\d\]", out)
    assert re.search(r"Seat 1 \(greedy\) draws \d+ tiles", out)
    assert not re.search(r"Seat 1 .*draws \[", out)


def test_mistakes_hints_and_other_commands_change_nothing(typing):
    game = Game("muggins", seed=2)
    mistakes = ["", "0", "99", "9" * 5000, "six", "\x1b[A", "²", str(game.hands[1][0]), "9-9"]
    mistakes += ["HINT", "table", "?"]
    arguments = ("muggins", "random", "--seed", "2", "--hint", "random")
    plain = typing(["1"] * 500, *arguments)[1]
    code, out, _ = typing(mistakes + ["hint", "1"] * 500, *arguments)
    assert code == 0
    assert turns_in(out) == turns_in(plain)
    assert "There is no move 99. Type 1 to 7" in out
    assert "'six' is not a move." in out
    assert "seat 0 does not hold it" in out
    assert "\x1b" not in out


def test_every_menu_entry_can_be_typed_as_it_is_printed(typing):
    out = typing(["1"] * 3, "muggins", "greedy", "--seed", "4")[1]
    entries = re.findall(r"(\d)\) (\[\d\|\d\](?: at place \d)?)(?: for (\d+))?", out)
    game = Game("muggins", seed=4)
    for number, words, points in entries[:7]:
        move = game.moves[int(number) - 1]
        assert Move.parse(words).tile == move.tile
        assert int(points or 0) == game.view().points(move)
    firsts = [words for number, words, _ in entries if number == "1"]
    assert "at place" in firsts[1]
    assert typing(firsts[:3], "muggins", "greedy", "--seed", "4")[1] == out


def test_enter_plays_a_forced_move(typing):
    arguments = ("block", "greedy", "--rule", "hand=1", "--seed", "0")
    assert "seat 0 (you) went out" in typing([""], *arguments)[1]


def test_a_hint_is_the_advisers_move(typing):
    out = typing(["hint"], "muggins", "random", "--seed", "3", "--hint", "greedy")[1]
    view = Game("muggins", seed=3).view()
    assert f"greedy would play {view.moves.index(view.ask('greedy')) + 1}) " in out


def test_by_default_heuristic_plays_and_a_hint_lists_experts_values(typing):
    out = typing(["hint"], "muggins", "--seed", "3")[1]
    view = Game("muggins", seed=3).view()
    listed = re.findall(r"^ +(\S+)%  (\d)\) ", out, re.MULTILINE)
    values = view.values("expert")
    assert "   1  heuristic" in out
    assert [view.moves[int(number) - 1] for _, number in listed] == list(values) != []
    assert [value for value, _ in listed] == [f"{100 * value:.1f}" for value in values.values()]
    assert f"It {reason_for(view, view.ask('expert'))}." in " ".join(out.split())


def test_an_adviser_without_win_chances_has_its_values_beside_neurals(typing):
    out = typing(["hint"], "muggins", "--seed", "3", "--hint", "heuristic")[1]
    view = Game("muggins", seed=3).view()
    move, chance = next(iter(view.values("neural").items()))
    assert re.search(rf"{chance:.1%} +{view.values('heuristic')[move]:.4g}  \d\) ", out)


def test_undo_takes_back_the_move_and_the_bots_answer_alike(typing):
    arguments = ("muggins", "random", "--seed", "2", "--rule", "target=60")
    plain = typing(["1"] * 200, *arguments)[1]
    out = typing(["undo", "1", "1", "1", "u", "undo", "undo", "undo"] + ["1"] * 200, *arguments)[1]
    assert out.count("There is no move of yours to take back.") == 2
    assert turns_in(out.rpartition("is taken back")[2]) == turns_in(plain)


@pytest.mark.parametrize("moves", [0, 2, 12])
def test_a_saved_game_resumes_as_if_it_had_never_stopped(typing, tmp_path, moves):
    arguments, file = ("muggins", "bot:skill=0.3", "--seed=2", "--seat=1"), f"{tmp_path}/a game"
    plain = turns_in(typing(["1"] * 500, *arguments)[1])
    assert f"play --resume '{file}'" in typing(["1"] * moves + [f"SAVE {file}"], *arguments)[1]
    code, out, _ = typing(["1"] * 500, "--resume", file)
    assert code == 0
    assert turns_in(out) == plain[-len(turns_in(out)) :]
    assert len(turns_in(out)) >= len(plain) - 3 * moves
    assert ("taken back" in typing(["undo"], "--resume", file)[1]) == bool(moves)


def test_save_replaces_only_a_saved_game(typing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    lines = ["save notes.txt", "save notes.txt/x", "save", "1", "save"]
    code, out, _ = typing(lines, "muggins", "greedy", "--seed=0")
    assert (code, (tmp_path / "notes.txt").read_text()) == (0, "mine")
    assert "is no saved game" in out
    assert "Cannot write the game" in out
    assert Game.from_dict(json.loads((tmp_path / "dominosim-game.json").read_text())).history


def test_save_asks_before_it_replaces_another_game(typing, tmp_path, monkeypatch):
    def plays_saved(lines, seed=0):
        out = typing(lines, "muggins", "greedy", f"--seed={seed}")[1]
        return len(json.loads((tmp_path / "g.json").read_text())["plays"]), "Replace it?" in out

    monkeypatch.chdir(tmp_path)
    assert plays_saved(["1", "save g.json"]) == (2, False)
    assert plays_saved(["1", "1", "save g.json", "undo", "save ./g.json"]) == (2, False)
    for answer in ([], [""], ["n"]):
        assert plays_saved(["save g.json", *answer], seed=1) == (2, True)
    assert plays_saved(["save g.json"]) == (2, True)  # the same tiles, but its plays would be lost
    assert plays_saved(["save g.json", "y"], seed=1) == (0, True)


@pytest.mark.parametrize("moves", [3, 12, 500], ids=["first round", "later round", "game over"])
def test_undo_goes_back_past_a_save_and_the_bots_answer_alike(typing, tmp_path, moves):
    arguments, file = ("muggins", "random", "--seed=2", "--rule=target=100"), tmp_path / "g.json"
    out = typing(["1"] * 500, *arguments)[1]
    plain, made = turns_in(out), min(moves, out.count("Your move ("))
    typing(["1"] * made + [f"save {file}"], *arguments)
    out = typing(["undo", "undo"] + ["1"] * 500, "--resume", str(file))[1]
    again = turns_in(out.rpartition("is taken back")[2])
    assert out.count("is taken back") == 2
    assert again == plain[-len(again) :]


def test_the_rules_and_each_score_are_explained(typing):
    out = typing(["rules"] + ["1"] * 30, "dominican", "greedy", "--seed=3")[1]
    assert "is a capicua. It adds 25." in out
    assert re.search(r"^ ?\d, \d .* \+(\d+) +\1  \d+ pips", out, re.MULTILINE)


def test_a_bare_save_replaces_no_other_game(typing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typing(["save"], "muggins", "greedy", "--seed=0")
    assert "--resume dominosim-game-2.json" in typing(["save", "save"], "block", "greedy")[1]
    typing(["save"], "--resume", "dominosim-game.json")
    saved = {path.name: json.loads(path.read_text())["rules"] for path in tmp_path.iterdir()}
    assert saved == {"dominosim-game.json": "muggins", "dominosim-game-2.json": "block"}


def test_a_rules_file_given_with_resume_has_to_agree(typing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for target in (100, 150):
        (tmp_path / f"{target}.toml").write_text(f'preset="muggins"\n[options]\ntarget={target}')
    typing(["save game.json"], "100.toml", "greedy")
    for rules in ("100.toml", "muggins"):
        assert "Target 100" in typing([], rules, "--resume", "game.json")[1]
    assert "not those in '150.toml'" in typing([], "150.toml", "--resume", "game.json")[2]


def test_a_saved_game_runs_no_file_that_it_names(typing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "open('ran', 'w').close()\ndef first(view, rng):\n    return view.moves[0]\n"
    (tmp_path / "mine.py").write_text(source)
    typing(["save game.json"], "muggins", "mine.py:first")
    (tmp_path / "ran").unlink()
    code, _, err = typing([], "--resume", "game.json")
    assert (code, (tmp_path / "ran").exists()) == (2, False)
    assert "dominosim play muggins AGENT... --resume" in err
    assert "(first)" in typing(["1"], "muggins", "mine.py:first", "--resume", "game.json")[1]
    assert "not block" in typing([], "block", "--resume", "game.json")[2]
    assert "Leave out" in typing([], "--seed=1", "--resume", "game.json")[2]
    assert "it is not JSON" in typing([], "--resume", "mine.py")[2]


def test_the_analysis_at_the_end_is_of_the_persons_own_decisions(typing, tmp_path):
    game, moves = Game("muggins", seed=5), 0
    while not game.over:
        moves += game.turn == 0
        game.play(game.moves[0] if game.turn == 0 else game.ask("greedy"))
    lines = ["1"] * moves + [f"save {tmp_path}/game.json", "y"]
    out = typing(lines, "muggins", "greedy", "--seed=5")[1].partition("Saved.")[2]
    result = dominosim.analyze(tmp_path / "game.json")
    own = result.players.set_index("name").loc["you"]
    assert f"of your {own.decisions:.0f} decisions" in out
    assert f"gave up {own.loss:.2%} of win chance, like the bot at skill {own.skill:.2f}" in out
    for mistake in result.mistakes.query("name == 'you'").itertuples():
        assert f"had {mistake.chance:.1%}: it {mistake.reason}." in " ".join(out.split())
    assert not re.search(r"greedy +\d+ +\d+ +\[", out)


def test_a_failing_adviser_does_not_end_the_game(tmp_path, monkeypatch):
    (tmp_path / "bad.py").write_text("def broken(view, rng):\n    raise RuntimeError('oops')\n")
    monkeypatch.setattr(sys, "stdin", io.StringIO("hint\n1\nquit\n"))
    said = printed("play", "muggins", "greedy", "--seed=0", f"--hint={tmp_path}/bad.py:broken")
    assert re.search(r"There is no hint.*oops.*\(you\) leads", said, re.DOTALL)


def test_an_adviser_whose_network_does_not_fit_does_not_end_the_game(typing):
    network = files("dominosim._players.networks") / "mexican-train.npz"
    arguments = ("muggins", "greedy", "--seed=0", f"--hint=neural:network={network}")
    code, out, _ = typing(["hint", "1"], *arguments)
    assert code == 0
    assert re.search(r"There is no hint.*\(you\) leads", out, re.DOTALL)


@pytest.mark.parametrize("lines", [["quit", "1"], ["Q"], []])
def test_quit_and_the_end_of_input_leave_cleanly(typing, lines):
    code, out, _ = typing(lines, "muggins", "greedy")
    assert code == 0
    assert "You left in round 0. Scores by seat: 0, 0." in out


def test_each_sitting_has_new_tiles_unless_a_seed_is_given(typing):
    assert len({typing([], "muggins", "greedy")[1] for _ in range(3)}) == 3


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("muggins greedy", "you greedy"),
        ("mexican-train greedy", "you greedy"),
        ("muggins greedy random --seat 1", "greedy you random"),
        ("muggins random --players 3", "you random random"),
        ("block random --rule teams=true", "you random random random"),
    ],
)
def test_who_sits_where(typing, arguments, names):
    out = typing([], *arguments.split(), "--seed", "1")[1]
    assert re.findall(r"^ +\d  ([a-z]+) ", out, re.MULTILINE) == names.split()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("muggins greedy random --players 4", "You and 2 agents make 3 players, not 4"),
        ("muggins greedy greedy greedy greedy", "2 to 4 players, you included; got 5"),
        ("muggins greedy --seat 2", "seat must be from 0 to 1"),
        ("muggins greedy --hint gredy", "Did you mean 'greedy'"),
        ("--seat 1", "Name the rules"),
        ("--resume nothing.json", "Cannot read the saved game"),
        ("mugins greedy", "Did you mean 'muggins'"),
    ],
)
def test_bad_arguments_are_refused_before_the_deal(typing, arguments, complaint):
    code, out, err = typing([], *arguments.split())
    assert (code, out) == (2, "")
    assert complaint in err


def test_bytes_that_are_not_text_ask_again():
    command = [sys.executable, "-m", "dominosim", "play", "muggins", "greedy", "--seed", "1"]
    strict = os.environ | {"PYTHONIOENCODING": "ascii:strict"}
    done = subprocess.run(command, input=b"\xff\xfe\r\n1\r\n", capture_output=True, env=strict)
    assert done.returncode == 0
    assert b"is not a move" in done.stdout
    assert b"Seat 0 (you) leads" in done.stdout
