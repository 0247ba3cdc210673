"""A change that is said to have no effect has none, and stored rules open as they were played."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from logged_games import any_rules, play_batch, rules_for, seeded

from dominosim import InputError
from dominosim._engine.rulebook import corrected_since, resolve_rules, restore_rules

IDLE = [
    ("block", 2, {"reserve": 2}, "nobody draws with draws=0"),
    ("partnership", 4, {"draws": "all"}, "every tile is dealt"),
    ("draw", 2, {"draws": 12}, "no more than 12 can be drawn"),
    ("block", 2, {"lead": "rotate"}, "one round"),
    ("muggins", 2, {"after_block": "lightest"}, "only with lead=winner"),
    ("cuban", 4, {"after_block": "winner"}, "the lightest hand is always"),
    ("draw", 3, {"block_winner": "hand"}, "each side has one hand"),
    ("draw", 2, {"block_winner": "blocker"}, "two players"),
    ("muggins", 2, {"tie_winner": "leader"}, "equal pips pay nothing"),
    ("five-up", 3, {"tie_winner": "leader"}, "award=none"),
    ("muggins", 2, {"award": "net"}, "the same between two sides"),
    ("muggins", 2, {"entry": 5}, "no play scores less than 5"),
    ("jamaican", 4, {"exact": True}, "a point at a time"),
    ("mexican-train-standard", 4, {"starter": "rotate"}, "nobody holds the engine"),
]


def rounds_of(preset, players, options):
    return play_batch(rules_for(preset, players, options), ["random"], 300, log="rounds")["rounds"]


def plays_alike(one, other):
    return all(np.array_equal(one[name], other[name]) for name in one)


@pytest.mark.parametrize(("preset", "players", "options", "why"), IDLE)
def test_an_idle_change_is_named_with_its_reason(preset, players, options, why):
    [note] = resolve_rules(preset, players, options).idle_changes
    assert note.startswith(f"{next(iter(options))}=")
    assert why in note
    assert plays_alike(rounds_of(preset, players, options), rounds_of(preset, players, {}))


@pytest.mark.parametrize(
    ("preset", "players", "options"),
    [
        ("block", 2, {"reserve": 2, "draws": 1}),
        ("dominican", 4, {"after_block": "lightest"}),
        ("jamaican", 4, {"after_tie": "same"}),
        ("muggins", 3, {"award": "net", "tie_winner": "leader", "block_winner": "blocker"}),
    ],
)
def test_a_change_that_matters_has_no_note(preset, players, options):
    assert resolve_rules(preset, players, options).idle_changes == []
    assert not plays_alike(rounds_of(preset, players, options), rounds_of(preset, players, {}))


@seeded(25)
@given(rules=any_rules("line", sets=(3, 4)), data=st.data())
def test_undoing_an_idle_change_leaves_every_round_as_it_was(rules, data):
    notes = resolve_rules(*rules[:3]).idle_changes
    if notes:
        key = data.draw(st.sampled_from(notes)).split("=")[0]
        undone = {name: value for name, value in rules.options.items() if name != key}
        assert plays_alike(rounds_of(*rules[:3]), rounds_of(*rules[:2], undone))


def as_stored_before(preset, **options):
    """As a release stored them that had no `after_tie` and no `tie_winner`."""
    stored = resolve_rules(preset).to_dict()
    del stored["options"]["after_tie"], stored["options"]["tie_winner"]
    stored["options"] |= options
    return stored


def test_stored_rules_keep_their_old_behaviour():
    assert restore_rules(as_stored_before("jamaican")).options["after_tie"] == "same"
    assert corrected_since(as_stored_before("jamaican")) == {"after_tie": "same"}
    old = {"after_block": "lightest"}
    assert corrected_since(as_stored_before("dominican", **old)) == old
    assert corrected_since(as_stored_before("dominican", after_block="lot")) == {}
    assert corrected_since(resolve_rules("dominican", options=old).to_dict()) == {}


def test_an_entry_that_would_be_ignored_is_refused_unless_it_was_stored():
    with pytest.raises(InputError, match="would be ignored"):
        resolve_rules("partnership", options={"entry": 13})
    assert restore_rules(as_stored_before("partnership", entry=13)).options["entry"] == 13


@pytest.mark.parametrize("setting", ["target = 1.000", "hand = [7.000, 5, 5]", "multiple = 5.000"])
def test_a_number_with_a_dot_before_three_digits_is_ambiguous_in_a_file(setting, tmp_path):
    (tmp_path / "house.toml").write_text(f'preset = "muggins"\n[options]\n{setting}\n')
    with pytest.raises(InputError, match=r"at line 3.*\.000' is ambiguous"):
        resolve_rules(tmp_path / "house.toml")
