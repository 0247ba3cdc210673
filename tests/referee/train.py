"""Train games. Each train is the list of its tiles, and all else is worked out when asked."""

from .table import Round, other_half, require, tile


def longest_chain(number, hand):
    """The most tiles of `hand` that can be laid in a row from `number`, by trying every order."""
    return max(
        (
            1 + longest_chain(other_half(held, number), hand - {held})
            for held in hand
            if number in held
        ),
        default=0,
    )


class TrainRound(Round):
    def __init__(self, options, hands, round_id, row):
        """`row` is the round's engine event."""
        super().__init__(options, hands)
        self.first = round_id % self.players
        if options["engine"] == "countdown":
            holder, self.engine = -1, options["set"] - round_id % (options["set"] + 1)
            require((self.engine, self.engine) in self.boneyard, "the engine was dealt")
            self.boneyard.remove((self.engine, self.engine))
        else:
            doubles = [(a, seat) for seat, hand in enumerate(hands) for a, b in hand if a == b]
            require(doubles, "a deal without a double stood")
            self.engine, holder = max(doubles)
            self.hands[holder].remove((self.engine, self.engine))
            if options["starter"] == "holder":
                self.first = holder
        expected = (holder, "engine", self.engine, self.engine, -1, 0)
        require(row == expected, f"{row}: expected {expected}")
        self.turn = self.first
        self.trains = [[] for _ in range(self.players + options["shared"])]
        self.marked = set()
        self.history = []
        self.yet_to_open = set() if options["opening"] == "single" else set(range(self.players))
        self.free_go = False
        self.notice_end()

    def end_of(self, train):
        return self.trains[train][-1][1] if self.trains[train] else self.engine

    def open_doubles(self):
        """The trains that end in an open double, oldest first."""
        off_table = self.boneyard.union(*self.hands)
        return [
            train
            for a, b, train in self.history
            if a == b and self.trains[train][-1] == (a, b) and any(a in t for t in off_table)
        ]

    def _fits(self, hand, trains):
        return {
            (self.end_of(train), other_half(held, self.end_of(train)), train)
            for train in trains
            for held in hand
            if self.end_of(train) in held
        }

    def plays(self):
        hand = self.hands[self.turn]
        if self.turn in self.yet_to_open:
            return self._opening_plays(hand)
        if (doubles := self.open_doubles()) and not self.free_go:
            return self._fits(hand, doubles[:1])
        shared = {self.players} if self.options["shared"] else set()
        return self._fits(hand, {self.turn} | shared | self.marked)

    def _opening_plays(self, hand):
        plays = self._fits(hand, [self.turn])
        if self.options["opening"] == "chain":
            return plays
        reach = {(a, b, train): longest_chain(b, hand - {tile(a, b)}) for a, b, train in plays}
        return {play for play in plays if reach[play] == max(reach.values())}

    def position_after(self, play):
        # Trains have owners, so no two are alike.
        return play[2]

    def points_for(self, play):
        return 0

    def may_draw(self):
        return bool(self.boneyard) and self.drawn == 0

    def is_blocked(self):
        trains = range(len(self.trains))
        return not self.boneyard and not any(self._fits(hand, trains) for hand in self.hands)

    def lap_goes_on(self):
        return self.options["finish"] == "lap" and bool(self.yet_to_open)

    def next_turn(self):
        self.free_go = False
        self.yet_to_open.discard(self.turn)
        super().next_turn()

    def pass_turn(self):
        self.marked.add(self.turn)
        self.next_turn()

    def lay(self, a, b, train):
        self.trains[train].append((a, b))
        self.history.append((a, b, train))
        if train == self.turn:
            self.marked.discard(train)
        if self.turn in self.yet_to_open:
            if not self._fits(self.hands[self.turn], [train]):
                self.next_turn()
        elif self.options["cover"] != "next" and a == b and train in self.open_doubles():
            self.drawn, self.free_go = 0, self.options["cover"] == "free"
        else:
            self.next_turn()
        return 0

    def _cost(self, a, b):
        if (a, b) == (0, 0):
            return self.options["blank"]
        return 2 * (a + b) if a == b and self.options["doubles"] == "twice" else a + b

    def points(self):
        return [sum(self._cost(*held) for held in hand) for hand in self.hands]
