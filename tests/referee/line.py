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
        self.by_lot = self.forced = self.capicua = False
        self.last_player = None
        self.first = self.turn = self._rightful_leader(previous, leader)
        require(leader == self.first, f"seat {self.first} leads, not seat {leader}")
        if previous is None:
            for seat in set(range(self.players)) - set(self._side_of(leader)):
                self.scores_before[seat] += options["head_start"]

    def _rightful_leader(self, previous, claimed):
        way = self.options["lead"]
        if previous is None and way != "double":
            way = self.options["first_lead"]
        elif way == "winner" and previous.ending == "blocked":
            return self._leader_after_block(previous, claimed)
        return self._leader_by(way, previous, claimed)

    def _leader_after_block(self, previous, claimed):
        way, winners = self.options["after_block"], previous.awarded_side()
        if not winners and self.options["after_tie"] == "double":
            way = "double"
        if way not in ("lightest", "winner"):
            return self._leader_by(way, previous, claimed)
        seats = previous.after_the_leader()
        if way == "winner" and winners:
            seats = [seat for seat in seats if seat in winners]
        return min(seats, key=lambda seat: pips(previous.hands[seat]))

    def after_the_leader(self):
        return [(self.first + step + 1) % self.players for step in range(self.players)]

    def _leader_by(self, way, previous, claimed):
        if way == "double":
            self.forced = True
            return max(range(self.players), key=lambda s: max(map(lead_rank, self.hands[s])))
        if way == "lot":
            require(claimed in range(self.players), f"there is no seat {claimed}")
            self.by_lot = True
            return claimed
        if way == "any":
            return 0
        if way == "winner":
            return previous.went_out[0]
        in_turn = previous.after_the_leader()
        if way == "trailer":
            return min(in_turn, key=lambda seat: self.scores_before[seat])
        return in_turn[0]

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
        if self.forced:
            hand = [max(hand, key=lead_rank)]
        return {(*tile(*held), 0) for held in hand}

    def _layout_after(self, play):
        layout = copy.deepcopy(self.layout)
        layout.lay(*play)
        return layout

    def position_after(self, play):
        return self._layout_after(play).position(with_count=self.options["multiple"] != 0)

    def _score_of(self, seat):
        return self.scores_before[seat] + self.scored[seat]

    def _unless_too_many(self, seat, points):
        too_many = self.options["exact"] and self._score_of(seat) + points > self.options["target"]
        return 0 if too_many else points

    def points_for(self, play):
        count, multiple = self._layout_after(play).count(), self.options["multiple"]
        if multiple == "both":
            points = (count % 5 == 0) * count // 5 + (count % 3 == 0) * count // 3
        else:
            points = count if multiple and count % multiple == 0 else 0
        if self.last_player == self.turn:
            points += self.options["pass_bonus"]
        if self._score_of(self.turn) == 0 and points < self.options["entry"]:
            return 0
        return self._unless_too_many(self.turn, points)

    def _can_be_drawn(self):
        return self.options["draws"] != 0 and len(self.boneyard) > self.options["reserve"]

    def may_draw(self):
        limit = self.options["draws"]
        return self._can_be_drawn() and (limit == "all" or self.drawn < limit)

    def is_blocked(self):
        return not self._can_be_drawn() and not any(self._fits(hand) for hand in self.hands)

    def lap_goes_on(self):
        return False

    def pass_turn(self):
        self.next_turn()

    def _side_of(self, seat):
        return next(side for side in self.sides if seat in side)

    def lay(self, a, b, place):
        points = self.points_for((a, b, place))
        shown = {each.shows for each in self.layout.places}
        self.capicua = a != b and {a, b} <= shown and not self.hands[self.turn]
        self.last_player = self.turn
        self.layout.lay(a, b, place)
        for seat in self._side_of(self.turn):
            self.scored[seat] += points
        if 0 < self.options["target"] <= self._score_of(self.turn):
            self.ending = "target"
        self.next_turn()
        return points

    def _held_by(self, side):
        return sum(pips(self.hands[seat]) for seat in side)

    def _contest(self):
        """The pips that are compared after a block, each with the side that they stand for."""
        if self.options["block_winner"] == "side":
            return [(self._held_by(side), side) for side in self.sides]
        seats = range(self.players)
        if self.options["block_winner"] == "blocker":
            seats = [self.last_player, (self.last_player + 1) % self.players]
        return [(pips(self.hands[seat]), self._side_of(seat)) for seat in seats]

    def awarded_side(self):
        if self.ending != "blocked":
            return self._side_of(self.went_out[0]) if self.ending == "out" else []
        fewest, _ = min(self._contest())
        level = [side for side in self.sides if (fewest, side) in self._contest()]
        if len(level) == 1:
            return level[0]
        favoured = {"blocker": self.last_player, "leader": self.first, "nobody": None}
        return next((side for side in level if favoured[self.options["tie_winner"]] in side), [])

    def _award(self, winner):
        own = self._held_by(winner)
        others = [self._held_by(side) for side in self.sides if side != winner]
        award = {
            "none": 0,
            "point": 1,
            "total": sum(others),
            "all": sum(others) + own,
            "net": max(0, sum(others) - own),
            "difference": max(0, sum(held - own for held in others)),
        }[self.options["award"]]
        multiple = self.options["multiple"]
        if multiple in (3, 5) and self.options["award"] != "point":
            award = multiple * round(award / multiple)
        return self._unless_too_many(winner[0], award + self.capicua * self.options["capicua"])

    def points(self):
        """What the finished round adds to each seat's score."""
        winner = self.awarded_side()
        award = self._award(winner) if winner else 0
        return [self.scored[s] + (award if s in winner else 0) for s in range(self.players)]
