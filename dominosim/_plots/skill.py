"""The figure of a search for a bot's skill."""

from matplotlib.figure import Figure

from dominosim._plots.canvas import COLOURS, RATE_LABEL, canvas, legend, points, rate_axis, require
from dominosim._result import Result


def tuning(result: Result) -> Figure:
    """The skills that a `tune` tried, and the one that it confirmed."""
    require(result, "tune")
    figure, (axes,) = canvas(result, f"The bot against {result.against}", 4.5)
    probes = result.probes.sort_values("skill")
    points(axes, probes["skill"], probes, "win_rate", label="search", linestyle=":")
    points(axes, [result.skill], result.outcome, "win_rate", 1, label="confirmation", ms=7)
    axes.axhline(result.target, color=COLOURS[2], linewidth=1, label="target")
    rate_axis(axes, "y", RATE_LABEL, result.par)
    axes.set(xlabel="skill", xlim=(-0.03, 1.03))
    legend(figure)
    return figure
