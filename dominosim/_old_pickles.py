"""The reader of pickles made by release 0.1.0, which name its private modules and raw records.

`dominosim` lets this module stand for each of those. Its classes take the old state, and turn into
today's.
"""

import struct
from collections.abc import Callable
from importlib import import_module
from typing import Any

import dominosim
from dominosim._game.history import saved

Old = dict[str, Any]

# Where the old records had what is needed.
_SCORES, _HAND, _START_SCORES, _START_OUTS, _ROUND = 232, 352, 2928, 2960, 3008
_BONEYARD, _FORCED_LEAD, _LEADER, _EVENTS, _HISTORY = 3012, 3020, 3028, 3048, 3052
_HANDS, _PILE, _LUCK, _STREAMS, _OVER = 21696, 21952, 22088, 22112, 22176


class _Plain:
    """An object that only has to hand its attributes on."""


Rules = Desk = Table = Parts = Part = Encoding = Shape = _Plain


def _restore(_record: type, content: bytes) -> bytes:
    return content


def _numbers(raw: bytes, kind: str, offset: int, count: int = 1) -> list[int]:
    return list(struct.unpack_from(f"={count}{kind}", raw, offset))


def _hand(raw: bytes, offset: int) -> list[tuple[int, int]]:
    suits = enumerate(_numbers(raw, "H", offset, 16))
    return [(high, low) for high, suit in suits for low in range(high + 1) if suit >> low & 1]


def _table(old: Old, raw: bytes) -> Old:
    players = old["_rules"].players
    [round_id], [leader], [forced], [events] = (
        _numbers(raw, "i", offset) for offset in (_ROUND, _LEADER, _FORCED_LEAD, _EVENTS)
    )
    entries = list(struct.iter_unpack("=bbh2x", raw[_HISTORY : _HISTORY + 6 * events]))
    return {
        "rules": vars(old["_rules"]),
        "names": old.get("_names", ()),
        "round": round_id,
        "scores": _numbers(raw, "i", _SCORES, players),
        "start_scores": _numbers(raw, "i", _START_SCORES, players),
        "start_outs": _numbers(raw, "h", _START_OUTS, players),
        **saved.save_events(leader, forced, entries),
    }


def _position(old: Old) -> Old:
    raw, players = old["_desk"], old["_rules"].players
    pile = _numbers(raw, "B", _PILE, *_numbers(raw, "i", _BONEYARD))
    return _table(old, raw) | {
        "hands": [_hand(raw, _HANDS + 32 * seat) for seat in range(players)],
        "pile": [divmod(code, 16) for code in pile],
        "over": bool(raw[_OVER]),
    }


def _game(old: Old) -> Old:
    return _position(old) | {
        "luck": _numbers(old["_desk"], "q", _LUCK, 3),
        "streams": _numbers(old["_desk"], "q", _STREAMS, old["_rules"].players),
        "advised": old["_advised"],
        "finished_rounds": old["_finished"],
    }


def _view(old: Old) -> Old:
    return _table(old, old["_copy"]) | {"seat": old["_seat"], "hand": _hand(old["_copy"], _HAND)}


def _replay(old: Old) -> Old:
    kept = {name: old[name] for name in ("game_id", "agents", "source")}
    return kept | {"rules": vars(old["_rules"]), "moves": old["_moves"]}


def _result(old: Old) -> Old:
    tables = {name: vars(table) for name, table in old["_tables"].items()}
    return old | {"tables": tables, "values": old["_values"]}


_CONVERSIONS: dict[str, Callable[[Old], Old]] = {
    "Position": _position,
    "Game": _game,
    "View": _view,
    "Replay": _replay,
    "Result": _result,
    "StoredRun": dict,
}


def __getattr__(name: str) -> Any:
    today = getattr(
        import_module("dominosim._render.picture") if name == "Plot" else dominosim, name
    )
    if name not in _CONVERSIONS:
        return today  # tiles, moves, events, errors and figures have only moved

    def set_state(self: Any, old: Old) -> None:
        object.__setattr__(self, "__class__", today)
        self.__setstate__(_CONVERSIONS[name](old))

    return type(name, (today,), {"__setstate__": set_state})
