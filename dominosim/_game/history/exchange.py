"""Games and views as JSON. What is read is played again under the rules, so none of it is trusted.

A game is the deal of its first round, its luck and its plays. A view is one round's events.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import add, sub
from typing import Any

from dominosim._base.errors import InputError
from dominosim._base.pieces import Move, Tile
from dominosim._engine.game import GameState
from dominosim._engine.records import DRAW, ENGINE, NO_TILE, NOBODY, PLAY, PLAYING, InfoState
from dominosim._engine.rulebook import restore_rules
from dominosim._engine.rules import MAX_ROUNDS, MAX_TILES, Rules
from dominosim._game.bindings.codes import move_from, tile_code, tiles_from
from dominosim._game.history.deal import chosen_deal, read_hands
from dominosim._game.history.request import by_seat, follow_history, read_hand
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


def read_view(data: object) -> tuple[Rules, InfoState, int, bool]:
    """The rules, the view, its seat, and whether its mover is known to have a move."""
    fields = _Entries(data, "view")
    rules, turn = fields.rules(), fields.one("turn", int, _NOTHING)
    if turn not in (None, *range(rules.players)):
        raise fields.damaged("turn", "is no seat")
    text = fields.one("forced_tile", str, _NOTHING)
    forced = NO_TILE if text is None else tile_code(read_hand(rules, [text])[0])
    view, seat = follow_history(
        rules,
        fields.one("seat", int),
        fields.many("hand", str),
        fields.many("history", str),
        round=fields.one("round", int),
        start_scores=fields.many("start_scores", int),
        forced_lead=text is not None,
        turn=NOBODY if turn is None else turn,
        first_tile=forced,
    )
    table, seats = view.table, rules.players
    if forced != view.start.forced_lead:
        raise fields.damaged("forced_tile", "is not the lead")
    held = text is not None and move_from(forced).tile in tiles_from(view.hand, table.rules.highest)
    if text is not None and not view.events and held != (turn == seat):
        raise fields.damaged("turn", "is not that of a seat that can lead")
    outs = by_seat(rules, "start_outs", fields.many("start_outs", int), table.round)
    view.start.outs[:seats], table.outs[:seats] = outs, [*map(add, outs, table.outs)]
    # An award depends on hands that the view does not have.
    scores = by_seat(rules, "scores", fields.many("scores", int))
    awards = [*map(sub, scores, table.score)]
    if min(awards) < 0 or (any(awards) and table.ending == PLAYING):
        raise fields.damaged("scores", f"should be {table.score[:seats]}, by its history")
    table.score[:seats] = scores
    return rules, view, seat, fields.one("mover_has_move", bool)


def dealt_hands(state: GameState) -> list[list[Tile]]:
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
        "dealt": [*map(_texts, dealt_hands(rounds[0]))],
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
