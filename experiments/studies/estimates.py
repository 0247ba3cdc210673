"""`dominosim.estimate` in the published tables' columns, and for ratios and slopes too."""

import pandas as pd

import dominosim

Columns = dict[str, float]


def mean(name: str, rows: pd.DataFrame, values: pd.Series) -> Columns:
    """Of a value for each of the rows. Without any, it is NaN."""
    found = dominosim.estimate(rows[["deal_id"]].assign(value=values), "value").reindex([0])
    return {name: found.value[0], f"{name}_low": found.low[0], f"{name}_high": found.high[0]}


def ratio(name: str, rows: pd.DataFrame, above: pd.Series, below: pd.Series) -> Columns:
    """The ratio of two means over the same rows, by the delta method."""
    scale = below.mean() or float("nan")
    value = above.mean() / scale
    return mean(name, rows, value + (above - value * below) / scale)


def slope(
    name: str, rows: pd.DataFrame, x: str, y: str, within: list[str] | None = None
) -> Columns:
    """The least-squares slope. With `within`, rows are compared only where those columns agree."""
    pairs = rows[[x, y]].astype(float)
    pairs -= pairs.groupby([rows[k] for k in within]).transform("mean") if within else pairs.mean()
    return ratio(name, rows, pairs[x] * pairs[y], pairs[x] ** 2)
