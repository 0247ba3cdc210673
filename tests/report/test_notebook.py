"""How results, runs, replays and progress show in a notebook."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from running import run

import dominosim

HOSTILE = '<script>alert("$x$")</script></iframe>'


def rogue(view, rng):
    return view.moves[0]


rogue.__name__ = HOSTILE


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folder = tmp_path_factory.mktemp("<img src=x>")
    return run(folder, agents=[rogue, "greedy"], games=20, log="moves")


def shown(value):
    return BeautifulSoup(value._repr_html_(), "html.parser")


def test_a_result_is_its_tables_and_its_plot(result):
    page = shown(result)
    assert [row("td")[1].text for row in page.table.find_all("tr")[1:]] == [HOSTILE, "greedy"]
    assert [image["src"][:11] for image in page.find_all("img")] == ["data:image/"]
    assert result.answer in page.text
    assert not page.find("pre")


def test_a_run_says_what_it_holds(result, tmp_path):
    def contents(folder):
        rows = shown(dominosim.load(folder)).find_all("tr")[1:]
        return {row.td.text: row.find_all("td")[-1].text for row in rows}

    assert set(contents(result.folder).values()) == {"yes"}
    dominosim.tournament("block", ["greedy", "random"], games=4, out=tmp_path, progress=False)
    [(name, holds)] = contents(tmp_path).items()
    assert "4 games" in holds
    assert contents(tmp_path / name)[".choices()"] == "needs --log moves"


def test_users_text_stays_text(result):
    stored = dominosim.load(result.folder)
    for value in (result, stored, stored.hands()):
        page = shown(value)
        assert HOSTILE in page.text
        assert not page.select("script, img[src=x]")
        assert "mathjax_ignore" in page.div["class"]


def test_a_replay_is_the_page_that_steps_through_it_in_a_frame(result, tmp_path, monkeypatch):
    [frame] = shown(dominosim.replay(result.folder, 3)).children
    assert frame["sandbox"] == ["allow-scripts"]
    assert len(BeautifulSoup(frame["srcdoc"], "html.parser").find_all("script")) == 2
    run(tmp_path, games=1, log="moves", options={"rounds": 9})
    monkeypatch.setattr("dominosim._game.replays.replay._MOST_STEPS_A_CELL", 10)
    page = shown(dominosim.replay(tmp_path, 0))
    assert page.p.text == "These are the first 1 of its 9 rounds."
    assert '"round":1' not in page.iframe["srcdoc"]


@pytest.mark.slow
def test_progress_is_a_bar_in_the_cell_that_leaves_no_trace():
    code = """
import dominosim, dominosim._runs.progress as progress
progress._QUIET_SECONDS = 0
done = dominosim.run("block", ["greedy", "random"], games=100, out=None, log="games", threads=1)"""
    notebook, drawn = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), []

    class Watching(NotebookClient):
        def process_message(self, message, *where):
            drawn.append(message["content"].get("data", {}).get("text/html", ""))
            return super().process_message(message, *where)

    Watching(notebook).execute()
    assert any('max="100"></progress>' in each for each in drawn)
    outputs = notebook.cells[0].outputs
    assert not any(each.get("data") or "games" in each.get("text", "") for each in outputs)
