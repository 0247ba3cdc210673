"""Logs of games played elsewhere, as people really have them."""

import inspect
import tracemalloc

import pandas as pd
import pytest
from running import run

import dominosim
from dominosim import InputError
from dominosim._commands.analyze import findings
from dominosim._review import review
from dominosim._review.log import log_file, log_games

pytestmark = pytest.mark.slow


def log_of(folder, rules, agents, games=4):
    run(folder, rules=rules, agents=agents, games=games, log="moves")
    moves = dominosim.load(folder).moves.astype({"action": str})
    return moves.assign(name=moves.seat.map(dict(enumerate(["Zoë", "007", "Cy"]))))


@pytest.fixture(scope="module")
def moves(tmp_path_factory):
    return log_of(tmp_path_factory.mktemp("run"), "muggins", ["greedy", "random"])


@pytest.fixture
def analyze(tmp_path):
    def analyze(log, rules="muggins", encoding="utf-8"):
        text = log if isinstance(log, str) else log.to_csv(index=False)
        (tmp_path / "log.csv").write_bytes(text.encode(encoding))
        return dominosim.analyze(tmp_path / "log.csv", rules=rules, progress=False)

    return analyze


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.players, other.players)
    assert one.skipped_games == other.skipped_games == 0


def with_tiles(moves, form):
    tiles = [form.format(a, b) if a >= 0 else "" for a, b in zip(moves.a, moves.b, strict=True)]
    return moves.drop(columns=["a", "b"]).assign(tile=tiles)


FORMS = {
    "semicolons": lambda m: m.to_csv(index=False, sep=";", lineterminator="\r\n"),
    "tabs and a title": lambda m: "My games, 2024\n\n" + m.to_csv(index=False, sep="\t"),
    "capitals": lambda m: m.assign(action=m.action.str.upper()).rename(columns=str.title),
    "column order and an index": lambda m: m[m.columns[::-1]].to_csv(),
    "blank rows": lambda m: m.to_csv(index=False).replace("\n", "\n\n,,,\n"),
    "two files in one": lambda m: "".join(g.to_csv(index=False) for _, g in m.groupby("game_id")),
    "turned tiles": lambda m: m.rename(columns={"a": "b", "b": "a"}),
    "from 1": lambda m: m.assign(seat=m.seat + 1, round_id=m.round_id + 1, step=m.step + 1),
    "seat 1 starts": lambda m: m.assign(seat=1 - m.seat),
    "no step or points": lambda m: m.drop(columns=["step", "points"]),
    "empty cells and decimals": lambda m: m.mask(m == -1),
    "zeros in unused cells": lambda m: m.mask(m == -1, 0),
    "text ids": lambda m: m.assign(game_id="table " + m.game_id.astype(str)),
    "a name only in the deal": lambda m: m.assign(name=m.name.where(m.action == "deal")),
    "games in turn": lambda m: m.sort_values(["round_id", "step"]).drop(columns="step"),
    "shuffled": lambda m: m.sample(frac=1, random_state=0),
    "one tile column": lambda m: with_tiles(m, "{}-{}"),
    "tiles with bars": lambda m: with_tiles(m, "[{1}|{0}]").rename(columns={"tile": "Domino"}),
    "a total": lambda m: pd.concat([m, m.head(1).assign(game_id="Total", action=None, seat=57)]),
    "a sum of every column": lambda m: pd.concat([m, m.sum(numeric_only=True).to_frame().T]),
    "a total with no id": lambda m: pd.concat([m, m.head(1).assign(game_id="", action="TOTAL:")]),
    **{
        f"{nothing} for no name": lambda m, nothing=nothing: m.assign(
            name=m.name.where(m.action == "deal", nothing)
        )
        for nothing in ("-", "NA", "NULL", r"\N", "#N/A", "nan", "None")
    },
    "dealt in turn": lambda m: m.assign(step=m.step.mask(m.step < 14, m.step % 7 * 2 + m.seat)),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_a_log_gives_the_same_result(analyze, moves, form):
    assert_same(analyze(FORMS[form](moves)), analyze(moves))


def test_parquet_and_byte_order_marks_give_it_too(analyze, moves, tmp_path):
    moves.to_parquet(tmp_path / "log")
    plain = analyze(moves)
    assert {*plain.players.name} == {"Zoë", "007"}
    assert_same(dominosim.analyze(tmp_path / "log", rules="muggins"), plain)
    for encoding in ("utf-8-sig", "utf-16"):
        assert_same(analyze(moves, encoding=encoding), plain)


def test_the_table_size_comes_from_the_log_and_an_engine_needs_no_seat(analyze, tmp_path):
    rules = "mexican-train-standard"
    log = log_of(tmp_path / "run", rules, ["greedy"] * 3, games=1)
    result = analyze(log.assign(seat=(log.seat + 1).where(log.seat >= 0)), rules)
    assert result.rules["players"] == 3
    assert [*result.decisions.loss] == [*dominosim.analyze(tmp_path / "run").decisions.loss]


def test_a_play_may_name_either_of_two_like_places(analyze):
    game, rows = dominosim.Game("block", seed=1), []
    for seat, hand in enumerate(game.hands):
        rows += [(seat, "deal", *tile, -1, 0) for tile in hand]
    double = next(move for move in game.moves if move.a == move.b)
    game.play(double)
    reply = game.moves[0]
    game.play(dominosim.Move(reply.a, reply.b, 1))
    game.playout()
    log = pd.DataFrame([*rows, *game.history], columns=dominosim.Event._fields)
    result = analyze(log.assign(game_id=0, round_id=0), "block")
    assert reply.place == 0
    assert [*result.decisions.loss] == [*dominosim.analyze(game).decisions.loss]


def nth(moves, action, number=1):
    return moves.query(f"game_id == 1 and round_id == 1 and action == '{action}'").index[number]


@pytest.mark.parametrize(
    ("action", "change", "complaint"),
    [
        ("play", {"a": 9}, "The set is double-6"),
        ("play", {"place": 7}, "the places are 0 to"),
        ("play", {"points": 3}, "That play scores"),
        ("play", {"seat": 5}, "The seats are 0 to 1"),
        ("play", {"seat": 12}, "The seats are 0 to 1"),
        ("play", {"action": "pass"}, "the seat has to"),
        ("play", {"action": "knock"}, "Its action is 'knock'"),
        ("play", {"b": "six"}, "Its b is 'six'"),
        ("play", {"seat": 256}, "Its seat is '256'"),
        ("draw", {"a": None}, "does not say which tile"),
        ("play", {"seat": None}, "does not say which seat"),
        ("deal", {"a": 8}, "The set is double-6"),
    ],
)
def test_an_impossible_game_is_named_by_its_row_and_skipped(
    analyze, moves, action, change, complaint
):
    damaged, at = moves.astype(object), nth(moves, action)
    damaged.loc[at, [*change]] = [*change.values()]
    result = analyze("A title\n" + damaged.to_csv(index=False))
    (skipped,) = result.skipped.itertuples()
    assert (skipped.game_id, skipped.row, result.games) == ("1", at + 3, 3)
    assert complaint in skipped.reason
    assert "Skipped 1 impossible game." in result.answer
    pd.testing.assert_frame_equal(result.players, analyze(moves.query("game_id != 1")).players)


def test_no_missing_row_is_guessed_at(analyze, moves):
    game = moves.query("game_id == 1 and round_id < 2")
    # A game without a draw of a tile that was never played is another possible game.
    needed = game.query("action != 'draw'").index[:-1:2]
    copies = [game.drop(at).assign(game_id=f"without {at}") for at in needed]
    later = game.query("round_id == 1").assign(game_id="no first round")
    result = analyze(pd.concat([moves, *copies, later]))
    assert (result.games, result.skipped_games) == (4, len(needed) + 1)
    assert result.skipped.reason.iloc[-1] == "The game's first round is missing."


def test_a_place_is_not_guessed_at(analyze, moves):
    with pytest.raises(InputError, match=r"none is possible .* fits more than one place"):
        analyze(moves.assign(place=None))


def test_a_game_that_was_abandoned_is_graded_up_to_there(analyze, moves):
    whole, cut = analyze(moves).decisions, nth(moves, "play")
    result = analyze(moves.loc[:cut])
    pd.testing.assert_frame_equal(result.decisions, whole[whole.row <= cut + 2])
    assert "Left before the end, and graded up to the last move: 1 game." in result.notes


@pytest.mark.parametrize("round_id", [0, 1])
def test_a_game_that_was_left_after_a_deal_is_unfinished(analyze, moves, round_id):
    later = f"game_id == 1 and round_id >= {round_id}"
    unplayed = moves.query(f"{later} and (round_id > {round_id} or action != 'deal')")
    result = analyze(moves.drop(unplayed.index))
    expected = analyze(moves).decisions.astype({"game_id": int}).query(f"not ({later})")
    assert [*result.decisions.loss] == [*expected.loss]
    assert (result.games, result.skipped_games) == (4, 0)
    assert "Left before the end, and graded up to the last move: 1 game." in result.notes


def test_a_fault_is_named_even_in_a_game_that_is_unfinished(analyze, moves, tmp_path):
    game = moves.loc[: nth(moves, "play")].query("game_id == 1")
    scoring, lead = game.query("points > 0").index[0], nth(moves, "play", 0)
    points = moves.points[scoring]

    def fault(damaged, rules="muggins"):
        (skipped,) = analyze(
            pd.concat([damaged, game[:15].assign(game_id=9)]), rules
        ).skipped.values
        return game.index[skipped[1] - 2], skipped[2]

    unclaimed = game.assign(points=game.points.mask(game.index == scoring, 0))
    assert fault(unclaimed) == (scoring, f"That play scores {points}, not 0.")
    gap = game.assign(round_id=2 * game.round_id)
    assert fault(gap) == (nth(moves, "deal", 0), "The round before this one is missing.")
    (rules := tmp_path / "rules.toml").write_text('preset = "muggins"\n[options]\nlead = "winner"')
    went_out = game.query("round_id == 0").seat.iloc[-1]
    swap = (game.round_id == 1) & (game.seat[lead] == went_out)
    again = game.assign(seat=game.seat ^ swap, points=None)
    assert fault(again, rules) == (lead, f"Under these rules, seat {went_out} leads this round.")


@pytest.mark.parametrize(
    ("form", "more", "complaint"),
    [
        (lambda m: m, {"rules": None}, "Say which rules"),
        (lambda m: m, {"rules": "mexican-train"}, "none is possible under mexican-train"),
        (lambda m: m, {"encoding": "cp1252"}, "Save it as CSV in UTF-8"),
        (lambda m: m.drop(columns="seat"), {}, "has no column seat"),
        (lambda m: m.assign(Seat=0), {}, "two columns for seat"),
        (lambda m: m.query("action != 'deal'"), {}, "no row whose action is deal"),
        (lambda m: m.query("action != 'deal' or seat == 0"), {}, "a row whose action is score"),
        (lambda m: m.assign(game_id=m.game_id.mask(m.game_id.duplicated())), {}, "no game_id"),
        (lambda m: "PAR1 and no more", {}, "is damaged"),
        (lambda m: "", {}, "has no column game_id"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(analyze, moves, form, more, complaint):
    with pytest.raises(InputError, match=complaint):
        analyze(form(moves), **more)


def test_memory_does_not_grow_with_the_file(analyze, moves, tmp_path, monkeypatch):
    monkeypatch.setattr(log_games, "_HEAP_ROWS", 6000)
    monkeypatch.setattr(log_file, "_PIECE_ROWS", 3000)
    monkeypatch.setattr(review, "MOST_DECISIONS", 10)
    once, peaks = analyze(moves).players, []
    for copies in (4, 16):
        log = pd.concat(moves.assign(game_id=moves.game_id + 4 * copy) for copy in range(copies))
        log.to_csv(tmp_path / "long.csv", index=False)
        tracemalloc.start()
        result = dominosim.analyze(tmp_path / "long.csv", rules="muggins", progress=False)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert [*result.players.decisions] == [*copies * once.decisions]
        assert [*result.players.loss] == pytest.approx([*once.loss])
    assert peaks[1] < 1.5 * peaks[0]


def test_a_heap_holds_nothing_of_the_games_in_other_heaps(moves, tmp_path, monkeypatch):
    monkeypatch.setattr(log_games, "_HEAP_ROWS", 2000)
    deal, usual = moves.head(14), []
    for games in (100, 400):
        log = deal.merge(pd.Series([f"{game:0200}" for game in range(games)], name="id"), "cross")
        log.assign(game_id=log.id).drop(columns="id").to_csv(tmp_path / "log.csv", index=False)
        (scratch := tmp_path / str(games)).mkdir()
        log_games.SortedLog(tmp_path / "log.csv", scratch)
        sizes = [heap.stat().st_size for heap in scratch.iterdir()]
        usual.append(sum(sizes) / len(sizes))
    assert usual[1] < 1.5 * usual[0]


@pytest.mark.parametrize("quoted", [1, 2])
def test_a_stray_quotation_mark_does_not_swallow_games(analyze, moves, quoted):
    lines, ends = moves.to_csv(index=False).split("\n"), moves.groupby("game_id").tail(1).index
    for at in ends[:quoted]:
        lines[at + 1] = '{},"{}'.format(*lines[at + 1].rsplit(",", 1))
    with pytest.raises(InputError, match=f"at row {ends[0] + 2}: .* never closed"):
        analyze("\n".join(lines))


def test_the_table_size_is_that_of_most_games_and_the_others_are_told_apart(analyze, tmp_path):
    sizes = [2, 2, 2, 3, 3, 4, 4]
    rounds = {
        size: log_of(tmp_path / str(size), "muggins", ["greedy"] * size, 1).query("round_id == 0")
        for size in {*sizes}
    }
    result = analyze(pd.concat(rounds[size].assign(game_id=at) for at, size in enumerate(sizes)))
    assert (result.rules["players"], result.games) == (2, 3)
    assert [*result.skipped.reason] == [
        f"It has {size} players, not 2. --players {size} takes such games." for size in sizes[3:]
    ]


def test_a_name_holds_until_another_takes_the_seat(analyze, moves):
    names = moves.name.mask((moves.seat == 0) & (moves.round_id > 0), "a bot")
    result = analyze(moves.assign(name=names.where(moves.action == "deal")))
    assert_same(result, analyze(moves.assign(name=names)))
    assert {*result.players.name} == {"Zoë", "a bot", "007"}


def test_notes_say_who_counts_as_one_player_and_how_seats_are_counted(analyze, moves):
    assert "differ only in case" not in str(analyze(moves))
    retyped = analyze(
        moves.assign(name=moves.name.mask(moves.game_id == 1, moves.name.str.upper()))
    )
    assert retyped.notes[-1].endswith("count as different players: 'ZOË' and 'Zoë'.")
    assert "No row has a `name`" in analyze(moves.rename(columns={"name": "user"})).notes[-1]
    assert "count from 0 here" in analyze(moves.assign(seat=moves.seat + 1)).notes[-1]


def test_the_worst_decisions_are_the_worst_however_many_players_there_are(
    analyze, moves, monkeypatch
):
    for module in (review, inspect.getmodule(findings)):
        monkeypatch.setattr(module, "MOST_MISTAKES", 7)
    monkeypatch.setattr(review, "_GAMES_AT_ONCE", 1)
    result = analyze(moves.assign(name=moves.game_id % 3 * 2 + moves.seat))
    ranked = result.decisions.sort_values("loss", ascending=False)
    assert [*result.mistakes.row] == [*ranked.groupby("name").head(3).row[:7]]
    assert "The table `mistakes` stops at the worst 7." in result.notes


def test_a_person_may_be_called_nan(analyze, moves):
    assert {*analyze(moves.replace({"007": "Nan"})).players.name} == {"Zoë", "Nan"}


def test_a_tile_that_a_spreadsheet_made_a_date_is_named(analyze, moves):
    log = with_tiles(moves, "{}-{}")
    log.loc[nth(moves, "play"), "tile"] = "4-Jun"
    (reason,) = analyze(log).skipped.reason
    assert reason.startswith("Its tile is '4-Jun', which cannot be read. Write one as 6|4")


def test_a_row_with_no_action_is_no_total_if_it_is_in_a_game(analyze, moves):
    log = moves.assign(action=moves.action.mask(moves.index == nth(moves, "play")))
    assert [*analyze(log).skipped.reason] == ["Its action is '', which cannot be read."]


def test_when_most_games_are_impossible_the_rules_are_blamed_first(analyze, moves):
    log = moves.query("game_id > 0 or round_id == 0 and step < 15").drop(columns="points")
    result = analyze(log, "block")
    assert (result.games, result.skipped_games) == (1, 3)
    assert result.answer.startswith("The rules are probably wrong: 3 of the 4 games")
    assert str(result).split("\n\n")[1].startswith("The rules are probably wrong")
    with pytest.raises(InputError, match=r"^The rules are probably wrong: 4 of the 4 games"):
        analyze(moves, "block")
    typos = analyze(
        moves.assign(a=moves.a.astype(str).mask((moves.game_id > 0) & (moves.step == 3), "l"))
    )
    assert (typos.skipped_games, "probably wrong" in str(typos)) == (3, False)


def test_only_the_busiest_of_many_players_are_printed(analyze, moves):
    result = analyze(moves.assign(name=moves.index % 50))
    lines = str(result).split("\n\n")[1].split("\n")[1:]
    printed = result.players.name.isin([line.split()[0] for line in lines])
    assert (len(result.players), len(lines)) == (50, 30)
    assert result.players.decisions[printed].min() >= result.players.decisions[~printed].max()
    assert any(note.startswith("Of the 50 players, the 30 with") for note in result.notes)


@pytest.mark.parametrize("face_down", [False, True], ids=["no rows", "no tiles"])
def test_a_log_may_leave_hands_unknown(analyze, moves, tmp_path, face_down):
    run(tmp_path / "run", rules="muggins", games=4, log="moves")
    rounds = dominosim.load(tmp_path / "run").rounds
    before = rounds.groupby(["game_id", "seat"]).points.cumsum() - rounds.points
    scores = rounds[["game_id", "round_id", "seat"]].assign(action="score", points=before)
    hidden = (moves.seat == 0) & moves.action.isin(["deal", "draw"])
    log = moves.assign(a=moves.a.astype(str).mask(hidden, "?"), b=moves.b.mask(hidden))
    log = log if face_down else log[~hidden | (log.action == "draw")]
    result, whole = analyze(pd.concat([log, scores])), analyze(moves)
    assert (result.games, result.skipped_games) == (4, 0)
    assert "Left before the end" not in str(result)
    own = whole.players.query("name == '007'").reset_index(drop=True)
    pd.testing.assert_frame_equal(result.players, own.assign(rank=1))
