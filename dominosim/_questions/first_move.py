"""The tables and sentences that say what moving first is worth."""

from dominosim._questions.cells import (
    columns,
    par_text,
    rate_cells,
    rate_text,
    signed_text,
)
from dominosim._questions.seating import score_sign
from dominosim._result import Table
from dominosim._rules import Rules
from dominosim._stats.groups import Mean
from dominosim._stats.intervals import Estimate
from dominosim._stats.tally import Columns, Tally
from dominosim._stats.turns import TurnSums
from dominosim._text import counted

_TURNS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Turns:
    """Self-play, summed by turn order."""

    def __init__(self, rules: Rules) -> None:
        self.tally = Tally(rules.players, 1, by="turn_order")
        self.per = {
            unit: TurnSums(rules.players, rules.sides, score_sign(rules))
            for unit in ("game", "round")
        }
        self._sides = rules.sides

    def add(self, games: Columns, rounds: Columns) -> None:
        self.tally.add(games)
        self.per["game"].add_games(games)
        self.per["round"].add_rounds(rounds)

    @property
    def single_rounds(self) -> bool:
        return self.per["round"].count == self.tally.games

    def win_rate(self, unit: str, turn: int) -> Estimate:
        if unit == "game":
            return self.tally.win_rate(turn)
        return self.per[unit].wins(turn, self.tally.deals).share()

    def points(self, unit: str, turn: int) -> Estimate:
        return self.per[unit].lead(turn, self.tally.deals).points(self.per[unit].spare)

    def edge(self, unit: str, turn: int) -> Estimate:
        """Return the win rate less par."""
        return Estimate(*(rate - 1 / self._sides for rate in self.win_rate(unit, turn)))

    def first_mover(self, unit: str) -> tuple[Mean, Mean]:
        sums, deals = self.per[unit], self.tally.deals
        return sums.wins(0, deals), sums.lead(0, deals)

    def table(self, unit: str) -> Table:
        rows, shown = [], []
        for turn in range(self.tally.players):
            rate, points = self.win_rate(unit, turn), self.points(unit, turn)
            edge = self.edge(unit, turn).value
            rows.append(
                {
                    "turn_order": turn,
                    **columns("win_rate", rate),
                    "edge": edge,
                    **columns("points", points),
                }
            )
            shown.append(
                {
                    "moves": _TURNS[turn],
                    **rate_cells(rate),
                    "against par": f"{100 * edge:+z.2f}",
                    "points ahead": signed_text(points),
                }
            )
        if unit == "game":
            return Table(rows, shown, "Games, by turn order in the first round")
        if self.single_rounds:
            return Table(rows)
        return Table(rows, shown, "Rounds, by turn order in that round")


def split_table(played: Turns, control: Turns, tile: str) -> Table:
    """Split the first mover's edge into what the turn alone gives and what the tile adds."""
    labels = {"move": "moving first", "tile": f"holding the {tile}", "both": "both"}
    rows, shown = [], []
    for unit in ("game", "round"):
        parts = {
            "move": (control.edge(unit, 0), control.points(unit, 0)),
            "tile": _tile_worth(played, control, unit),
            "both": (played.edge(unit, 0), played.points(unit, 0)),
        }
        for part, (edge, points) in parts.items():
            rows.append(
                {"per": unit, "part": part, **columns("edge", edge), **columns("points", points)}
            )
            if unit == "game" or not played.single_rounds:
                shown.append(
                    {
                        "per": unit,
                        "worth of": labels[part],
                        "against par": signed_text(edge, scale=100),
                        "points ahead": signed_text(points),
                    }
                )
    return Table(rows, shown, "The turn and the tile")


def _tile_worth(played: Turns, control: Turns, unit: str) -> tuple[Estimate, Estimate]:
    (wins, lead), (plain_wins, plain_lead) = played.first_mover(unit), control.first_mover(unit)
    return (wins - plain_wins).gap(), (lead - plain_lead).points(played.per[unit].spare)


def answer(rules: Rules, played: Turns, control: Turns | None, tile: str) -> str:
    """Say what the first mover wins, and claim no advantage that luck could explain."""
    edge = played.edge("game", 0)
    who = "the side that moves first" if rules.teams else "the first mover"
    if edge.holds(0):
        finding = f"{counted(played.tally.games, 'game')} cannot tell that from no advantage at all"
    else:
        finding = f"that is a real {'advantage' if edge.value > 0 else 'disadvantage'}"
    rate = rate_text(played.win_rate("game", 0), 1 / rules.sides)
    sentence = (
        f"Between equal players, {who} wins {rate} of games, "
        f"where par is {par_text(rules.sides)}: {finding}. "
        f"The lead is worth {signed_text(played.points('round', 0))} points a round."
    )
    if control is None:
        return sentence
    return (
        f"{sentence} Here the tiles choose who starts: the holder of the {tile}. Moving first "
        f"alone changes the win rate by {signed_text(control.edge('game', 0), scale=100)} "
        "percentage points, and holding and laying that tile by "
        f"{signed_text(_tile_worth(played, control, 'game')[0], scale=100)}."
    )
