"""Why a move is good, in a few words that are true of the position."""

from collections.abc import Iterator

from dominosim._base.pieces import Move, Tile
from dominosim._base.text import counted, listed
from dominosim._game.table import rules_of
from dominosim._game.view import View
from dominosim._review.lookahead import best_reply, may_hold, open_numbers, view_after

_MOST_FACTS = 2


def reason_for(view: View, move: Move) -> str:
    """Finish the sentence "This move ...", as in "scores 15". It uses only what the view knows.

    A fact that holds of every move is no reason, and is left out.
    """
    holdings = {seat: may_hold(view, seat) for seat in range(view.players) if seat != view.seat}
    afters = {each: view_after(view, each) for each in view.moves}
    if afters[move].ending == "target":
        return "wins the game"
    facts = {each: [*_facts(view, each, after, holdings)] for each, after in afters.items()}
    telling = [fact for fact in facts[move] if not all(fact in each for each in facts.values())]
    telling += _comparisons(view, move, afters, holdings)
    return listed(telling[:_MOST_FACTS] or facts[move][:1] or [_leaves(move, afters[move])])


def _facts(view: View, move: Move, after: View, holdings: dict[int, list[Tile]]) -> Iterator[str]:
    if not after.hand:
        yield "goes out"
    if points := view.points(move):
        yield f"scores {points}"
    if view.seat in view.markers and view.seat not in after.markers:
        yield "takes the marker off your train"
    if after.turn == view.seat and after.open_double is not None and after.moves:
        yield "is a double that you can cover"
    if (rival := _next_rival(view, after)) is not None:
        numbers = open_numbers(after)
        if all(numbers.isdisjoint(tile) for tile in holdings[rival]):
            yield f"leaves only {_plural(numbers)}, which seat {rival} lacks"


def _comparisons(
    view: View, move: Move, afters: dict[Move, View], holdings: dict[int, list[Tile]]
) -> Iterator[str]:
    """The ways in which the move is as good as any, and better than some."""
    if view.options.get("multiple"):
        # A rival who draws can reply with any tile, whatever it has shown to lack.
        rules = rules_of(view).fields
        may_draw = rules["draws"] and view.boneyard > rules["reserve"]
        replies = {
            each: 0
            if (rival := _next_rival(view, after)) is None
            else best_reply(after, [*view.unseen] if may_draw else holdings[rival])
            for each, after in afters.items()
        }
        if replies[move] == min(replies.values()) < max(replies.values()):
            most = replies[move]
            yield f"holds any reply to {most}" if most else "leaves no reply that scores"
    fits = {each: _fitting(after) for each, after in afters.items()}
    if fits[move] == max(fits.values()) > min(fits.values()):
        where = "the ends" if view.family == "line" else "your train"
        yield f"keeps {counted(fits[move], 'tile')} for {where}"
    pips = [each.tile.pips for each in afters]
    if move.tile.pips == max(pips) > min(pips):
        yield f"sheds the most pips, {move.tile.pips}"
    elif move.tile.is_double and not all(each.tile.is_double for each in afters):
        yield "sheds a double, which fits only one number"


def _next_rival(view: View, after: View) -> int | None:
    """Partners never sit next to each other."""
    return None if after.turn == view.seat else after.turn


def _fitting(after: View) -> int:
    ends = after.ends[after.seat : after.seat + 1] if rules_of(after).has_engine else after.ends
    return sum(not set(ends).isdisjoint(tile) for tile in after.hand)


def _leaves(move: Move, after: View) -> str:
    kept = sum(move.b in tile for tile in after.hand)
    unseen = sum(move.b in tile for tile in after.unseen)
    return f"shows {move.b}s, of which you keep {kept} and have not seen {unseen}"


def _plural(numbers: set[int]) -> str:
    return listed([f"{number}s" for number in sorted(numbers)])
