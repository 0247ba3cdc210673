"""Line games. The layout is kept as tiles that touch, and the count is added up afresh."""

import copy
from dataclasses import dataclass

from .table import Round, other_half, pips, require, tile


@dataclass
class Laid:
    is_double: bool
    is_spinner: bool
    neighbours: int


@dataclass
class Place:
    shows: int
    tip: Laid


class Layout:
    def __init__(self, spinners):
        self.spinners = spinners
        self.has_double = False
        self.places = []

    def lay(self, a, b, number):
        spins = self.spinners == "all" or (self.spinners == "first" and not self.has_double)
        self.has_double |= a == b
        laid = Laid(a == b, a == b and spins, neighbours=0)
        if not self.places:
            self.places = [Place(a, laid), Place(b, laid)]
            return
        covered = self.places[number].tip
        covered.neighbours += 1
        laid.neighbours += 1
        self.places[number] = Place(b, laid)
        if covered.is_spinner and covered.neighbours == 2:
            self.places += [Place(a, covered), Place(a, covered)]

    def worth(self, place):
        """What a place adds to the count. The two sides of a lone double add one half each."""
        if not place.tip.is_double:
            return place.shows
        return {0: place.shows, 1: 2 * place.shows}.get(place.tip.neighbours, 0)

    def count(self):
        return sum(self.worth(place) for place in self.places)

    def position(self, with_count):
        """All that matters to later play, place numbers aside."""
        return tuple(
            sorted(
                (
                    place.shows,
                    self.worth(place) if with_count else 0,
                    place.tip.is_spinner and place.tip.neighbours < 2,
                )
                for place in self.places
            )
        )


def lead_rank(held):
    a, b = held
    return (a == b, a + b, a)


class LineRound(Round):
    def __init__(self, options, hands, scores, previous, leader):
        """`scores` are the seats' totals so far; `leader` is checked unless a lot chose it."""
        super().__init__(options, hands)
        self.layout = Layout(options["spinners"])
        self.scores_before = list(scores)
        self.scored = [0] * self.players
        self.sides = [[0, 2], [1, 3]] if options["teams"] else [[s] for s in range(self.players)]
        self.by_lot = False
        self.first = self.turn = self._rightful_leader(previous, leader)
        require(leader == self.first, f"seat {self.first} leads, not seat {leader}")

    def _rightful_leader(self, previous, claimed):
        lead = self.options["lead"]
        if lead == "double":
            return max(range(self.players), key=lambda s: max(map(lead_rank, self.hands[s])))
        if previous is None:
            return 0
        if lead == "rotate":
            return (previous.first + 1) % self.players
        if lead == "winner" and previous.ending == "out":
            return previous.went_out
        require(claimed in range(self.players), f"there is no seat {claimed}")
        self.by_lot = True
        return claimed

    def _fits(self, hand):
        return {
            (place.shows, other_half(held, place.shows), number)
            for held in hand
            for number, place in enumerate(self.layout.places)
            if place.shows in held
        }

    def plays(self):
        hand = self.hands[self.turn]
        if self.layout.places:
            return self._fits(hand)
        if self.options["lead"] == "double":
            hand = [max(hand, key=lead_rank)]
        return {(*tile(*held), 0) for held in hand}

    def _layout_after(self, play):
        layout = copy.deepcopy(self.layout)
        layout.lay(*play)
        return layout

    def position_after(self, play):
        return self._layout_after(play).position(with_count=self.options["multiple"] != 0)

    def points_for(self, play):
        count, multiple = self._layout_after(play).count(), self.options["multiple"]
        return count if multiple and count % multiple == 0 else 0

    def _can_be_drawn(self):
        return self.options["draws"] != 0 and len(self.boneyard) > self.options["reserve"]

    def may_draw(self):
        limit = self.options["draws"]
        return self._can_be_drawn() and (limit == "all" or self.drawn < limit)

    def is_blocked(self):
        return not self._can_be_drawn() and not any(self._fits(hand) for hand in self.hands)

    def pass_turn(self):
        self.next_turn()

    def _side_of(self, seat):
        return next(side for side in self.sides if seat in side)

    def lay(self, a, b, place):
        points = self.points_for((a, b, place))
        self.layout.lay(a, b, place)
        for seat in self._side_of(self.turn):
            self.scored[seat] += points
        if 0 < self.options["target"] <= self.scores_before[self.turn] + self.scored[self.turn]:
            self.ending = "target"
        self.next_turn()
        return points

    def _held_by(self, side):
        return sum(pips(self.hands[seat]) for seat in side)

    def _awarded_side(self):
        if self.ending == "out":
            return self._side_of(self.went_out)
        fewest = min(map(self._held_by, self.sides))
        lightest = [side for side in self.sides if self._held_by(side) == fewest]
        return lightest[0] if self.ending == "blocked" and len(lightest) == 1 else []

    def points(self):
        """What the finished round adds to each seat's score."""
        winner = self._awarded_side()
        others = [self._held_by(side) for side in self.sides if side != winner]
        award = {
            "none": 0,
            "total": sum(others),
            "difference": max(0, sum(held - self._held_by(winner) for held in others)),
        }[self.options["award"]]
        if multiple := self.options["multiple"]:
            award = multiple * round(award / multiple)
        return [self.scored[s] + (award if s in winner else 0) for s in range(self.players)]
