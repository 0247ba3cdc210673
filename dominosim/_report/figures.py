"""The figures of the commands that play games."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter, PercentFormatter

from dominosim._report.canvas import (
    COLOURS,
    GREY,
    RATE_LABEL,
    RATING_LABEL,
    canvas,
    ends,
    forest,
    forest_height,
    legend,
    literal,
    points,
    rate_axis,
    require,
)
from dominosim._store.result import Result

# Past this many agents, a cell is too small for its numbers.
_MOST_NUMBERED = 12


def win_rates(result: Result) -> Figure:
    """Each agent's win rate in a `run`, `tournament`, `optimize` or `exploit`, against par."""
    require(result, "run", "tournament", "optimize", "exploit")
    table = result.table
    labels = list(table.get("version", table["agent"]))
    if len(set(labels)) < len(labels):
        labels = [f"{agent} (player {player})" for player, agent in enumerate(labels)]
    figure, (axes,) = canvas(result, "Win rates", forest_height(labels) + 0.3)
    forest(axes, labels, table, "win_rate")
    rate_axis(axes, "x", RATE_LABEL, result.par)
    legend(figure)
    return figure


def ratings(result: Result) -> Figure:
    """A `tournament`'s ratings, best first."""
    require(result, "tournament")
    table = result.standings
    figure, (axes,) = canvas(result, "Ratings", forest_height(table["agent"]))
    forest(axes, table["agent"], table, "rating")
    axes.set_xlabel(RATING_LABEL)
    return figure


def head_to_head(result: Result) -> Figure:
    """A `tournament`'s matrix of each agent against each other."""
    require(result, "tournament")
    place = {agent: index for index, agent in enumerate(result.standings["agent"])}
    pairs, size = result.head_to_head, len(place)
    rows, columns = pairs["agent"].map(place), pairs["opponent"].map(place)
    shares, lows, highs = ends(pairs, "win_rate")
    matrix = np.full((size, size), np.nan)
    matrix[rows, columns] = shares
    title = "Head to head" + (", with 95% intervals" if size <= _MOST_NUMBERED else "")
    figure, (axes,) = canvas(result, title, min(1.8 + 0.6 * size, 9))
    figure.set_figwidth(max(figure.get_figwidth(), min(3.5 + 0.75 * size, 12.5)))
    image = axes.pcolormesh(matrix, cmap="PuOr", vmin=0, vmax=1, edgecolors="white")
    figure.colorbar(image, format=PercentFormatter(1), label="the row's share of wins")
    if size <= _MOST_NUMBERED:
        for row, column, share, low, high in zip(rows, columns, shares, lows, highs, strict=True):
            axes.text(
                column + 0.5,
                row + 0.5,
                "no wins"
                if np.isnan(share)
                else f"{share:.1%}\n{100 * low:.1f}\u2013{100 * high:.1f}",
                color="white" if share < 0.13 or share > 0.78 else "black",
                fontsize=8,
                ha="center",
                va="center",
            )
    middles = np.arange(size) + 0.5
    axes.set_xticks(middles, [str(index + 1) for index in range(size)])
    axes.set_yticks(middles, [literal(f"{index + 1}. {agent}") for agent, index in place.items()])
    axes.set(xlabel="opponent", ylim=(size, 0))
    axes.grid(False)
    return figure


def evidence(result: Result) -> Figure:
    """How the interval of a `compare` narrowed, look by look."""
    require(result, "compare")
    looks, (agent, opponent) = result.looks, result.outcome[["agent", "opponent"]].iloc[0]
    figure, (axes,) = canvas(result, f"{agent} against {opponent}: the evidence at each look", 4.5)
    rate, low, high = ends(looks, "win_rate")
    label = "95% interval, valid at every look"
    axes.fill_between(looks["games"], low, high, color=COLOURS[0], alpha=0.2, lw=0, label=label)
    axes.plot(looks["games"], rate, color=COLOURS[0], label="win rate so far")
    points(axes, looks["games"].tail(1), looks.tail(1), "win_rate", series=1, label="at the stop")
    rate_axis(axes, "y", f"games won by {literal(agent)}", result.par)
    for edge, name in ((-result.margin, "par ± margin"), (result.margin, None)):
        axes.axhline(result.par + edge, color=GREY, linestyle=":", linewidth=1, label=name)
    # The first looks rule out almost nothing, and would flatten the ones that decide.
    room = 5 * max(high[-1] - result.par, result.par - low[-1], result.margin)
    axes.set(xscale="log", xlabel="games played")
    axes.set_ylim(max(result.par - room, -0.02), min(result.par + room, 1.02))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    few = looks["games"].iloc[-1] < 100
    axes.xaxis.set_minor_formatter("{x:,.0f}" if few else NullFormatter())
    legend(figure)
    return figure


def _single_rounds(result: Result) -> bool:
    return np.allclose(result.turn_orders["points"], result.rounds["points"])


def turn_order(result: Result) -> Figure:
    """The win rate and the points of each turn order in an `advantage`, per game and per round."""
    require(result, "advantage")
    figure, (rates, leads) = canvas(result, "The worth of each turn order", 4.3, panels=2)
    tables = {"per game": result.turn_orders, "per round": result.rounds}
    if _single_rounds(result):
        del tables["per round"]
    for series, (label, table) in enumerate(tables.items()):
        turns = table["turn_order"]
        shifted = turns + 0.16 * (series - (len(tables) - 1) / 2)
        points(rates, shifted, table, "win_rate", series, label=label)
        points(leads, shifted, table, "points", series)
    rate_axis(rates, "y", "won, with 95% interval", result.par)
    leads.axhline(0, color=rates.lines[-1].get_color(), linestyle="--", linewidth=1)
    leads.set_ylabel("points ahead of the other sides")
    for axes in (rates, leads):
        axes.set(xlabel="turn order (0 moves first)", xticks=turns, xlim=(-0.5, len(turns) - 0.5))
    legend(figure)
    return figure


def turn_and_tile(result: Result) -> Figure:
    """An `advantage`'s split between moving first and holding the tile that gives the move."""
    table = result.split.query("per == 'game'") if _single_rounds(result) else result.split
    names = {"move": "moving first", "tile": "holding the tile", "both": "both"}
    labels = [f"{names[part]}, per {unit}" for unit, part in table[["per", "part"]].to_numpy()]
    figure, (axes,) = canvas(result, "The turn and the tile", forest_height(labels))
    forest(axes, labels, table, "edge")
    rate_axis(axes, "x", "win rate above par, with 95% interval", 0)
    return figure


def tuning(result: Result) -> Figure:
    """The skills that a `tune` tried, and the one that it confirmed."""
    require(result, "tune")
    person = getattr(result, "person", None)
    title = f"{person} against the bot" if person else f"The bot against {result.against}"
    figure, (axes,) = canvas(result, title, 4.5)
    probes = result.probes.sort_values("skill")
    points(axes, probes["skill"], probes, "win_rate", label="search", linestyle=":")
    points(axes, [result.skill], result.outcome, "win_rate", 1, label="confirmation", ms=7)
    axes.axhline(result.target, color=COLOURS[2], linewidth=1, label="target")
    rate_axis(axes, "y", RATE_LABEL, result.par)
    axes.set(xlabel="skill", xlim=(-0.03, 1.03))
    legend(figure)
    return figure


def levels(result: Result) -> Figure:
    """The confirmed ratings of a `ladder`, against even steps."""
    require(result, "ladder")
    table = result.levels.iloc[::-1]
    labels = [f"{level}. {agent}" for level, agent in table[["level", "agent"]].to_numpy()]
    figure, (axes,) = canvas(result, "The ladder, on fresh deals", forest_height(labels) + 0.3)
    forest(
        axes, labels, table.rename(columns={"low": "rating_low", "high": "rating_high"}), "rating"
    )
    span = table["rating"].iloc[[0, -1]]
    axes.plot(span, [0, len(table) - 1], color=GREY, linestyle="--", lw=1, label="even steps")
    axes.set_xlabel(RATING_LABEL)
    legend(figure)
    return figure


def learning_curve(result: Result) -> Figure:
    """How the network of a `learn` grew stronger, and its confirmation."""
    require(result, "learn")
    figure, (axes,) = canvas(result, f"Learning, against {result.opponent}", 4.5)
    curve = result.curve
    points(axes, curve["training_games"], curve, "win_rate", label="in training", linestyle=":")
    points(axes, [result.training_games], result.outcome, "win_rate", 1, label="confirmation", ms=7)
    rate_axis(axes, "y", RATE_LABEL, result.par)
    axes.set(xscale="log", xlabel="games trained on")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
    legend(figure)
    return figure
