"""The figures, and the page that holds them."""

import base64
import csv
import io
import json
import re
from html.parser import HTMLParser

import pytest
from running import invoke

import dominosim
from dominosim import InputError, StorageError, plots
from dominosim._render.picture import Plot
from dominosim._runs.executors.pool import ThreadPool

pytestmark = pytest.mark.slow

AWKWARD = r"=<script>alert(1)</script> & $\frac$"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.addresses = [], "", []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def experiment(out):
    study = out.with_suffix(".toml")
    study.write_text(
        'title = "Short games"\ncommand = "advantage"\nrules = "muggins"\nagent = "greedy"\n'
        "games = 50\n[sweep]\noptions.target = [50, 100]\n"
    )
    return dominosim.experiment(study, out=out)


COMMANDS = {
    "run": (lambda out: dominosim.run("block", ["greedy", "greedy"], games=1, out=out), 1),
    "tournament": (
        lambda out: dominosim.tournament("block", ["greedy", "random"], games=1, out=out),
        4,
    ),
    "compare": (lambda out: dominosim.compare("muggins", "greedy", "random", out=out), 1),
    "advantage": (lambda out: dominosim.advantage("mexican-train", "greedy", games=1, out=out), 2),
    "tune": (
        lambda out: dominosim.tune("block", against="greedy", win_rate=0.45, games=400, out=out),
        1,
    ),
    "optimize": (lambda out: dominosim.optimize("block", "heuristic", games=200, out=out), 1),
    "experiment": (experiment, 1),
    "ladder": (lambda out: dominosim.ladder("muggins", levels=3, games=20, out=out), 1),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_result_becomes_a_self_contained_page(tmp_path, command):
    play, figures = COMMANDS[command]
    result = play(tmp_path / "stored")
    page = Page(dominosim.report(tmp_path / "stored"))
    assert page.tags.count("img") == figures
    assert all(address.startswith("data:") for address in page.addresses)
    assert result.rules or ("target=50" in page.text and "Short games" in page.text)
    for text in (result.answer, result.command_line, *result.tables):
        assert text in page.text
    for figure in plots.figures(result).values():
        axes = figure.axes[0]
        assert figure.get_suptitle()
        assert axes.get_xlabel()
        assert axes.collections


def test_a_sweep_of_ladders_draws_each_levels_rating(tmp_path):
    (tmp_path / "study.toml").write_text(
        'command = "ladder"\nrules = "muggins"\nlevels = 3\ngames = 20\n[sweep]\nseed = [1, 2]\n'
    )
    result = dominosim.experiment(tmp_path / "study.toml")
    lowest = plots.sweep(result).axes[0].containers[0]
    assert lowest.get_label() == "level 1"
    assert [*lowest[0].get_ydata()] == [*result.table.query("level == 1").rating]


def test_a_plot_draws_the_intervals_of_its_table():
    result = dominosim.run("muggins", ["greedy", "random"], games=100)
    figure = plots.win_rates(result)
    bars = figure.axes[0].collections[0].get_segments()
    drawn = [end for bar in bars for end in bar[:, 0]]
    assert drawn == pytest.approx(result.players[["low", "high"]].to_numpy().ravel())
    assert isinstance(figure, Plot)
    assert figure._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="result of tournament, not that of run"):
        plots.ratings(result)


def test_an_analysis_draws_a_game_and_the_worst_positions_and_names_stay_text(tmp_path):
    dominosim.run("muggins", ["random", "random"], games=2, log="moves", out=tmp_path / "run")
    moves = dominosim.load(tmp_path / "run").moves
    log = moves.assign(name=AWKWARD, game_id=moves.game_id.astype(str) + AWKWARD)
    log.to_csv(tmp_path / "log.csv")
    result = dominosim.analyze(tmp_path / "log.csv", rules="muggins", out=tmp_path / "out")
    page = Page(dominosim.report(tmp_path / "out"))
    assert (page.tags.count("img"), page.tags.count("figcaption")) == (2 + 3, 3)
    html = (tmp_path / "out" / "report.html").read_text()
    assert html.count("</svg>") == 3
    assert "script" not in page.tags
    assert AWKWARD in page.text
    sheet = next(address for address in page.addresses if address.startswith("data:text/csv"))
    assert f"'{AWKWARD}" in base64.b64decode(sheet.partition(",")[2]).decode()
    drawn = plots.win_chance(result).axes[0].lines[0].get_ydata()
    assert [*drawn] == [*result.course.query("seat == 0").chance]


def test_an_agents_name_stays_text(tmp_path):
    def agent(view, rng):
        return view.moves[0]

    agent.__name__ = AWKWARD
    dominosim.tournament("block", [agent, "greedy"], games=10, out=tmp_path)
    page = Page(dominosim.report(tmp_path))
    assert "script" not in page.tags
    assert AWKWARD in page.text
    files = [base64.b64decode(address.partition(",")[2]) for address in page.addresses]
    assert not any(b"<script" in file for file in files if file.startswith(b"<?xml"))
    rows = list(csv.DictReader(io.StringIO(files[-1].decode("utf-8-sig"))))
    assert {row["agent"] for row in rows} == {"'" + AWKWARD, "greedy"}
    assert all(re.match("-?[0-9]", row["margin"]) for row in rows)


def test_the_command_line_saves_plots_and_pages(tmp_path, capsys):
    stored, page = tmp_path / "stored", tmp_path / "new" / "página.html"
    words = ["advantage", "muggins", "greedy", "--games", "99", "--out", str(stored)]
    assert invoke([*words, "--plots", str(tmp_path / "plots")]) == 0
    assert (tmp_path / "plots" / "turn_order.png").read_bytes().startswith(b"\x89PNG")
    capsys.readouterr()
    assert invoke(["report", str(stored), "--out", str(page), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"path": str(page)}
    assert page.read_bytes() == dominosim.report(stored).read_bytes()
    assert "target" in Page(page).text
    assert invoke(words) == 0


def test_a_page_overwrites_nothing_but_a_page(tmp_path):
    stored, precious = tmp_path / "stored", tmp_path / "precious"
    dominosim.run("block", ["greedy", "random"], games=4, out=stored)
    with pytest.raises(InputError, match=r"end in \.html"):
        dominosim.report(stored, out=stored / "run.json")
    precious.write_text("mine")
    (stored / "report.html").symlink_to(precious)
    dominosim.report(stored)
    assert precious.read_text() == "mine"


def test_a_missing_or_damaged_summary_is_named(tmp_path):
    dominosim.compare("muggins", "greedy", "random", out=tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    del summary["tables"]["looks"]
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    with pytest.raises(StorageError, match="damaged"):
        dominosim.report(tmp_path)
    (tmp_path / "summary.json").unlink()
    with pytest.raises(StorageError, match="has not finished"):
        dominosim.report(tmp_path)


def test_one_table_of_a_tournament_has_a_page_of_its_own(tmp_path):
    dominosim.tournament("block", ["greedy", "random"], games=10, out=tmp_path)
    (table,) = dominosim.load(tmp_path).lineups.values()
    assert "dominosim run block greedy random" in Page(dominosim.report(table.folder)).text


def test_the_page_of_an_unfinished_run_says_so(tmp_path, monkeypatch):
    arguments = {"rules": "block", "agents": ["greedy", "random"], "out": tmp_path}
    dominosim.run(**arguments, games=20)
    assert "unfinished" not in Page(dominosim.report(tmp_path)).text

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ThreadPool, "submit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        dominosim.run(**arguments, games=1000)
    text = Page(dominosim.report(tmp_path)).text
    assert "20 games on 10 deals" in text
    assert "This run is unfinished" in text
