"""A whole game: its deals, its scores, and the rows that it should leave in the tables."""

from itertools import groupby

from .line import LineRound
from .table import Row, full_set, pips, require, tile
from .train import TrainRound


class Referee:
    """Follows a game's `moves` rows, and raises Foul at the first that breaks a rule."""

    def __init__(self, family, players, options):
        self.family, self.players, self.options = family, players, options
        self.scores = [0] * players
        self.rounds = []

    def is_over(self):
        at_target = 0 < self.options.get("target", 0) <= max(self.scores)
        return at_target or len(self.rounds) == self.options["rounds"]

    def follow(self, moves):
        """Yield `(round, row)` just before each draw, play and pass of `moves`, a list of dicts."""
        for round_id, group in groupby(moves, key=lambda move: move["round_id"]):
            records = list(group)
            require(not self.is_over(), f"round {round_id} comes after the end of the game")
            require(round_id == len(self.rounds), f"round {round_id} is out of order")
            steps = [record["step"] for record in records]
            require(steps == list(range(len(steps))), f"round {round_id} has steps {steps}")
            rows = [Row(*(record[field] for field in Row._fields)) for record in records]
            current, events = self._start_round(rows)
            for row in events:
                yield current, row
                current.follow(row)
            require(current.ending, f"round {round_id} stops before its end")
            self.scores = [sum(pair) for pair in zip(self.scores, current.points(), strict=True)]
            self.rounds.append(current)
        require(self.is_over(), "the game stops before its end")

    def _start_round(self, rows):
        dealt = self.players * self.options["hand"]
        hands, events = self._hands(rows[:dealt]), rows[dealt:]
        require(events, "nothing follows the deal")
        if self.family == "train":
            return TrainRound(self.options, hands, len(self.rounds), events[0]), events[1:]
        previous = self.rounds[-1] if self.rounds else None
        current = LineRound(self.options, hands, self.scores, previous, events[0].seat)
        self.scores = current.scores_before
        return current, events

    def _hands(self, rows):
        hands = [set() for _ in range(self.players)]
        undealt = full_set(self.options["set"])
        for row in rows:
            require((row.action, row.place, row.points) == ("deal", -1, 0), f"{row}: not a deal")
            require(row.seat in range(self.players), f"{row}: no such seat")
            require(tile(row.a, row.b) in undealt, f"{row}: not a tile that is left to deal")
            undealt.remove(tile(row.a, row.b))
            hands[row.seat].add(tile(row.a, row.b))
        require(all(len(hand) == self.options["hand"] for hand in hands), "hands are uneven")
        return hands

    def round_rows(self):
        return [
            {
                "round_id": round_id,
                "seat": seat,
                "turn_order": (seat - played.first) % self.players,
                "points": played.points()[seat],
                "pips_left": pips(played.hands[seat]),
                "tiles_left": len(played.hands[seat]),
                "ending": played.ending,
            }
            for round_id, played in enumerate(self.rounds)
            for seat in range(self.players)
        ]

    def _wins(self):
        if self.family == "line":
            merits = self.scores
        else:
            outs = [seat for played in self.rounds for seat in played.went_out]
            merits = [(-score, outs.count(seat)) for seat, score in enumerate(self.scores)]
        seats_a_side = 2 if self.options.get("teams") else 1
        tied_sides = merits.count(max(merits)) // seats_a_side
        return [1 / tied_sides if merit == max(merits) else 0 for merit in merits]

    def game_rows(self):
        return [
            {
                "seat": seat,
                "turn_order": (seat - self.rounds[0].first) % self.players,
                "score": self.scores[seat],
                "win": win,
                "rounds": len(self.rounds),
            }
            for seat, win in enumerate(self._wins())
        ]
