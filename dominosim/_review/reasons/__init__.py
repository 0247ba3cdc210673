"""Why one move is better than another, in the words of a player.

A judge gives no reasons. These are differences between the two moves that are true of the position
and that favour the better one, from what the mover could see.
"""

import re
from collections.abc import Sequence

from dominosim._base.pieces import Move
from dominosim._game.game import View
from dominosim._game.legality import in_words, seat_name
from dominosim._review.one_game import JUDGE
from dominosim._review.reasons import line, train
from dominosim._review.reasons.prospect import Merit, Prospect, Reading

_FAMILIES = {"line": line, "train": train}
_WORTH_ADDING = 0.4  # a second merit's share of the first one's weight


def reason_for(view: View, move: Move, other: Move | None = None, names: Sequence[str] = ()) -> str:
    """Finish the sentence "This move ...", as in "scores 15, while 6-4 scores 5".

    It is set against `other`, which by default is the judge's best of the rest.
    """
    if len(view.moves) == 1:
        return "is your only move"
    if other is None or other == move:
        other = next(each for each in view.values(JUDGE) if each != move)
    reading, family = Reading(view), _FAMILIES[view.family]
    better, worse = Prospect(reading, move), Prospect(reading, other)
    if better.after.ending == "target":
        return "wins the game"
    merits = sorted(family.merits(better, worse), reverse=True) or [family.plainly(better, worse)]
    told = _worth_telling(merits)
    text = _joined([merit.this for merit in told])
    if (cost := worse.points - better.points) > 0:
        text = f"scores {cost} less but {text}"
    contrast = _joined([merit.that for merit in told if merit.that])
    if contrast:
        text = f"{text}, while {in_words(view, other)} {contrast}"
    return re.sub("seat ([0-9])", lambda found: seat_name(int(found[1]), names), text)


def _worth_telling(merits: list[Merit]) -> list[Merit]:
    """The weightiest, and one more. One with a contrast comes last, next to that contrast."""
    first, least = merits[0], _WORTH_ADDING * merits[0].weight
    more = [merit for merit in merits if merit.subject != first.subject and merit.weight >= least]
    return sorted([first, *more[:1]], key=lambda merit: bool(merit.that))


def _joined(clauses: list[str]) -> str:
    return (", and " if any("," in clause for clause in clauses) else " and ").join(clauses)
