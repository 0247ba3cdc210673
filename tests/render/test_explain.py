"""The table accounts for every point, in words."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import EVERY_TABLE, any_rules, name_of, new_game, seeded

from dominosim import Game
from dominosim._game.replays.reckoning import account
from dominosim._render.explain import closing_words, remarks, tallies, wording_for
from dominosim._render.text import reckoning, state_words, turns_seen

NAMES = ("You", "Ada", "Ben", "Cleo")


def named(position):
    return replace(account(position), names=NAMES[: position.players], by_name=True)


def after(preset, hands, plays, boneyard=None, scores=None, **options):
    """The first round's last position, or else the game's present one."""
    options["hand"] = len(hands[0].split())
    game = Game.from_deal(preset, hands, boneyard, options=options, scores=scores)
    for move in plays.split():
        game.play(move)
    return named((*game.finished_rounds, game)[0])


def sums(table):
    return [" + ".join(tally.items) for tally in tallies(table)]


def closing(table):
    return " ".join(closing_words(table))


def last_remark(table):
    return remarks(table, range(len(table.history) - 1, len(table.history)))


def task(table):
    return " ".join(wording_for(table.rules).turn_words(table))


def assert_every_point_is_itemised(rules, seed):
    game, rng = new_game(rules, seed=seed), random.Random(seed)
    while not game.over and game.round < 3:
        game.play(rng.choice(game.moves))
    for last in map(account, game.finished_rounds):
        for tally in tallies(last):
            assert sum(int(item.split()[0]) for item in tally.items) == tally.points
        for event, effect in zip(last.history, last.effects, strict=True):
            lost = effect.below_entry or effect.past_target
            assert event.points == (0 if lost else effect.for_count + effect.pass_bonus)
        text = reckoning(last)
        assert text.isascii()
        assert ("won it" in text) == (last.ending == "blocked" and rules.family == "line")
    words = " ".join(wording_for(last.rules).rule_words(last.rules))
    assert f"double-{rules.options['set']} set" in words


@pytest.mark.parametrize("rules", EVERY_TABLE, ids=name_of)
def test_the_items_add_up_in_every_preset(rules):
    assert_every_point_is_itemised(rules, seed=1)


@seeded(80)
@given(any_rules("line", sets=(3, 4, 6)) | any_rules("train", sets=(4, 6)), st.integers(0, 99))
def test_the_items_add_up_under_generated_rules(rules, seed):
    assert_every_point_is_itemised(rules, seed)


def test_muggins_sets_plays_apart_from_the_award():
    last = after("muggins", ["5-5 5-0", "5-1 6-6"], "5-5 5-1 5-0")
    assert sums(last) == ["10 in play + 10 for going out", ""]
    assert closing(last) == "The award is the loser's 12 pips, rounded to 10."


def test_dominican_bonuses_are_itemised_once_for_the_pair():
    hands = ["6-6 6-1 6-2", "0-0 3-0 4-0", "5-5 5-4 4-4", "3-3 5-0 2-1"]
    last = after("dominican", hands, "6-6 6-1 2-1 6-2@0")
    assert sums(last) == ["45 pips + 25 capicua + 25 for making everyone pass", ""]
    assert reckoning(last).count("+95") == 1
    assert "(everyone else passed)" in " ".join(turns_seen(last, 0, 0))
    assert remarks(last, range(1)) == " (forced: the highest double dealt)"


BLOCKED = ["6-6 1-0", "2-0 2-1", "5-5 5-4", "3-0 1-1"]
TIED = ["6-6 3-0", "2-1 0-0", "5-5 5-4", "4-4 4-3"]


@pytest.mark.parametrize(
    ("preset", "hands", "options", "words"),
    [
        ("dominican", BLOCKED, {}, "10 pips for Ada and Cleo, against 20 for you and Ben. So Ada"),
        ("jamaican", BLOCKED, {}, "single hand.*1 pip for you, against 5 for Ada. So you and Ben"),
        ("jamaican", TIED, {}, "3 pips for you, against 3 for Ada. That is a tie, so nobody"),
        ("jamaican", TIED, {"tie_winner": "blocker"}, "you laid the last tile, so you and Ben won"),
        ("partnership", BLOCKED, {"block_winner": "blocker"}, "next player: 1 pip for you, ag"),
        ("partnership", BLOCKED, {"award": "net"}, "20 pips less the winners' 10, which leaves 10"),
        ("partnership", BLOCKED, {"exact": True, "target": 19}, "20 would pass 19, and so is lost"),
        ("partnership", BLOCKED, {"head_start": 7}, "Ada and Cleo had a head start of 7"),
    ],
)
def test_a_block_says_who_won_it_and_why(preset, hands, options, words):
    assert re.search(words, closing(after(preset, hands, "6-6", **options)))


def test_a_play_says_what_it_scored_or_lost():
    def lead(preset, score, **options):
        table = after(preset, ["9-6 0-0", "6-1 1-0"], "9-6", None, [score, 0], set=9, **options)
        return last_remark(table)

    assert lead("fives-and-threes", 0) == " (15 makes 8)"
    assert lead("fives-and-threes", 54) == " (15 makes 8, which would pass 61)"
    assert lead("muggins", 0) == ""
    assert "15, short of the 20 that a first score needs" in lead("muggins", 0, entry=20)


def test_a_forced_lead_says_why():
    assert "must lead 6-6: it is the highest double" in task(after("dominican", BLOCKED, ""))
    assert "6-5: it is the heaviest tile" in task(after("block", ["6-5", "2-1"], "", lead="double"))


def test_a_train_game_says_what_kind_of_turn_it_is():
    def play(plays):
        hands = ["6-6 6-4 4-4 3-1 2-0", "6-5 5-5 4-1 5-2 1-0", "0-0 5-3 4-2 3-3 2-1"]
        return after("mexican-train", hands, plays, "3-2 3-0", set=6)

    assert task(play("")).startswith("Start your opening chain")
    assert task(play("6-4")).startswith("Your opening chain goes on")
    assert task(play("6-4 4-4")).endswith(
        "The 4-4 on your train waits until all have had a first turn."
    )
    due = play("6-4 4-4 6-5 5-2")
    assert task(due) == "You must cover the 4-4 on your train."
    assert due.markers == (0, 2)
    assert [effect.marker for effect in due.effects].count(1) == 2


def test_a_marker_goes_on_once_and_comes_off():
    hands = ["6-6 6-4 3-1 2-0", "0-0 1-0 5-5 5-2"]
    table = after("mexican-train", hands, "6-4 6-5", "3-3 2-2 6-5 3-2", set=6)
    told = " ".join(turns_seen(replace(table, by_name=False, names=()), 0, 0))
    assert "Seat 1 draws 1 tile, passes (marker on)." in told
    assert "plays [6|5] on train 1 (marker off)." in told


def test_a_train_hand_says_what_its_doubles_and_the_blank_cost():
    hands = ["12-12 12-1", "6-6 5-2", "0-0 1-0"]
    last = after("mexican-train", hands, "12-1", doubles="twice", blank=50)
    assert sums(last) == ["", "19 pips + 12 as doubles count twice", "1 pip + 50 for the 0-0"]


def test_tiles_that_nobody_may_draw_are_no_boneyard():
    shown = {name: state_words(account(Game(name))) for name in ("block", "jamaican", "draw")}
    assert shown == {
        "block": ["14 tiles out of play"],
        "jamaican": [],
        "draw": ["Boneyard 14, 2 never drawn"],
    }
