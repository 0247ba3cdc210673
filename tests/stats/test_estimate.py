"""`estimate`: its means, the coverage of its intervals, its batches and its plot."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from dominosim import InputError, estimate, plots
from dominosim._stats import estimate as estimating

TRIALS = 2000


def trials(deals, sizes, kind):
    """Rows of many independent groups, whose true mean is returned too."""
    rng = np.random.default_rng([deals, len(sizes), len(kind)])
    cells = TRIALS * deals
    counts = {
        "equal": np.full(cells, 4),
        "uneven": rng.geometric(1 / 4, cells),
    }[sizes]
    deal = np.repeat(np.arange(cells), counts)
    luck = rng.normal(size=cells)[deal]
    values, truth = {
        "points": (3 * luck + rng.normal(size=len(deal)), 0),
        "skewed": (rng.exponential(size=cells)[deal] + rng.normal(size=len(deal)) / 2, 1),
        "win": (luck > 0, 0.5),
        "rare win": (rng.random(cells)[deal] < 0.05, 0.05),
        "mixed wins": (luck + rng.normal(size=len(deal)) > 0, 0.5),
    }[kind]
    return pd.DataFrame({"deal_id": deal % deals, "trial": deal // deals, "y": values}), truth


@pytest.mark.parametrize("kind", ["points", "skewed", "win", "rare win", "mixed wins"])
@pytest.mark.parametrize("sizes", ["equal", "uneven"])
@pytest.mark.parametrize("deals", [2, 3, 5, 12, 150])
def test_intervals_cover_with_correlated_rows_and_few_deals(deals, sizes, kind):
    rows, truth = trials(deals, sizes, kind)
    found = estimate(rows, "y", by="trial")
    covered = ((found.low <= truth) & (truth <= found.high)).mean()
    assert covered > 0.93
    assert covered < 0.975 or deals < 150


def test_with_a_row_a_deal_it_is_students_interval_and_repeating_rows_changes_nothing():
    rows = pd.DataFrame({"deal_id": range(500), "y": np.random.default_rng(0).normal(1e9, 1, 500)})
    once, tenfold = (estimate(pd.concat([rows] * n), "y") for n in (1, 10))
    assert list(once) == ["y", "low", "high", "rows", "deals"]
    low, high = ttest_1samp(rows.y, 0).confidence_interval()
    assert once.high[0] - once.low[0] == pytest.approx(high - low, rel=0.005)
    pd.testing.assert_frame_equal(tenfold, once.assign(rows=5000), rtol=1e-14)


@pytest.fixture
def rows():
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "deal_id": np.sort(rng.integers(300, size=3000)),
            "agent": pd.Categorical.from_codes(rng.integers(2, size=3000), ["z", "$a$", "unused"]),
            "doubles": rng.choice([0, 1, 2, np.nan], 3000),
            "y": np.where(rng.random(3000) < 0.1, np.nan, rng.normal(size=3000)),
        }
    )


def test_means_and_counts_are_those_of_pandas(rows):
    by = ["agent", "doubles"]
    groups = rows.dropna(subset="y").groupby(by, observed=True, dropna=False)
    expected = groups.agg(y=("y", "mean"), rows=("y", "size"), deals=("deal_id", "nunique"))
    found = estimate(rows, "y", by=by).drop(columns=["low", "high"])
    pd.testing.assert_frame_equal(found, expected.reset_index())
    cut = estimate(rows, "y", by=pd.cut(rows.deal_id, [-1, 99, 299]))
    assert cut.deals.tolist() == [100, 200]


def test_batches_give_the_same_however_they_are_cut(rows, monkeypatch):
    whole = estimate(rows, "y", by="agent")
    in_order, shuffled = (
        [each[start : start + 170] for start in range(0, 3170, 170)]
        for each in (rows, rows.sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(estimate(iter(shuffled), "y", by="agent"), whole)
    monkeypatch.setattr(estimating, "_MOST_CELLS", 50)
    pd.testing.assert_frame_equal(estimate(in_order, "y", by="agent"), whole)
    with pytest.raises(InputError, match="in order of deal_id"):
        estimate(shuffled, "y", by="agent")


def test_one_deal_bounds_nothing_and_deals_that_agree_do_not_prove_much():
    rows = pd.DataFrame({"deal_id": range(6), "key": [0, 1, 1, 2, 2, 2], "y": [5, 7, 7, 1, 9, 4]})
    points, wins = (estimate(each, "y", by="key") for each in (rows, rows.assign(y=True)))
    assert (points.low[0], points.high[0], wins.low[0], wins.high[0]) == (-np.inf, np.inf, 0, 1)
    assert points.low[1] < 0
    assert wins.low[2] < 0.3
    assert estimate(rows[:0], "y", by="key").empty


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda rows: estimate(rows, "double"), "Did you mean 'doubles'"),
        (lambda rows: estimate(rows, "y", by=["agents"]), "Did you mean 'agent'"),
        (lambda rows: estimate(rows, "agent"), "not a number"),
        (lambda rows: estimate(rows, "y", by="y"), "two columns named 'y'"),
        (lambda rows: estimate(rows.assign(y=np.inf), "y"), "infinite"),
        (lambda rows: estimate(rows[["y"]], "y"), "need a deal_id"),
        (lambda rows: estimate([rows], "y", by=rows.agent), "takes names"),
        (lambda rows: estimate(rows.y, "y"), "got Series"),
        (lambda rows: estimate([], "y"), "no rows"),
        (lambda rows: plots.estimates(rows), "that dominosim.estimate returns"),
        (lambda rows: plots.estimates(estimate(rows, "y", by=["agent", "deal_id"])), "8 series"),
    ],
)
def test_a_mistake_is_named(rows, ask, cause):
    with pytest.raises(InputError, match=cause):
        ask(rows)


@pytest.mark.parametrize("by", [None, "agent", ["doubles", "agent"], ["agent", "doubles"]])
def test_the_plot_draws_every_mean_with_its_interval(rows, by):
    table = estimate(rows.dropna(), "y", by=by)
    figure = plots.estimates(table, r"$\nonsense$", par=0)
    bars = [bar for each in figure.axes[0].containers for bar in each[2][0].get_segments()]
    drawn = sorted(bar[:, 1].tolist() for bar in bars)
    np.testing.assert_allclose(drawn, sorted(table[["low", "high"]].to_numpy().tolist()))
    assert figure._repr_png_()
