"""A round robin's tables, and the sentence that says who is best."""

import math

from dominosim._questions.cells import (
    columns,
    duration_text,
    par_text,
    rate_text,
    signed_text,
)
from dominosim._result import Table, digits_for, percent
from dominosim._stats.intervals import Estimate
from dominosim._stats.league import League
from dominosim._text import listed


class Standings:
    """The agents of a finished league, best first."""

    def __init__(self, league: League, names: list[str]) -> None:
        self._league, self._names = league, names
        self._ratings = league.ratings()
        self._leads = league.clear_leads()
        self._wins = [league.wins(agent).share() for agent in range(league.agents)]
        self._order = sorted(range(league.agents), key=lambda agent: -self._wins[agent].value)
        self._rank = {agent: place + 1 for place, agent in enumerate(self._order)}

    def overall(self, costs: list[float]) -> Table:
        rows, shown = [], []
        for agent in self._order:
            rating, margin = self._ratings.rating(agent), self._league.margin(agent)
            beaten = [self._rank[other] for other in self._order if (agent, other) in self._leads]
            rows.append(
                {
                    "agent": self._names[agent],
                    "rank": self._rank[agent],
                    **columns("win_rate", self._wins[agent]),
                    **columns("rating", rating),
                    **columns("margin", margin),
                    "clearly_above": len(beaten),
                    "seconds_per_move": costs[agent],
                }
            )
            shown.append(
                {
                    "#": str(self._rank[agent]),
                    "agent": self._names[agent],
                    "rating": signed_text(rating, digits=0),
                    "win rate": rate_text(self._wins[agent]),
                    "margin": signed_text(margin),
                    "per move": duration_text(costs[agent]),
                    "clearly above": _spans(beaten),
                }
            )
        return Table(rows, shown, "Standings, with 95% intervals")

    def head_to_head(self) -> Table:
        rows, shown = [], []
        for agent in self._order:
            cells = {"#": str(self._rank[agent]), "agent": self._names[agent]}
            for other in self._order:
                cell = f"v {self._rank[other]}"
                if other == agent:
                    cells[cell] = "-"
                    continue
                share = self._league.head_to_head(agent, other)
                cells[cell] = _share_text(share)
                rows.append(
                    {
                        "agent": self._names[agent],
                        "opponent": self._names[other],
                        **columns("win_rate", share),
                        **columns("margin", self._league.margin(agent, other)),
                        **columns("rating_gap", self._ratings.gap(agent, other)),
                        "clear": bool({(agent, other), (other, agent)} & self._leads),
                    }
                )
            shown.append(cells)
        return Table(rows, shown, "Head to head: the row's share of the two agents' wins")

    def answer(self) -> str:
        best, *others = self._order
        rivals = [self._names[other] for other in others if (best, other) not in self._leads]
        record = (
            f"wins {rate_text(self._wins[best])} of its games, where par is "
            f"{par_text(self._league.sides)}"
        )
        if not rivals:
            return (
                f"{self._names[best]} is the best of these agents: it {record}, and its lead over "
                "each of the others is more than luck."
            )
        return (
            f"No agent is clearly the best: {self._names[best]} {record}, but these games cannot "
            f"tell it from {listed(rivals, 'or')}. More games may."
        )

    def notes(self) -> list[str]:
        notes = [
            f"{self._names[lower]} ranks below {self._names[higher]} yet really beats it head to "
            "head, so the ranking depends on who else plays."
            for lower, higher in self._league.upsets()
        ]
        for agent in self._order:
            if self._wins[agent].value in (0, 1):
                fate, side = ("won", "higher") if self._wins[agent].value else ("lost", "lower")
                notes.append(
                    f"{self._names[agent]} {fate} every game, so its true rating may be far {side}."
                )
        return [
            *notes,
            "The margin is the points a game by which an agent does better than its opponents. "
            '"Clearly above" allows for the number of comparisons.',
        ]


def _share_text(share: Estimate) -> str:
    if math.isnan(share.value):
        return "no wins"
    digits = digits_for(share.low, share.high)
    return f"{percent(share.value, digits)} ±{100 * share.reach:.{digits}f}"


def _spans(ranks: list[int]) -> str:
    if len(ranks) > 2 and ranks[-1] - ranks[0] == len(ranks) - 1:
        return f"{ranks[0]} to {ranks[-1]}"
    return ", ".join(map(str, ranks)) or "-"
