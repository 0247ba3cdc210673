"""What a player weighs in a line game."""

from collections.abc import Iterator
from itertools import pairwise

from dominosim._base.pieces import Tile
from dominosim._base.text import counted, listed
from dominosim._review.reasons.prospect import (
    Merit,
    Prospect,
    Reading,
    fitting,
    is_clearly_likelier,
    lighter_hand,
    odds,
    suits,
)

_MOST_TILES_NAMED = 3
_PROBABLE = 0.75


def merits(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    for kind in (_points, _reply, _block, _gap, _numbers, _next_play, _tile_shed):
        yield from kind(better, worse)


def plainly(better: Prospect, worse: Prospect) -> Merit:
    """What differs, when nothing that a player looks for tells for the better move."""
    if better.playable != worse.playable:
        return Merit(0, "", *(f"leaves {suits(each.playable)}" for each in (better, worse)))
    if better.tile != worse.tile:
        return Merit(0, "", f"keeps the {worse.tile} for later", f"keeps the {better.tile}")
    return Merit(0, "", *(f"makes the count {each.after.count}" for each in (better, worse)))


def _point_weight(reading: Reading) -> int:
    return 4 if reading.view.options["multiple"] == "both" else 1


def _points(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    if (more := better.points - worse.points) > 0:
        weight, fewer = more * _point_weight(better.reading), worse.points or "nothing"
        yield Merit(weight, "points", f"scores {better.points}", f"scores {fewer}")


def _reply(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    """The scores that each move allows the next player."""
    reading, rival = better.reading, worse.next_rival
    if rival is None or not reading.view.options["multiple"]:
        return
    # A rival who draws can reply with any tile, whatever it has shown to lack.
    tiles = reading.unseen if reading.may_draw else reading.may_hold(rival)
    allowed, given = better.replies(tiles), worse.replies(tiles)

    def expected(replies: dict[Tile, int]) -> float:
        steps = sorted({0, *replies.values()})
        return sum(
            (high - low)
            * (1 - reading.chance_of_none(rival, [t for t in replies if replies[t] >= high]))
            for low, high in pairwise(steps)
        )

    weight = (expected(given) - expected(allowed)) * _point_weight(reading)
    if weight < 0.5:
        return
    most, worst = max(allowed.values(), default=0), max(given.values())
    if most < worst:
        best_tiles = [str(tile) for tile in given if given[tile] == worst]
        few = len(best_tiles) <= _MOST_TILES_NAMED
        means = f"the {listed(best_tiles, 'or')}" if few else f"any of {len(best_tiles)} tiles"
        this = f"holds any reply to {most}" if most else "leaves no reply that scores"
        yield Merit(weight, "reply", this, f"lets seat {rival} score {worst} with {means}")
    elif len(allowed) < len(given):
        this = f"leaves seat {rival} only {counted(len(allowed), 'tile')} to score with"
        yield Merit(weight, "reply", this, f"leaves {len(given)}")
    else:
        this = f"makes a big reply by seat {rival} less likely"
        yield Merit(weight, "reply", this)


def _blocks(prospect: Prospect) -> bool:
    tiles = [*prospect.reading.unseen, *prospect.hand]
    return bool(prospect.hand) and not fitting(tiles, prospect.playable)


def _block(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    def pips(prospect: Prospect) -> str:
        return counted(sum(tile.pips for tile in prospect.hand), "pip")

    if _blocks(better) and not _blocks(worse):
        yield Merit(30, "ends", f"blocks the game with {pips(better)} in your hand")
    elif _blocks(worse) and not _blocks(better):
        yield Merit(30, "ends", "keeps the game open", f"blocks it with {pips(worse)} in your hand")


def _gap(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    """How likely the next player is to be stuck."""
    reading, rival = better.reading, better.next_rival
    if rival is None or _blocks(better) or not is_clearly_likelier(better.gap, worse.gap):
        return
    weight = (better.gap - worse.gap) * (5 if reading.may_draw else 10)
    weight *= 2 if reading.closest_rival == rival else 1
    ends, closed = suits(better.playable), worse.playable - better.playable
    sure = not fitting(reading.may_hold(rival), better.playable)
    if sure and len(better.playable) <= 2:
        yield Merit(weight + 4, "ends", f"leaves only {ends}, which seat {rival} lacks")
        return
    left = f"no {suits(closed, 'or')}" if closed and len(better.playable) > 2 else ends
    this = f"leaves {left}, so seat {rival} has to {'draw' if reading.may_draw else 'pass'}"
    yield Merit(weight, "ends", this if sure else f"{this} {odds(better.gap)}")


def _numbers(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    """Each number that only one of the moves leaves open, and whom it suits."""
    reading = better.reading
    was_open = set(reading.view.ends)
    for number in better.playable - worse.playable:
        for weight, why in _whom_it_suits(better, number):
            if weight > 0 and number in was_open:
                yield Merit(weight, "ends", f"keeps {suits([number])} open, {why}")
            elif weight > 0:
                yield Merit(weight, "ends", f"opens {suits([number])}, {why}")
    for number in worse.playable - better.playable:
        for weight, why in _whom_it_suits(worse, number):
            if weight < 0 and number in was_open:
                yield Merit(-weight, "ends", f"shuts off {suits([number])}, {why}")
            elif weight < 0:
                yield Merit(-weight, "ends", f"does not open {suits([number])}, {why}")


def _whom_it_suits(prospect: Prospect, number: int) -> Iterator[tuple[float, str]]:
    """The weight is above 0 where the mover's side wants the number open."""
    reading = prospect.reading
    own, unseen = len(fitting(prospect.hand, [number])), len(fitting(reading.unseen, [number]))
    if own and not unseen:
        yield 9, "which only you can play"
    elif own > 1 and own >= unseen - 1:
        yield 2 + own - unseen / 2, f"of which you hold {own} of the {own + unseen} left"
    elif not own and unseen > 2:
        yield -unseen / 4, f"of which you hold none of the {unseen} left"
    if not unseen:
        return
    stuck = "drawn" if reading.rules.fields["draws"] else "passed"
    # Where plays score, an end matters more for what it adds to the count.
    scale = 0.5 if reading.view.options["multiple"] else 1
    for seat in {*range(reading.view.players)} - {reading.view.seat}:
        who, sign = ("your partner", 1) if seat == reading.partner else (f"seat {seat}", -1)
        if number in reading.lacks[seat]:
            yield -sign * scale * (4.5 + sign / 2), f"which {who} has {stuck} on"
        elif unseen > 1 and reading.chance_of_gap(seat, [number]) > _PROBABLE:
            yield -sign * scale * 2, f"which {who} probably lacks"
        elif reading.partner is not None and (habit := _habit(reading, seat, number)):
            yield sign * scale * habit[0], f"which {who} {habit[1]}"


def _habit(reading: Reading, seat: int, number: int) -> tuple[float, str] | None:
    """Partners tell each other their long suits by the numbers that they lead and leave open."""
    plays = [event for event in reading.view.history if event.action == "play"]
    if plays and plays[0].seat == seat and number in (plays[0].a, plays[0].b):
        return None if reading.view.forced_lead else (2.5, "led")
    times = sum(play.seat == seat and play.a != play.b == number for play in plays)
    if not times:
        return None
    return 1.5 * times, f"has played for{' more than once' * (times > 1)}"


def _next_play(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    """What the hand can still do."""
    fits, fewer = (len(fitting(each.hand, each.playable)) for each in (better, worse))
    if fits > fewer:
        this = f"leaves you {counted(fits, 'tile')} for the ends"
        weight = 0.7 * (fits - fewer) if fewer else 2 + fits / 2
        yield Merit(weight, "hand", this, f"leaves you {fewer or 'none'}")
    kept, left = ({half for tile in each.hand for half in tile} for each in (better, worse))
    spent = [number for number in kept - left if fitting(better.reading.unseen, [number])]
    if len(kept) > len(left) and spent:
        last = listed([str(number or "blank") for number in sorted(spent)[::-1]])
        yield Merit(1.2 * len(spent), "hand", f"keeps your last {last}")


def _tile_shed(better: Prospect, worse: Prospect) -> Iterator[Merit]:
    if better.tile.is_double and not worse.tile.is_double:
        yield Merit(2.5, "pips", "gets rid of a double while it can be played")
    pips_count = better.reading.view.options["award"] != "none"
    yield from lighter_hand(better, better.tile.pips - worse.tile.pips, 0.25 * pips_count)
