"""What a player weighs in a train game."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from dominosim._base.pieces import Tile
from dominosim._base.text import counted
from dominosim._engine.train.plan import ChainPlan, plan_chain
from dominosim._game.bindings.memory import address_of, blank
from dominosim._game.bindings.steps import view_at
from dominosim._game.game import View
from dominosim._jit.decorators import kernel
from dominosim._jit.intrinsics import at_address
from dominosim._review.reasons.prospect import (
    Merit,
    Prospect,
    fitting,
    is_clearly_likelier,
    lighter_hand,
    odds,
    suits,
)

_plan_at = at_address(ChainPlan)


def merits(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    later = (_chain, _marker, _doubles, _gap, _stuck_owners, _next_play, _tile_shed)
    for kind in (_ways_on, *((_opening,) if _is_opening(better) else later)):
        yield from kind(better, worse)


def plainly(better: Prospect, worse: Prospect) -> Merit:
    """What differs, when nothing that a player looks for tells for the better move."""
    left = [
        f"leaves {suits([each.move.b])} on {_train(each, each.move.place)}"
        for each in (better, worse)
    ]
    return Merit(0, "", *left)


@kernel
def _plan_own_train(view: int, seat: int, plan: int) -> None:
    plan_chain(view_at(view).hand, view_at(view).table.layout.end[seat], _plan_at(plan))


def _best_chain(view: View) -> list[Tile]:
    """The most tiles that the viewer could lay on their own train, in order."""
    plan = blank(ChainPlan)
    _plan_own_train(address_of(view._record), view.seat, address_of(plan))
    return [Tile(*pair) for pair in pairwise(plan.path.number[: plan.length + 1])]


def _spares(prospect: Prospect) -> list[Tile]:
    chain = _best_chain(prospect.after)
    return [tile for tile in prospect.hand if tile not in chain]


def _cost(view: View, tiles: Sequence[Tile]) -> int:
    """What they would score if they were left in hand."""
    doubled = sum(tile.pips for tile in tiles if tile.is_double)
    pips = sum(tile.pips for tile in tiles) + doubled * (view.options.get("doubles") == "twice")
    return pips + int(view.options["blank"]) * (Tile(0, 0) in tiles)


def _is_opening(prospect: Prospect) -> bool:
    return bool(prospect.reading.view._record.table.layout.unopened)


def _is_on_own_train(prospect: Prospect) -> bool:
    return prospect.move.place == prospect.after.seat


def _train(prospect: Prospect, train: int) -> str:
    if train == prospect.after.players:
        return "the Mexican train"
    return "your train" if train == prospect.after.seat else f"seat {train}'s train"


def _opening(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    view = better.reading.view
    chain, shorter = ([each.tile, *_best_chain(each.after)] for each in (better, worse))
    if len(chain) > len(shorter):
        this = f"lets you lay {len(chain)} tiles in this turn"
        yield Merit(3 * (len(chain) - len(shorter)), "chain", this, f"stops at {len(shorter)}")
    left, more = (_cost(view, _spares(each)) for each in (better, worse))
    if left < more:
        this = f"leaves {counted(left, 'pip')} outside your chain"
        yield Merit((more - left) / 5, "chain", this, f"leaves {more}")


def _ways_on(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    seat = better.after.seat
    ways, fewer = (len(fitting(each.hand, [each.after.ends[seat]])) for each in (better, worse))
    if ways > fewer:
        this = f"leaves you {counted(ways, 'tile')} for your own train"
        yield Merit(0.3 if fewer else 2, "chain", this, f"leaves you {fewer or 'none'}")


def _chain(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    """A tile of the chain is sure of a place. A spare one has to wait for another train."""
    view = better.reading.view
    planned, spares, more = len(_best_chain(view)), _spares(better), _spares(worse)
    kept, cut = (len(_best_chain(each.after)) + _is_on_own_train(each) for each in (better, worse))
    weight = 3 * (len(more) - len(spares))
    if kept > cut and kept > 1 and weight > 0:
        this = f"keeps {'your' if kept == planned else 'a'} chain of {kept} tiles"
        yield Merit(weight, "chain", this, f"cuts it to {cut}" if cut else "breaks it")
    elif weight > 0 and not _is_on_own_train(better):
        this = f"uses {_train(better, better.move.place)} for a tile outside your chain"
        that = "can wait" if _is_on_own_train(worse) else "is one that your train can take"
        yield Merit(weight, "chain", this, that)
    elif not weight and (saved := _cost(view, more) - _cost(view, spares)) > max(
        _cost(view, [better.tile]) - _cost(view, [worse.tile]), 1
    ):
        yield Merit(saved / 4, "pips", f"leaves {saved} fewer pips outside your chain")


def _marker(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    seat = better.after.seat
    if seat in worse.after.markers and seat not in better.after.markers:
        yield Merit(5, "marker", "takes the marker off your train", "leaves it on")


def _doubles(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    def goes_again(prospect: Prospect) -> bool:
        return prospect.after.turn == prospect.after.seat

    if goes_again(better) and better.after.moves and not (goes_again(worse) and worse.after.moves):
        yield Merit(5, "double", "is a double that lets you lay a second tile")
    elif better.tile.is_double and not worse.tile.is_double:
        yield Merit(1.5, "pips", "gets rid of a double while it can be played")
    if goes_again(worse) and not worse.after.moves and not goes_again(better):
        yield Merit(5, "double", "saves you a draw", "is a double that you cannot cover")
    elif (
        worse.after.open_double == worse.after.seat != better.after.open_double
        and not goes_again(worse)
        and _best_chain(worse.after)
    ):
        that = "is a double that another player may cover with any number"
        yield Merit(4, "double", "keeps the end of your train in your hands", that)


def _gap(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    """How likely the next player is to be stuck."""
    reading, rival = better.reading, better.next_rival
    if rival is None or not is_clearly_likelier(better.gap, worse.gap):
        return
    weight = (better.gap - worse.gap) * (16 if reading.closest_rival == rival else 8)
    sure = not fitting(reading.may_hold(rival), better.playable)
    if better.after.open_double is None:
        this = f"leaves seat {rival} no tile to play"
    else:
        this = f"is a double that seat {rival} has no tile to cover"
        this = this if better.tile.is_double else f"leaves seat {rival} stuck on the next double"
    yield Merit(weight, "gap", this if sure else f"{this} {odds(better.gap)}")


def _stuck_owners(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    """A marked train stays open for as long as its owner cannot match its end."""
    reading = better.reading
    for owner in {*reading.view.markers} & {*reading.rivals}:
        end, other_end = better.after.ends[owner], worse.after.ends[owner]
        stuck, freed = (reading.chance_of_gap(owner, [number]) for number in (end, other_end))
        if is_clearly_likelier(stuck, freed):
            sure = not fitting(reading.may_hold(owner), [end])
            lacks = "lacks" if sure else f"lacks {odds(stuck)}"
            this = f"leaves seat {owner}'s marked train on {suits([end])}, which its owner {lacks}"
            yield Merit(4 * (stuck - freed), "gap", this)


def _next_play(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    def elsewhere(prospect: Prospect) -> set[int]:
        after = prospect.after
        trains = {*after.markers, *range(after.players, len(after.ends))} - {after.seat}
        return {after.ends[train] for train in trains}

    def playable(prospect: Prospect) -> list[Tile]:
        return fitting(
            prospect.hand, {prospect.after.ends[prospect.after.seat], *elsewhere(prospect)}
        )

    outlets, fewer = (fitting(_spares(each), elsewhere(each)) for each in (better, worse))
    if playable(better) and not playable(worse):
        yield Merit(4.5, "chain", "leaves you a play for your next turn", "risks a draw")
    if len(outlets) > len(fewer):
        tile = max({*outlets} - {*fewer}, key=lambda tile: (tile.pips, tile))
        yield Merit(1.5, "hand", f"leaves a place on another train for your {tile}")


def _tile_shed(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    view = better.reading.view
    saved = _cost(view, [better.tile]) - _cost(view, [worse.tile])
    if better.tile == Tile(0, 0) and saved > 0:
        yield Merit(saved / 4, "pips", f"sheds the 0-0, which would cost {view.options['blank']}")
    else:
        yield from lighter_hand(better, saved, 0.25)
