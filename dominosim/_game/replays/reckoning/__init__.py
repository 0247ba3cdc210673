"""Where a round's points came from. The round is played again by the engine's own functions."""

from typing import Any

from dominosim._engine.contract import by_family
from dominosim._engine.records import (
    END_CHAIN,
    NO_TILE,
    NOBODY,
    PLAY,
    PLAYING,
    InfoState,
    Leftovers,
    Table,
    new_leftovers,
    new_table,
)
from dominosim._engine.rounds import count_hands
from dominosim._engine.turn import show_entry
from dominosim._game.bindings.codes import bits, move_from, tiles_record
from dominosim._game.bindings.memory import address_of, blank, overwrite
from dominosim._game.replays.reckoning.ledger import EffectEntry, Ledger
from dominosim._game.table import PublicTable, record_of, snapshot
from dominosim._jit.decorators import kernel
from dominosim._jit.intrinsics import at_address, copy
from dominosim._render.explain.account import Account, AwardSteps, Cost, Effect, Settlement

# mypy: disable-error-code="empty-body"

_view_at, _ledger_at = at_address(InfoState), at_address(Ledger)
_by_family = by_family(f"{__package__}.{{}}")


@_by_family
def note_play(table: Table, move: int, effect: EffectEntry) -> None:
    """Note what a play is about to score."""


@_by_family
def note_ending(table: Table, left: Leftovers, ledger: Ledger) -> None:
    """Note what the hands are about to add to the scores."""


@kernel
def _fill_ledger(view_address: int, ledger_address: int) -> None:
    view, ledger = _view_at(view_address), _ledger_at(ledger_address)
    table, left = new_table(), new_leftovers()
    copy(table, view.start)
    for index in range(view.events):
        entry, effect, seat = view.history[index], ledger.effects[index], table.turn
        if entry.action == PLAY:
            note_play(table, entry.move, effect)
        was_marked = table.layout.marked >> seat & 1
        show_entry(table, entry)
        effect.marker = (table.layout.marked >> seat & 1) - was_marked
    if table.ending != PLAYING:
        count_hands(table, ledger.hidden, left)
        for each in range(table.rules.players):
            ledger.costs[each].pips = left.pips[each]
        ledger.award.winner = NOBODY
        note_ending(table, left, ledger)


def account(position: PublicTable) -> Account:
    """The table as plain data, with the source of every point in its round."""
    table, record, ledger = snapshot(position), record_of(position), blank(Ledger)
    for seat, hand in table.hands.items():
        overwrite(ledger.hidden.hands[seat], tiles_record(hand))
    _fill_ledger(address_of(record), address_of(ledger))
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
        settlement=_settlement(ledger, table.rules.players) if settled else None,
        forced_tile=None if forced == NO_TILE else move_from(forced).tile,
        opening=bool(layout.unopened),
        free_go=layout.free_go,
    )


def _numbers(record: object, fields: tuple[str, ...]) -> list[Any]:
    return [getattr(record, name) for name in fields]


def _settlement(ledger: Ledger, players: int) -> Settlement:
    winner, *steps = _numbers(ledger.award, AwardSteps._fields)
    return Settlement(
        AwardSteps(None if winner == NOBODY else winner, *steps),
        {side: ledger.block_pips[side] for side in bits(ledger.contenders)},
        ledger.blocker,
        tuple(Cost(*_numbers(cost, Cost._fields)) for cost in ledger.costs[:players]),
    )
