"""Games and views as JSON. What is read is played again under the rules, so none of it is trusted.

A game is the deal of its first round, its luck and its plays. A view is one round's events.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dominosim._base.errors import IllegalMoveError, InputError
from dominosim._base.inputs import parse_count
from dominosim._base.pieces import Event, Move, Tile, as_event
from dominosim._engine.records import DRAW, END_CHAIN, ENGINE, NO_TILE, NOBODY, PLAY, PLAYING
from dominosim._engine.rulebook import restore_rules
from dominosim._engine.rules import MAX_ROUNDS, MAX_TILES, Rules
from dominosim._game.codes import move_from, tiles_from, tiles_record
from dominosim._game.deal import chosen_deal, read_hands
from dominosim._game.follow import Follower
from dominosim._game.history import (
    MAX_SCORE,
    by_seat,
    check_hands,
    check_start_scores,
    follow_events,
    is_forced,
    read_hand,
    some_deal_fits,
)
from dominosim._game.steps import GameState
from dominosim._game.table import SeatTable

_FORMAT = 1
_MOST_ITEMS = MAX_ROUNDS * MAX_TILES  # the plays of the longest game
_NOTHING = type(None)


class _Entries:
    """Reads the entries of a dictionary, and names any that is missing or of the wrong type."""

    def __init__(self, data: object, kind: str) -> None:
        if not isinstance(data, Mapping):
            raise InputError(f"Give the dictionary that to_dict made, not {type(data).__name__}.")
        self._data, self._kind = data, kind
        if not 1 <= (number := self.one("format", int)) <= _FORMAT:
            raise InputError(
                f"This {kind} is in format {number}, and this version of dominosim reads format"
                f" {_FORMAT}. If it is not damaged, upgrade to open it."
            )
        if (found := self.one("kind", str)) != kind:
            raise InputError(f"This dictionary holds a {found!r}, not a {kind!r}.")

    def damaged(self, key: str, fault: str = "is missing or malformed") -> InputError:
        return InputError(f"The saved {self._kind} is damaged: its '{key}' {fault}.")

    def one(self, key: str, *kinds: type) -> Any:
        if key not in self._data or type(self._data[key]) not in kinds:
            raise self.damaged(key)
        return self._data[key]

    def many(self, key: str, kind: type) -> list[Any]:
        if len(self.one(key, list)) > _MOST_ITEMS:
            raise self.damaged(key, f"has over {_MOST_ITEMS:,} items, which no game has")
        if any(type(item) is not kind for item in self._data[key]):
            raise self.damaged(key)
        return list(self._data[key])

    def words(self, key: str, *lengths: int) -> list[int]:
        texts = self.many(key, str)
        if len(texts) not in lengths or not all(re.fullmatch("[0-9a-f]{16}", t) for t in texts):
            raise self.damaged(key)
        return [int.from_bytes(bytes.fromhex(text), signed=True) for text in texts]

    def rules(self) -> Rules:
        stored = {"preset": self.one("rules", str), "players": self.one("players", int)}
        return restore_rules(stored | {"options": self.one("options", dict)})


def _heading(kind: str, rules: Rules) -> dict[str, Any]:
    about = {"rules": rules.preset, "players": rules.players, "options": dict(rules.options)}
    return {"format": _FORMAT, "kind": kind, **about}


def _texts(items: Sequence[object]) -> list[str]:
    return [*map(str, items)]


def _hexadecimal(*words: int) -> list[str]:
    """Many readers of JSON round a number of 64 bits."""
    return [f"{word % 2**64:016x}" for word in words]


def view_to_dict(view: SeatTable, mover_has_move: bool) -> dict[str, Any]:
    start = view._record.start
    return _heading("view", view._rules) | {
        "seat": view.seat,
        "hand": _texts(view.hand),
        "round": view.round,
        "start_scores": list(view.start_scores),
        "start_outs": start.outs[: view.players],
        "forced_tile": str(move_from(start.forced_lead).tile) if view.forced_lead else None,
        "history": _texts(view.history),
        "turn": view.turn,
        "mover_has_move": mover_has_move,
        "scores": list(view.scores),
    }


def read_view(data: object) -> tuple[SeatTable, bool]:
    """The view, and whether its mover is known to have a move."""
    fields = _Entries(data, "view")
    rules = fields.rules()
    seat = parse_count(fields.one("seat", int), "seat", 0, rules.players - 1)
    round = parse_count(fields.one("round", int), "round", 0, int(rules.options["rounds"]) - 1)
    hand, turn = read_hand(rules, fields.many("hand", str)), fields.one("turn", int, _NOTHING)
    before = by_seat(rules, "start_scores", fields.many("start_scores", int), MAX_SCORE)
    check_start_scores(rules, before)
    outs = by_seat(rules, "start_outs", fields.many("start_outs", int), round)
    events = [*map(as_event, fields.many("history", str))]
    text = fields.one("forced_tile", str, _NOTHING)
    forced = None if text is None else read_hand(rules, [text])[0]
    is_forced(rules, False, forced is not None, may_be_first=round == 0, led=True)

    follower = Follower(rules, round, before, outs)
    if events or rules.has_engine:
        if forced and forced != events[0].tile:
            raise fields.damaged("forced_tile", "is not the lead")
        events = follow_events(follower, seat, hand, events, forced is not None)
    elif turn not in range(rules.players) or (forced and (forced in hand) != (turn == seat)):
        raise fields.damaged("turn", "is not that of a seat that can lead")
    else:
        follower.seat_leader(turn, forced)
    check_hands(follower, seat, hand, events)
    _reach_turn(follower, seat, hand, events, turn)

    table, scores = follower.table, by_seat(rules, "scores", fields.many("scores", int), MAX_SCORE)
    # An award depends on hands that the view does not have.
    awards = [now - played for now, played in zip(scores, table.score, strict=False)]
    if min(awards) < 0 or (any(awards) and table.ending == PLAYING):
        raise fields.damaged("scores", f"should be {table.score[: rules.players]}, by its history")
    table.score[: rules.players] = scores
    return follower.view(seat, tiles_record(hand)), fields.one("mover_has_move", bool)


def _reach_turn(
    follower: Follower, seat: int, hand: list[Tile], events: list[Event], turn: int | None
) -> None:
    """No event marks the end of an opening chain, but the turn shows it."""
    if follower.in_chain and turn != follower.table.turn:
        follower.go_without_move(END_CHAIN)
        if not some_deal_fits(follower.state.shown, seat, hand, events, len(events)):
            raise IllegalMoveError("The last opening chain cannot be over: a tile still fits it.")
    due = follower.table.turn if follower.table.ending == PLAYING else None
    if turn != due:
        raise IllegalMoveError(f"After this history 'turn' is {due}, not {turn}.")


def _dealt_hands(state: GameState) -> list[list[Tile]]:
    """The hands that a round began with: its events, undone."""
    view, hidden = state.shown, state.dealer.hidden
    rules, left = view.table.rules, view.table.boneyard
    hands = [set(tiles_from(hand, rules.highest)) for hand in hidden.hands[: rules.players]]
    for event in reversed(view.history[: view.events]):
        if event.action == DRAW:
            hands[event.seat].remove(move_from(hidden.pile[left]).tile)
            left += 1
        elif event.action in (PLAY, ENGINE) and event.seat != NOBODY:
            hands[event.seat].add(move_from(event.move).tile)
    return [*map(sorted, hands)]


def game_to_dict(
    rules: Rules, rounds: list[GameState], now: GameState, asked: int | None
) -> dict[str, Any]:
    """`rounds` has the latest state of each, and `asked` is the mover's stream after a question."""
    start, dealer, seats = rounds[0].shown.start, now.dealer, rules.players
    pile = rounds[0].dealer.hidden.pile[: start.boneyard]
    events = (event for each in rounds for event in each.shown.history[: each.shown.events])
    return _heading("game", rules) | {
        "round": start.round,
        "start_scores": start.score[:seats],
        "start_outs": start.outs[:seats],
        "leader": start.first,
        "forced_lead": start.forced_lead != NO_TILE,
        "dealt": [*map(_texts, _dealt_hands(rounds[0]))],
        "boneyard": [str(move_from(code).tile) for code in reversed(pile)],
        "luck": _hexadecimal(dealer.deal_key, dealer.agent_key, dealer.deal_id),
        "plays": [str(move_from(event.move)) for event in events if event.action == PLAY],
        "hands": [_texts(tiles_from(h, start.rules.highest)) for h in dealer.hidden.hands[:seats]],
        "scores": now.shown.table.score[:seats],
        "streams": _hexadecimal(*(stream.state for stream in dealer.streams[:seats])),
        "asked": [] if asked is None else _hexadecimal(asked),
    }


@dataclass(frozen=True)
class SavedPlay:
    """What followed a saved game's first deal, and where it should lead."""

    plays: list[Move]
    hands: list[list[Tile]]
    scores: list[int]
    streams: list[int]
    asked: int | None

    def check_outcome(self, hands: Sequence[Sequence[Tile]], scores: Sequence[int]) -> None:
        for key, saved, reached in (
            ("hands", [*map(sorted, self.hands)], [*map(sorted, hands)]),
            ("scores", self.scores, list(scores)),
        ):
            if saved != reached:
                raise InputError(
                    f"The saved game is damaged: its deal and plays lead to the {key} {reached},"
                    " which are not the ones that it has."
                )


def read_game(data: object) -> tuple[Rules, GameState, SavedPlay]:
    """The state before the first turn, and the rest."""
    fields = _Entries(data, "game")
    rules, boneyard = fields.rules(), fields.many("boneyard", str)
    state = chosen_deal(
        rules,
        read_hands(fields.many("dealt", list)),
        boneyard,
        fields.one("leader", int),
        fields.one("round", int),
        fields.many("start_scores", int),
        fields.many("start_outs", int),
        fields.one("forced_lead", bool),
        seed=0,
    )
    if len(boneyard) != state.shown.table.boneyard:
        raise fields.damaged("boneyard", "lacks some tiles")
    state.dealer.deal_key, state.dealer.agent_key, state.dealer.deal_id = fields.words("luck", 3)
    saved = SavedPlay(
        [*map(Move.parse, fields.many("plays", str))],
        read_hands(fields.many("hands", list)),
        fields.many("scores", int),
        fields.words("streams", rules.players),
        next(iter(fields.words("asked", 0, 1)), None),
    )
    return rules, state, saved
