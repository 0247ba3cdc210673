"""Which setting of a sweep of `advantage` is fairest, and which cannot be told from it."""

from collections.abc import Sequence

from dominosim._base.text import counted, listed
from dominosim._commands.experiment.file import OPTION
from dominosim._commands.experiment.plans import SweptRun, describe
from dominosim._commands.experiment.summary import one_type_a_column
from dominosim._stats.formatting import columns
from dominosim._stats.intervals import ALPHA, Estimate, normal_quantile
from dominosim._store.result import Result, ResultTable, tables_of

_MOST_NAMED = 8


def fairest(
    runs: Sequence[SweptRun], results: Sequence[Result], swept: list[str]
) -> tuple[ResultTable, str]:
    """Where rule options are swept, they are compared within each value of the other keys."""
    keys = list(runs[0].point)
    compared = [key for key in keys if key.startswith(OPTION)] or keys
    groups: dict[str, list[int]] = {}
    for index, run in enumerate(runs):
        others = {key: value for key, value in run.point.items() if key not in compared}
        groups.setdefault(describe(others), []).append(index)
    rows, sentences = {}, []
    for group, members in groups.items():
        gaps = {index: _unfairness(results[index], len(members)) for index in members}
        best = min(gaps, key=lambda index: gaps[index].value)
        level = [i for i in members if i != best and gaps[i].low <= gaps[best].high]
        for index in members:
            rows[index] = {
                **dict(zip(swept, runs[index].point.values(), strict=True)),
                **columns("unfairness", gaps[index]),
                "fairest": index == best,
                "may_be_fairest": index == best or index in level,
                "run": runs[index].name,
            }
        names = {
            i: describe({k: runs[i].point[k] for k in compared}).replace(OPTION, "")
            for i in members
        }
        if len(members) > 1:
            sentences.append(_sentence(group, names[best], gaps[best], [names[i] for i in level]))
    more = ["The table `fairness` has the rest."] * (len(sentences) > _MOST_NAMED)
    table = ResultTable(one_type_a_column([rows[index] for index in sorted(rows)]))
    return table, " ".join([*sentences[:_MOST_NAMED], *more])


def _unfairness(result: Result, settings: int) -> Estimate:
    """The farthest that any turn order's win rate is from par.

    The intervals are widened so that all those of the comparison hold together 19 times in 20.
    """
    sides = round(1 / result.par)
    rows = tables_of(result)["turn_orders"].rows[: 1 if sides == 2 else sides]  # the rest mirror it
    wider = normal_quantile(ALPHA / (settings * len(rows))) / normal_quantile()
    gaps = []
    for row in rows:
        low, high = (row["edge"] + wider * (row[end] - row["win_rate"]) for end in ("low", "high"))
        gaps.append((abs(row["edge"]), max(low, -high, 0.0), max(-low, high)))
    return Estimate(*map(max, zip(*gaps, strict=True)))


def _sentence(group: str, best: str, gap: Estimate, level: list[str]) -> str:
    opening = f"With {group}, the" if group else "The"
    points = "{:.2f} percentage points ({:.2f} to {:.2f})".format(*(100 * each for each in gap))
    rest = "Every other is clearly less fair."
    if level:
        others = [counted(len(level) - _MOST_NAMED, "other")] * (len(level) > _MOST_NAMED)
        rest = f"These games cannot tell it from {listed([*level[:_MOST_NAMED], *others], 'or')}."
    return (
        f"{opening} fairest setting is {best or 'the preset'}, where win rates are up to {points}"
        f" from par. {rest}"
    )
