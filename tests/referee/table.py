"""What a round of either family has: hands, a boneyard, and somebody whose turn it is."""

from collections import namedtuple

Row = namedtuple("Row", "seat action a b place points")


class Foul(AssertionError):
    """The record of a game breaks the rules."""


def require(condition, complaint):
    if not condition:
        raise Foul(complaint)


def tile(a, b):
    return (max(a, b), min(a, b))


def other_half(held, number):
    return held[1] if held[0] == number else held[0]


def pips(tiles):
    return sum(a + b for a, b in tiles)


def full_set(top):
    return {(a, b) for a in range(top + 1) for b in range(a + 1)}


class Round:
    """Follows one round, event by event.

    A family supplies `plays` (every legal `(touching half, other half, place)` of the seat to
    move), `position_after`, `may_draw`, `is_blocked`, `lap_goes_on`, `lay` and `pass_turn`.
    """

    def __init__(self, options, hands):
        self.options = options
        self.players = len(hands)
        self.hands = [set(hand) for hand in hands]
        self.boneyard = full_set(options["set"]).difference(*hands)
        self.first = self.turn = None
        self.drawn = 0
        self.ending = None
        self.went_out = []

    def distinct_plays(self):
        """The legal plays, in groups that each lead to one position."""
        groups = {}
        for play in self.plays():
            groups.setdefault((tile(*play[:2]), self.position_after(play)), set()).add(play)
        return list(groups.values())

    def due(self):
        """The only kind of action that the rules allow now."""
        if self.plays():
            return "play"
        return "draw" if self.may_draw() else "pass"

    def next_turn(self):
        self.turn = (self.turn + 1) % self.players
        self.drawn = 0

    def follow(self, row):
        closing_pass = self.ending == "blocked" and row.action == "pass"
        require(self.ending is None or closing_pass, f"{row}: the round is over ({self.ending})")
        require(row.seat == self.turn, f"{row}: it is seat {self.turn}'s turn")
        require(row.action == self.due(), f"{row}: the seat has to {self.due()}")
        if row.action == "play":
            self._follow_play(row)
        elif row.action == "draw":
            require(tile(row.a, row.b) in self.boneyard, f"{row}: not in the boneyard")
            require((row.place, row.points) == (-1, 0), f"{row}: unused fields are set")
            self.boneyard.remove(tile(row.a, row.b))
            self.hands[row.seat].add(tile(row.a, row.b))
            self.drawn += 1
        else:
            require(row[2:] == (-1, -1, -1, 0), f"{row}: unused fields are set")
            self.pass_turn()
        self.notice_end()

    def _follow_play(self, row):
        play = (row.a, row.b, row.place)
        require(play in self.plays(), f"{row}: the legal plays are {sorted(self.plays())}")
        self.hands[row.seat].remove(tile(row.a, row.b))
        points = self.lay(*play)
        require(row.points == points, f"{row}: the play scores {points}")
        if self.ending is None and not self.hands[row.seat]:
            self.went_out.append(row.seat)

    def notice_end(self):
        if self.ending is None and self.went_out:
            self.ending = None if self.lap_goes_on() else "out"
        elif self.ending is None and self.is_blocked():
            self.ending = "blocked"
