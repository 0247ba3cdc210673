"""The tables that are derived from a stored run, against a `Game` and the slow replay."""

import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import any_rules, seeded
from running import parts, run

import dominosim
from dominosim import AgentError, Game, InputError, Move, StorageError
from dominosim._store.derived import examples as example_tables
from dominosim.rl import decode, encode

DATA = Path(__file__).parents[1] / "data"
IDS = ["game_id", "deal_id", "round_id", "step", "seat"]


def joined(batches):
    batches = [*batches]
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}


def longest_chain(tiles, number):
    rests = ((tiles - {tile}, sum(tile) - number) for tile in tiles if number in tile)
    return max((1 + longest_chain(*rest) for rest in rests), default=0)


def about_hand(hand):
    suits = [sum(number in tile for tile in hand) for number in range(16)]
    return {
        "hand": " ".join(map(str, sorted(hand, reverse=True))),
        "tiles": len(hand),
        "doubles": sum(tile.is_double for tile in hand),
        "pips": sum(tile.pips for tile in hand),
        "suits": np.count_nonzero(suits),
        "longest_suit": max(suits),
    }


def leads(table, scores, seat):
    """Over each of the other sides."""
    sides, sign = (
        2 if table.options.get("teams") else table.players,
        (table.family == "line") * 2 - 1,
    )
    return [sign * (scores[seat] - scores[k]) for k in range(sides) if k != seat % sides]


def about_scores(table, seat):
    scores = {f"score_{each}": score for each, score in enumerate(table.scores)}
    return scores | {"score": table.scores[seat], "ahead": min(leads(table, table.scores, seat))}


def outcomes(round_end, game_end, seat):
    gained = leads(round_end, round_end.round_points, seat)
    return {
        "round_margin": pytest.approx(np.mean(gained)),
        "round_win": (min(gained) >= 0) / (1 + gained.count(0)),
        "margin": pytest.approx(np.mean(leads(game_end, game_end.scores, seat))),
        "win": game_end.wins[seat],
    }


def places(name, ends, row):
    count = sum(key.removeprefix(name).isdigit() for key in row)
    return {f"{name}{place}": end for place, end in enumerate([*ends, *[-1] * count][:count])}


def chain(name, hand, number, row):
    """Trying every order is too slow in a large hand."""
    return {name: longest_chain({*hand}, number) if len(hand) < 9 else row[name]}


def situation(view, seats, row):
    turns = [event.seat for event in view.history if event.action != "engine"]
    first_turn = view.seat not in turns or {*turns[turns.index(view.seat) :]} == {view.seat}
    found = {
        **seats[["game_id", "deal_id", "seat", "player", "agent"]].iloc[view.seat],
        "round_id": view.round,
        "step": view.players * view.options["hand"] + len(view.history),
        "legal_moves": len(view.moves),
        "count": view.count,
        "boneyard": view.boneyard,
        **{f"tiles_{seat}": tiles for seat, tiles in enumerate(view.tile_counts)},
        **places("end_", view.ends, row),
        **about_scores(view, view.seat),
        **about_hand(view.hand),
        "opening": not view.history,
    }
    if view.family == "line":
        return found
    return found | {
        "opening": first_turn and view.options["opening"] != "single",
        "marked": view.seat in view.markers,
        **{f"marked_{seat}": seat in view.markers for seat in range(view.players)},
        "open_double": -1 if view.open_double is None else view.open_double,
        **chain("longest_chain", view.hand, view.ends[view.seat], row),
    }


def option(game, move, row):
    view, after = game.view(), game.copy()
    after.play(move)
    if len(after.finished_rounds) > len(game.finished_rounds):
        after = after.finished_rounds[-1]
    rest = {*view.hand} - {move.tile}
    found = {
        "tile": str(move.tile),
        **{name: getattr(move, name) for name in ("a", "b", "place")},
        "double": move.tile.is_double,
        "points": view.points(move),
        "follow_ups": sum(move.b in tile for tile in rest),
    }
    if view.family == "line":
        return found | {
            "most_points": max(map(view.points, view.moves)),
            "count_after": after.count,
            "replies": sum(bool({*tile} & {*after.ends}) for tile in view.unseen),
            **places("end_after_", after.ends, row),
        }
    kinds = {view.seat: "own", view.players: "shared"}
    trains = [kinds.get(each.place, "other") for each in view.moves]
    return found | {
        "train": kinds.get(move.place, "other"),
        **{f"{kind}_moves": trains.count(kind) for kind in ("own", "shared", "other")},
        **chain("chain_after", rest, after.ends[view.seat], row),
    }


def dealt(start, end, last, seats, seat, row):
    laid = [event.tile for event in start.history if event.seat == seat]
    found = {
        **seats[["game_id", "deal_id", "seat", "player", "agent"]].iloc[seat],
        "round_id": start.round,
        "turn_order": (seat - start.turn) % start.players,
        **about_hand([*start.hands[seat], *laid]),
        **about_scores(start, seat),
        "ending": end.ending,
        "tiles_left": len(end.hands[seat]),
        "pips_left": sum(tile.pips for tile in end.hands[seat]),
        "round_points": end.round_points[seat],
        "final_score": last.scores[seat],
        **outcomes(end, last, seat),
    }
    if start.family == "line":
        return found
    engine = start.first_tile.high
    return found | {"engine": engine} | chain("longest_chain", start.hands[seat], engine, row)


def assert_as_replayed(folder, games=None, **how):
    stored = dominosim.load(folder)
    rules, examples = stored.info["rules"], joined(stored.examples(**how))
    assert len(examples["action"]) == (stored.moves["action"] == "play").sum()
    hands, plays, choices = (
        iter(table(games=games).to_pandas().to_dict("records"))
        for table in (stored.hands, stored.positions, stored.choices)
    )
    index = 0
    for game_id, seats in [*stored.games.groupby("game_id")][:games]:
        positions = [*dominosim.replay(folder, game_id)]
        last, ends = positions[-1], {each.round: each for each in positions}
        for number, start in sorted({each.round: each for each in positions[::-1]}.items()):
            for seat in range(last.players):
                row = next(hands)
                assert row == dealt(start, ends[number], last, seats, seat, row)
        table = {"players": last.players, "options": dict(last.options)}
        game = Game(rules["preset"], **table, seed=stored.info["seed"], deal=seats.deal_id.iloc[0])
        for before, after in pairwise(positions):
            if before.ending or (play := after.history[-1]).action != "play":
                continue
            view, row, made = before.view(), next(plays), Move(play.a, play.b, play.place)
            state = situation(view, seats, row)
            assert row == state | {
                **{name: getattr(play, name) for name in ("a", "b", "place", "points")},
                "win": last.wins[view.seat],
                "winner": last.wins.index(1) if 1 in last.wins else -1,
            }
            for move in game.moves if len(game.moves) > 1 else ():
                row, ended = next(choices), outcomes(ends[view.round], last, view.seat)
                assert row == state | option(game, move, row) | ended | {"chosen": move == made}
            game.play(made)
            for key, expected in (encode(view, **how) | {key: state[key] for key in IDS}).items():
                assert np.array_equal(examples[key][index], expected)
            assert decode(view, examples["action"][index]) == made
            assert examples["win"][index] == np.float32(last.wins[view.seat])
            index += 1
    assert index
    assert [*hands, *plays, *choices] == []


@pytest.mark.parametrize("family", ["line", "train"])
@seeded(15)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_they_are_the_state_and_the_movers_view_before_each_play(family, data, seed):
    rules = data.draw(any_rules(family, sets=(2, 4, 6, 7), most_rounds=3))
    with tempfile.TemporaryDirectory() as folder:
        table = {
            "rules": rules.preset,
            "agents": ["random"] * rules.players,
            "options": rules.options,
        }
        run(folder, **table, games=2, seed=seed, log="moves", threads=1)
        assert_as_replayed(folder, action_points=bool(seed % 2))


def test_the_full_train_game_has_them(tmp_path):
    table = {"rules": "mexican-train-standard", "options": {"rounds": 2}}
    run(tmp_path, **table, agents=["greedy", "random", "random"], games=3, log="moves")
    assert_as_replayed(tmp_path)


@pytest.mark.parametrize(
    "folder",
    [each.parent for each in sorted(DATA.rglob("run.json")) if (each.parent / "moves").exists()],
    ids=lambda folder: folder.name[:24],
)
def test_a_run_of_an_earlier_release_has_them(folder):
    assert_as_replayed(folder, games=3)


@pytest.mark.parametrize(
    ("rules", "options"), [("muggins", {"head_start": 10}), ("mexican-train", {"rounds": 2})]
)
def test_hands_need_no_moves_and_without_rounds_are_the_first(tmp_path, rules, options):
    for log in ("games", "rounds", "moves"):
        run(tmp_path / log, rules=rules, options=options, games=40, log=log)
    first, every, logged = (
        dominosim.load(tmp_path / log).hands().to_pandas() for log in ("games", "rounds", "moves")
    )
    pd.testing.assert_frame_equal(every, logged)
    of_the_round = {
        "ending",
        "tiles_left",
        "pips_left",
        "round_points",
        "round_margin",
        "round_win",
    }
    expected = every[every.round_id == 0].drop(columns=[*of_the_round]).reset_index(drop=True)
    pd.testing.assert_frame_equal(first, expected)


@pytest.mark.parametrize("rules", ["muggins", "mexican-train"])
def test_a_judge_gives_the_values_that_it_gives_a_game(tmp_path, rules):
    run(tmp_path, rules=rules, agents=["heuristic"] * 2, games=12, log="moves")
    stored = dominosim.load(tmp_path)
    rows, game = stored.choices(judge="heuristic").to_pandas(), Game(rules, players=2, deal=11)
    expected = []
    for play in stored.positions(games=[11]).to_pandas().itertuples():
        if values := game.values("heuristic"):
            expected += [(values[move], max(values.values()) - values[move]) for move in game.moves]
        game.play(Move(play.a, play.b, play.place))
    np.testing.assert_allclose(rows.loc[rows.game_id == 11, ["value", "loss"]], expected)
    assert (rows.groupby(IDS).preferred.sum() == 1).all()
    assert (rows.loss[rows.chosen | rows.preferred] == 0).all()


def test_a_judge_without_values_still_has_a_preference_and_one_that_fails_is_named(tmp_path):
    run(tmp_path, games=20, log="moves")
    stored = dominosim.load(tmp_path)
    rows = stored.choices(judge=lambda view, rng: view.moves[-1]).to_pandas()
    assert rows.value.isna().all()
    assert rows.index[rows.preferred].equals(rows.groupby(IDS).tail(1).index)
    whole, part = (
        stored.choices(judge="random", games=g).to_pandas() for g in (None, range(7, 20))
    )
    assert whole.preferred[whole.game_id >= 7].tolist() == part.preferred.tolist()
    with pytest.raises(AgentError, match="ZeroDivisionError"):
        stored.choices(judge=lambda view, rng: 1 / 0).to_pandas()


def test_examples_come_in_small_batches_and_for_one_agent(tmp_path, monkeypatch):
    run(tmp_path, rules="muggins", games=20, log="moves")
    stored = dominosim.load(tmp_path)
    everyone, movers = joined(stored.examples()), pd.concat(stored.positions())["agent"].to_numpy()
    monkeypatch.setattr(example_tables, "_BATCH_BYTES", 100_000)
    batches = [*stored.examples("greedy")]
    assert len(batches) > 5
    assert (
        max(batch["observation"].nbytes + batch["action_mask"].nbytes for batch in batches)
        < 100_000
    )
    np.testing.assert_equal(
        joined(batches), {k: v[movers == "greedy"] for k, v in everyone.items()}
    )
    with pytest.raises(InputError, match="Choose from: greedy, random"):
        stored.examples("expert")


def test_a_run_without_moves_says_so_at_once(tmp_path):
    run(tmp_path, games=2)
    for table in ("positions", "choices", "examples"):
        with pytest.raises(InputError, match="--log moves"):
            getattr(dominosim.load(tmp_path), table)()


@pytest.mark.parametrize("rules", ["muggins", "mexican-train"])
def test_moves_that_break_the_rules_are_refused(tmp_path, rules):
    run(tmp_path, rules=rules, agents=["random"] * 2, games=1, log="moves", options={"rounds": 2})
    [part] = parts(tmp_path, "moves")
    sound, footer = pq.read_table(part), pq.read_metadata(part).metadata
    tables = [sound.slice(0, length) for length in range(1, len(sound), 11)]
    for name in ("seat", "a", "b"):
        for row in range(0, len(sound), 5):
            if (values := sound[name].to_numpy().copy())[row] >= 0:
                values[row] = [100, -7][row % 2]
                index = sound.schema.get_field_index(name)
                tables.append(sound.set_column(index, sound.field(name), pa.array(values)))
    for table in tables:
        pq.write_table(table.replace_schema_metadata({"dominosim": footer[b"dominosim"]}), part)
        with pytest.raises(StorageError, match=r"break its rules, in round \d of game 0"):
            [*dominosim.load(tmp_path).positions()]
