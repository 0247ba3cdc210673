"""What a line game notes in the ledger."""

from dominosim._engine.line.award import NO_CONTEST, block_pips, blocker, find_award, new_award
from dominosim._engine.line.play import adjusted, count_after, score_of
from dominosim._engine.records import NOBODY, Leftovers, Table
from dominosim._engine.rules import NO_TARGET
from dominosim._engine.tiles import side_count
from dominosim._game.replays.reckoning.ledger import EffectEntry, Ledger
from dominosim._jit.decorators import inline


@inline
def note_play(table: Table, move: int, effect: EffectEntry) -> None:
    """Let the rules that adjust a play's points act one at a time."""
    rules, score = table.rules, table.score[table.turn]
    again = table.layout.last_player == table.turn + 1
    effect.new_count = count_after(table.layout, move)
    effect.for_count = score_of(table, effect.new_count)
    earned = adjusted(rules, effect.for_count, again, False, NO_TARGET)
    entered = adjusted(rules, effect.for_count, again, score == 0, NO_TARGET)
    kept = adjusted(rules, effect.for_count, again, score == 0, rules.target - score)
    effect.pass_bonus = earned - effect.for_count
    effect.below_entry, effect.past_target = entered < earned, kept < entered


@inline
def note_ending(table: Table, left: Leftovers, ledger: Ledger) -> None:
    ledger.blocker = blocker(table)
    for side in range(side_count(table)):
        ledger.block_pips[side] = block_pips(table, left, side)
        ledger.contenders |= (ledger.block_pips[side] != NO_CONTEST) << side
    award, entry = new_award(), ledger.award
    find_award(table, left, award)
    if award.winner != NOBODY:
        entry.winner, entry.own_pips = award.winner, award.own_pips
        entry.other_pips, entry.amount = award.other_pips, award.amount
        entry.rounded, entry.capicua, entry.points = award.rounded, award.capicua, award.points
