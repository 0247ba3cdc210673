"""Plots name things as the tables do, in any script."""

import io
import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from running import run

import dominosim
from dominosim import plots
from dominosim._render import fonts

STUDY = """
title = "Who goes first"
command = "advantage"
rules = "block"
agent = "greedy"
games = 20
sweep.options.target = [30, 60]
"""


def test_a_sweep_keeps_its_title_and_counts_turns_from_0(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    figure = plots.sweep(dominosim.experiment(tmp_path / "study.toml", progress=False))
    assert figure.get_suptitle() == "Who goes first"
    assert {"turn order 0", "turn order 1"} <= {t.get_text() for t in figure.legends[0].texts}


def test_turn_orders_are_plotted_at_their_numbers_in_the_table():
    result = dominosim.advantage("block", "greedy", players=3, games=20, progress=False)
    assert list(plots.turn_order(result).axes[0].get_xticks()) == [0, 1, 2]


@pytest.fixture
def newly_installed_font(tmp_path, monkeypatch):
    """A font with two Chinese characters, which Matplotlib has not listed."""
    builder, glyphs = FontBuilder(1000), [".notdef", "blank"]
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap(dict.fromkeys(map(ord, "骨牌"), "blank"))
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in glyphs})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "A Test Sans", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "test.ttf")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(tmp_path / "test.ttf")])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", font_manager.fontManager.ttflist[:])
    fonts._installed.cache_clear()
    yield
    fonts._installed.cache_clear()
    fonts._family_with.cache_clear()


@pytest.mark.usefixtures("newly_installed_font")
def test_a_chinese_name_finds_an_installed_font():
    def 骨牌(view, rng):
        return view.moves[0]

    figure = plots.win_rates(run(agents=[骨牌, "greedy"], games=2))
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        figure.savefig(io.BytesIO(), format="png")
    assert "A Test Sans" in figure.axes[0].get_yticklabels()[0].get_fontfamily()


def test_a_head_to_head_cell_has_the_interval_that_its_plot_has():
    result = dominosim.tournament("muggins", ["heuristic", "random"], games=100, progress=False)
    low, high = (f"{100 * end:.1f}" for end in result.head_to_head.loc[0, ["low", "high"]])
    assert f"({low} to {high}%)" in str(result).partition("Head to head")[2]
    assert f"{low}\u2013{high}" in plots.head_to_head(result).axes[0].texts[0].get_text()
