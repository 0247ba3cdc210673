"""Game records: as people type and paste them, with their faults, and as any game is saved."""

import json
import re

import pytest
from running import invoke, printed, run

import dominosim
from dominosim import Game, InputError, Move, View

DOMINICAN = """\
rules: dominican            # a preset
options: target=150
seats: North, East, South, West

round
North holds 6-6 6-4 5-5 5-2 3-1 2-0 0-0
North 6-6
East plays 6-3
South passes
West 6-5
North 5-2 on the 5
East 2-1
South 1-1
West 3-2
North 3-1 on the 1
"""
MUGGINS = """\
rules: muggins
seats: Ana, José María
Ana holds 5-5 5-0 4-4 3-2 2-1 1-1 4-1
Ana 5-5 for 10
José María draws 2 tiles
José María 5-6
Ana 5-0
José María 0-0
Ana draws 4-0
Ana 4-0
José María 4-2
Ana 2-1
"""
TRAINS = """\
rules: mexican-train-standard
options: hand=6
seats: Ana, Ben, Cy
Ana holds 12-5 5-3 12-1 3-3 3-7 9-9
engine 12-12
Ana 12-5 5-3 on Ana's train
Ana 3-3 3-7
Ben draws
Ben passes
Cy 12-9
Ana 12-1 on Ben's train
Ben draws
Ben 12-4 on the Mexican train
Cy draws
Cy 9-2 on Cy's train
"""


@pytest.fixture
def record(tmp_path):
    def saved(text, encoding="utf-8", name="night.txt"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return saved


def analyze(source, **more):
    return dominosim.analyze(source, progress=False, **more)


def story(game):
    return [(position.history, position.hands, position.scores) for position in game]


def test_only_the_known_hand_is_graded_and_from_what_its_holder_saw(record):
    result = analyze(record(DOMINICAN))
    assert [*result.players.name] == ["North"]
    assert [*result.decisions.row] == [11, 15]
    assert result.rules["options"]["target"] == 150
    view = View.from_history(
        "dominican",
        options={"target": 150},
        seat=0,
        hand="6-4 5-5 5-2 3-1 2-0 0-0",
        history="0 plays 6-6; 1 plays 6-3; 2 passes; 3 plays 6-5",
    )
    values = view.values("neural")
    assert result.decisions.loss[0] == max(values.values()) - values[Move(5, 2, 1)]


def test_a_record_is_replayed_with_the_other_hands_face_down(record):
    game = dominosim.replay(record(MUGGINS))
    assert (game.agents, game.source) == (("Ana", "José María"), "record")
    assert (game[-1].tile_counts, game[-1].ends[:2], game[-1].scores[0]) == ((4, 6), (6, 1), 20)
    assert game[-1].hands[1] == ()
    assert "(José María) is dealt" not in str(game)


def lines(change):
    """Change each line of play."""
    return lambda text: re.sub(r"(?m)^(?:North|East|South|West) .*", lambda m: change(m[0]), text)


def swap(*pairs):
    def swapped(text):
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        return text

    return swapped


ANY_RECORD = {
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old Macs": swap("\n", "\r"),
    "spacing": swap(" ", " \t\u00a0", "\n", " \n\n  "),
    "a word processor": lambda text: re.sub(r"(\d)-", "\\1\u2013", text).replace("'", "\u2019"),
    "bars in brackets": lambda text: re.sub(r"(\d+)-(\d+)", r"[\1|\2]", text),
    "spaced dashes": lambda text: re.sub(r"(\d+)-(\d+)", r"\1 - \2", text),
    "pairs": lambda text: re.sub(r"(\d+)-(\d+)", r"(\1, \2)", text),
    "turned tiles": lambda text: re.sub(r"(\d+)-(\d+)", r"\2/\1", text),
    "commas between tiles": lambda text: re.sub(r"(?<=-\d) (?=\d+-)", ", ", text),
    "a quoted mail": lambda text: re.sub("(?m)^", "> ", text),
    "a chat's code": lambda text: f"```\n{text}```\n",
    "a title": lambda text: f"Friday at Tía's, 12-5-2025\n=====\ndate: last night\n{text}",
    "full stops": lambda text: re.sub(r"(?m)(\w)$", r"\1.", text),
    "one column of a spreadsheet": lambda text: re.sub("(?m)^(.*,.*)$", r'"\1"', text),
    "equals signs": swap("rules:", "Game =", "seats:", "**Players:**"),
    "no last line end": str.rstrip,
}
FORMS = [
    *((text, name, form) for text in (DOMINICAN, TRAINS) for name, form in ANY_RECORD.items()),
    (DOMINICAN, "capitals", lambda text: text[:60] + text[60:].replace("\nNorth", "\nNORTH")),
    (DOMINICAN, "no passes", swap("South passes\n", "")),
    (DOMINICAN, "knocks", swap("South passes", "South knocked", "East plays", "East laid the")),
    (DOMINICAN, "initials", lines(lambda line: re.sub(r"^(\w)\w+", r"\1:", line))),
    (DOMINICAN, "numbered", lines(lambda line: f"12. {line}")),
    (DOMINICAN, "bullets", lines(lambda line: f"\u2022 {line}")),
    (DOMINICAN, "a lap to a line", swap("6-6\nEast", "6-6, East", "6-3\nS", "6-3; S")),
    (DOMINICAN, "two digits", lambda text: re.sub(r"(\d)-(\d)", r"\1\2", text)),
    (DOMINICAN, "doubles in words", swap("North 6-6", "North leads the double six")),
    (DOMINICAN, "no 'the'", swap("on the 5", "on 5")),
    (DOMINICAN, "on a tile", swap("on the 5", "against the 6-5")),
    (DOMINICAN, "a wrapped hand", swap("5-2 3-1 2-0", "5-2\n3-1 2-0")),
    (DOMINICAN, "the hand last", lambda text: re.sub(r"(?s)(North holds.*?\n)(.*)", r"\2\1", text)),
    (DOMINICAN, "a round's number", swap("\nround", "\n--- Round 1 ---\nscores: 0-0")),
    (DOMINICAN, "named scores", swap("\nround", "\nScore: East 0, North 0\nround")),
    (DOMINICAN, "a list in words", swap("South, West", "South and West", "=150", " = 150,")),
    (DOMINICAN, "names with spaces", swap("North, East, South, West", "North East South West")),
    (MUGGINS, "no accents", lambda text: text[:45] + text[45:].replace("José María", "jose")),
    (MUGGINS, "and plays it", swap("draws 4-0\nAna 4-0", "drew the 4-0 and played it")),
    (MUGGINS, "twice", swap("draws 2 tiles\nJosé María 5-6", "draws twice, then plays a 5-6")),
    (MUGGINS, "points", swap("5-5 for 10", "5-5 (10)", "Ana 4-0", "Ana 4-0, scores 10 points!")),
    (TRAINS, "no engine", swap("engine 12-12\n", "")),
    (TRAINS, "an engine laid", swap("engine 12-12", "Ben 12-12")),
    (TRAINS, "own trains", swap("Ana's train", "my train", "Cy's train", "her own train")),
    (TRAINS, "short trains", swap("Ben's train", "Ben's", "the Mexican train", "Mexican")),
    (TRAINS, "draws and passes", swap("draws\nBen passes", "draws and passes")),
]


@pytest.mark.parametrize(("text", "form"), [pytest.param(t, f, id=name) for t, name, f in FORMS])
def test_each_way_to_write_a_record_gives_the_same_game(record, text, form):
    assert form(text) != text
    assert story(dominosim.replay(record(form(text)))) == story(dominosim.replay(record(text)))


def test_a_record_is_told_from_a_log_by_what_it_holds(record):
    plain = analyze(record(DOMINICAN)).decisions
    assert analyze(record(DOMINICAN, "utf-16", name="night")).decisions.equals(plain)
    assert analyze(record(DOMINICAN, name="night.csv")).decisions.equals(plain)


def test_names_that_end_in_numbers_or_are_verbs(record):
    names = {"North": "Player 1", "East": "Player 11", "South": "Drew", "West": "Ann"}
    text = re.sub("|".join(names), lambda found: names[found[0]], DOMINICAN)
    text = text.replace("3-1 on", "1-3 on").replace("\nDrew 1-1", ", Drew 1-1")
    assert story(dominosim.replay(record(text))) == story(dominosim.replay(record(DOMINICAN)))


@pytest.mark.parametrize(
    ("text", "old", "new", "complaint"),
    [
        (DOMINICAN, "rules: dominican", "", "no line gives the rules"),
        (DOMINICAN, "dominican", "dominicano", "line 1, .*Did you mean 'dominican'"),
        (DOMINICAN, "target=", "tagret=", "line 2, .*Did you mean 'target'"),
        (DOMINICAN, "options:", "optoins:", "line 2 comes before the seats"),
        (DOMINICAN, ", West", "", "the 3 seats of line 3"),
        (DOMINICAN, "South, West", "South, south", "line 3, .*a name of its own"),
        (DOMINICAN, " 0-0", "", "line 6, .*6 tiles, and these rules deal 7"),
        (DOMINICAN, " 0-0", " 4-6", "line 6, .*6-4 twice"),
        (DOMINICAN, "West 6-5", "Wset 6-5", "line 10, 'Wset 6-5': .*North, East, South or West"),
        (DOMINICAN, "West 6-5", "West slams 6-5", "line 10, .*'slams' is not understood"),
        (DOMINICAN, "West 6-5", "West 6-4", "line 10, .*still in North's hand"),
        (DOMINICAN, "West 6-5", "West 4-1", "line 10, .*ends, which show 3, 6"),
        (DOMINICAN, "West 6-5", "West 7-6", "line 10, .*The set is double-6"),
        (DOMINICAN, "South 1-1", "South 3-0", "line 13, .*South cannot hold .*on a 3 earlier"),
        (DOMINICAN, "North 5-2 on the 5\nEast 2-1", "East 5-1", "line 11, .*North's hand fits"),
        (DOMINICAN, "West 3-2", "West 3-2\nrules: block", "line 15, .*one game"),
        (DOMINICAN, "West 3-2", "West 3-2\nround", "line 15, .*not ended: it is North's turn"),
        (DOMINICAN, "\nround", "\nround 3", "line 5, .*Add the scores as this round began"),
        (DOMINICAN, "\nround", "\nscores: 0 25 0", "line 5, .*a score for each seat"),
        (DOMINICAN, "East 2-1", "East 3-2", "line 12, .*3-2 on the 3 or 2-3 on the 2"),
        (MUGGINS, "for 10", "for 15", "line 4, .*scores 10, not 15"),
        (MUGGINS, "draws 4-0", "draws", "line 9, .*which tile was drawn"),
        (MUGGINS, "Ana 2-1", "Ana plays", "line 12, .*Say which tile"),
        (TRAINS, "draws\nBen 12-4", "12-4", "line 12, .*unable to play on a 12 .*add 'Ben draws'"),
        (TRAINS, "12-12", "11-11", "line 5, .*Round 1 starts .*Check the number of the round"),
        (TRAINS, " on Ben's train", "", "line 11, .*on Ben's train or 12-1 on the Mexican train"),
    ],
)
def test_an_error_names_the_line_and_the_cure(record, text, old, new, complaint):
    assert old in text
    with pytest.raises(InputError, match=complaint):
        analyze(record(text.replace(old, new)))


def test_a_bare_number_that_could_be_a_place_or_an_end_is_not_guessed_at(record):
    text = "rules: block\nseats: A, B\nA 4-1\nB 4-0\nA 1-0 on "
    assert dominosim.replay(record(f"{text}1"))[-1].ends == (0, 0)
    with pytest.raises(InputError, match="Write 'on the 1' or 'on the 4'"):
        dominosim.replay(record("rules: block\nseats: A, B\nA 6-4\nB 6-1\nA 4-1 on 1"))


def test_the_users_rules_override_the_records(record, capsys):
    path = record(DOMINICAN)
    assert analyze(path, rules="partnership").rules["options"]["target"] == 150
    result = json.loads(
        printed(
            "analyze",
            str(path),
            "--rule",
            "target=200",
            "--out",
            str(path.parent / "out"),
            "--json",
        )
    )
    assert result["rules"]["options"]["target"] == 200
    assert "--rule target=200" in result["command_line"]
    assert invoke(["analyze", str(path), "--players", "3"]) == 2
    assert "names 4 seats" in capsys.readouterr().err


def test_a_record_with_no_hand_can_be_replayed_but_not_graded(record):
    path = record(re.sub("North holds.*", "", DOMINICAN))
    assert dominosim.replay(path)[-1].tile_counts == (4, 5, 6, 5)
    with pytest.raises(InputError, match=r"gives no hand.*'North holds"):
        analyze(path)


TABLES = [
    ("muggins", 2, {}),
    ("all-fives", 3, {"spinners": "all", "head_start": 20, "target": 100}),
    ("dominican", 4, {}),
    ("jamaican", 4, {"target": 3}),
    ("fives-and-threes", 2, {}),
    ("draw", 3, {"target": 40}),
    ("mexican-train", 4, {}),
    ("mexican-train-standard", 3, {"rounds": 3, "cover": "free"}),
]


@pytest.mark.parametrize(("rules", "players", "options"), TABLES, ids=[row[0] for row in TABLES])
@pytest.mark.parametrize("seed", range(3))
def test_any_game_is_saved_whole_and_is_graded_alike_from_one_hand(
    record, rules, players, options, seed
):
    game = Game(rules, players=players, options=options, seed=seed)
    game.playout("random")
    text, graded = dominosim.record_of(game), analyze(game).decisions
    again = dominosim.replay(record(text))
    assert (again[-1].scores, again[-1].wins) == (game.scores, game.wins)
    assert dominosim.record_of(again) == text
    assert analyze(record(text)).decisions.drop(columns="row").equals(graded)

    others = "(?m)^(seat [^1] )"
    one_hand = re.sub(f"{others}holds.*", "", text)
    one_hand = re.sub(f"{others}draws (.*)", lambda m: f"{m[1]}draws {m[2].count('-')}", one_hand)
    if not game.options.get("draws", 1):
        one_hand = re.sub(".*passes", "", one_hand)
    own = analyze(record(one_hand)).decisions.drop(columns="row")
    assert own.equals(graded.query("seat == 1").reset_index(drop=True))


def test_a_game_that_starts_late_and_is_unfinished_is_saved_as_one_seat_knows_it(record):
    hands = ["6-6 6-4 1-0", "6-1 3-3 2-2"]
    game = Game.from_deal("muggins", hands, scores=[35, 20], round=4, options={"hand": 3})
    game.play("6-6")
    text = dominosim.record_of(game, ["Ana, the # 1", "Ben and Bo"], seat=0)
    assert text == (
        "rules: muggins\noptions: hand=3\nseats: Ana the 1, Ben Bo\n\n"
        "round 5\nscores: 35 20\nAna the 1 holds 6-6 6-4 1-0\nAna the 1 6-6\n"
    )
    last = dominosim.replay(record(text)).at(4)
    assert (last.round, last.scores, last.ends) == (4, (35, 20), (6, 6))


def test_replay_saves_a_stored_game_and_replaces_no_file(tmp_path, capsys):
    run(tmp_path / "run", rules="muggins", agents=["greedy", "greedy"], games=2)
    words = ["replay", str(tmp_path / "run"), "1", "--record", str(file := tmp_path / "game.txt")]
    printed(*words)
    assert "seats: greedy 0, greedy 1" in file.read_text()
    assert story(dominosim.replay(file)) == story(dominosim.replay(tmp_path / "run", 1))
    file.write_text(DOMINICAN)
    assert invoke(words) == 2
    assert (file.read_text(), "replaces no file" in capsys.readouterr().err) == (DOMINICAN, True)


def test_a_record_past_a_limit_is_refused(record):
    with pytest.raises(InputError, match="line 16 is over the limit of 2,000"):
        analyze(record(DOMINICAN + "East " + "6-" * 100_000))
