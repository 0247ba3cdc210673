"""Where a round's points came from. The round is played again by the engine's own functions."""

from typing import Annotated, Any

from dominosim._engine.line.award import NO_CONTEST, block_pips, blocker, find_award
from dominosim._engine.line.award import Award as AwardRecord
from dominosim._engine.line.play import adjusted, count_after, score_of
from dominosim._engine.records import (
    END_CHAIN,
    MAX_EVENTS,
    NO_TILE,
    NOBODY,
    PLAY,
    PLAYING,
    Hidden,
    InfoState,
    Table,
    new_leftovers,
    new_table,
)
from dominosim._engine.rounds import count_hands
from dominosim._engine.rules import MAX_PLAYERS, NO_TARGET
from dominosim._engine.tiles import side_count
from dominosim._engine.train.play import blank_cost, doubles_cost
from dominosim._engine.turn import show_entry
from dominosim._game.codes import move_from, tiles_record
from dominosim._game.memory import address_of, blank, overwrite
from dominosim._game.table import PublicTable, record_of, snapshot
from dominosim._jit.decorators import inline, kernel
from dominosim._jit.fields import I16
from dominosim._jit.intrinsics import at_address, copy
from dominosim._jit.records import Record
from dominosim._render.explain.account import Account, Award, Cost, Effect, Settlement


class _Effect(Record):
    count: I16
    for_count: I16
    pass_bonus: I16
    below_entry: bool
    past_target: bool
    marker: I16


class _Cost(Record):
    pips: int
    doubles: int
    blank: int


class _Ledger(Record):
    hidden: Hidden  # the hands that the round ended with
    effects: Annotated[list[_Effect], MAX_EVENTS]
    award: AwardRecord
    block_pips: Annotated[list[int], MAX_PLAYERS]
    blocker: int
    costs: Annotated[list[_Cost], MAX_PLAYERS]


_view_at, _ledger_at = at_address(InfoState), at_address(_Ledger)


@inline
def _note_points(table: Table, move: int, effect: _Effect) -> None:
    """Let the rules that adjust a play's points act one at a time."""
    rules, score = table.rules, table.score[table.turn]
    again = table.layout.last_player == table.turn + 1
    effect.count = count_after(table.layout, move)
    effect.for_count = score_of(table, effect.count)
    earned = adjusted(rules, effect.for_count, again, False, NO_TARGET)
    entered = adjusted(rules, effect.for_count, again, score == 0, NO_TARGET)
    kept = adjusted(rules, effect.for_count, again, score == 0, rules.target - score)
    effect.pass_bonus = earned - effect.for_count
    effect.below_entry, effect.past_target = entered < earned, kept < entered


@inline
def _note_ending(table: Table, ledger: _Ledger, has_award: bool) -> None:
    left = new_leftovers()
    count_hands(table, ledger.hidden, left)
    for seat in range(table.rules.players):
        cost, doubles = ledger.costs[seat], left.doubles[seat]
        cost.pips = left.pips[seat]
        cost.doubles, cost.blank = doubles_cost(table, doubles), blank_cost(table, doubles)
    ledger.award.winner = NOBODY
    if has_award:
        find_award(table, left, ledger.award)
        ledger.blocker = blocker(table)
        for side in range(side_count(table)):
            ledger.block_pips[side] = block_pips(table, left, side)


@kernel
def _fill_ledger(view_address: int, ledger_address: int, line_game: bool) -> None:
    view, ledger, table = _view_at(view_address), _ledger_at(ledger_address), new_table()
    copy(table, view.start)
    for index in range(view.events):
        entry, effect, seat = view.history[index], ledger.effects[index], table.turn
        if line_game and entry.action == PLAY:
            _note_points(table, entry.move, effect)
        was_marked = table.layout.marked >> seat & 1
        show_entry(table, entry)
        effect.marker = (table.layout.marked >> seat & 1) - was_marked
    if table.ending != PLAYING:
        _note_ending(table, ledger, line_game)


def account(position: PublicTable) -> Account:
    """The table as plain data, with the source of every point in its round."""
    table, record, ledger = snapshot(position), record_of(position), blank(_Ledger)
    for seat, hand in table.hands.items():
        overwrite(ledger.hidden.hands[seat], tiles_record(hand))
    _fill_ledger(address_of(record), address_of(ledger), table.rules.family == "line")
    settled = table.ending is not None and len(table.hands) == table.rules.players
    forced, layout = record.start.forced_lead, record.table.layout
    return Account(
        **vars(table),
        start_scores=position.start_scores,
        effects=tuple(
            Effect(*_numbers(ledger.effects[index], Effect._fields))
            for index, entry in enumerate(record.history[: record.events])
            if entry.action != END_CHAIN
        ),
        settlement=_settlement(record.table, ledger) if settled else None,
        forced_tile=None if forced == NO_TILE else move_from(forced).tile,
        opening=bool(layout.unopened),
        free_go=layout.free_go,
    )


def _numbers(record: object, fields: tuple[str, ...]) -> list[Any]:
    return [getattr(record, name) for name in fields]


def _settlement(table: Table, ledger: _Ledger) -> Settlement:
    winner, *steps = _numbers(ledger.award, Award._fields)
    contest = ledger.block_pips[: 2 if table.rules.teams else table.rules.players]
    return Settlement(
        Award(None if winner == NOBODY else winner, *steps),
        {side: pips for side, pips in enumerate(contest) if pips != NO_CONTEST},
        ledger.blocker,
        tuple(Cost(*_numbers(cost, Cost._fields)) for cost in ledger.costs[: table.rules.players]),
    )
