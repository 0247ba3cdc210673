"""The pages, in a real browser."""

import pytest
from browsing import PATIENCE, PHONE, deal, phase_of, values
from playwright.sync_api import expect
from running import invoke, run, wait_for

import dominosim

pytestmark = pytest.mark.slow


def by_mouse(page, move, choice):
    page.click(f"#hand [value='{move.tile}']")
    if choice is not None:
        page.click(f"#cloth .open[data-place='{move.place}']")


def by_touch(page, move, choice):
    page.tap(f"#hand [value='{move.tile}']")
    if choice is not None:
        page.locator("#places button").nth(choice).tap()


def by_keyboard(page, move, choice):
    for _ in range(page.locator("#hand button").count() + 1):
        if values(page, "#hand :focus", "value") == [str(move.tile)]:
            break
        page.keyboard.press("ArrowRight")
    for key in ["Enter"] if choice is None else ["Enter", *["ArrowRight"] * choice, "Enter"]:
        page.keyboard.press(key)


@pytest.mark.parametrize(
    ("rules", "players", "options", "way", "device"),
    [
        ("muggins", 2, {"target": 50}, by_mouse, {}),
        ("block", 2, {"hand": 10}, by_keyboard, {}),
        ("mexican-train-standard", 4, {"rounds": 2, "set": 9, "hand": 7}, by_touch, PHONE),
    ],
)
def test_a_whole_game_and_its_analysis(visit, client, rules, players, options, way, device):
    page = visit(client.base_url, **device)
    game, choices = deal(page, rules, players, **options), []
    while (phase := phase_of(page)) != "over":
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        if phase == "ended":
            expect(page.locator("#reckoning li")).to_have_count(players)
            page.keyboard.press("n")
            continue
        while game.turn != 0:
            game.play(game.ask("greedy"))
        assert {*values(page, "#hand :enabled", "value")} == {str(m.tile) for m in game.moves}
        marked = {*map(int, values(page, "#cloth .open", "data-place"))}
        assert marked >= {move.place for move in game.moves if game.ends}
        move = max(game.moves, key=lambda move: sum(m.tile == move.tile for m in game.moves))
        rivals = [each for each in game.moves if each.tile == move.tile]
        choices += [len(rivals)] * (len(game.moves) > 1)
        way(page, rivals[-1], len(rivals) - 1 or None)
        game.play(rivals[-1])
    if not game.over:
        game.playout("greedy")
    assert max(choices) > 1
    assert page.locator(".score").all_inner_texts() == [*map(str, game.scores)]
    expect(page.locator("#summary")).to_contain_text(f"In {len(choices)} choices")
    expect(page.locator("#graph .line")).to_be_visible()
    page.locator("#worst button").first.click()
    expect(page.locator("#prompt")).to_contain_text("Better was")
    expect(page.locator("#hand .regretted")).to_have_count(1)
    for _ in choices:
        page.keyboard.press("ArrowRight")
    expect(page.locator("#prompt")).to_contain_text("the game.")
    expect(page.locator("#later")).to_be_disabled()


def test_a_hint_a_reload_and_an_undo(visit, client):
    page = visit(client.base_url)
    deal(page, "mexican-train", 2)
    phase_of(page)
    dealt = values(page, "#hand button", "value")
    page.keyboard.press("h")
    page.locator("#hand .advised").click(timeout=PATIENCE)
    phase_of(page)
    table = page.inner_html("#cloth")
    assert values(page, "#hand button", "value") != dealt
    page.reload()
    phase_of(page)
    assert page.inner_html("#cloth") == table
    page.keyboard.press("u")
    phase_of(page)
    assert values(page, "#hand button", "value") == dealt


def until_it_thinks(page, slow):
    """Play on until the slow agent has a choice to make."""
    calls = slow.calls

    def step():
        for choice in ("#places button", "#hand :enabled"):
            if page.locator(f"#game[aria-busy=false] {choice}").count():
                return page.locator(choice).first.click()

    wait_for(lambda: step() or slow.calls > calls)


def test_an_agent_that_hangs_is_named_and_holds_up_nothing(visit, serve, slow):
    with serve([slow.spec]) as client:
        page = visit(client.base_url)
        deal(page, "muggins", 2, slow.spec)
        until_it_thinks(page, slow)
        for _ in range(5):
            with page.expect_request(lambda sent: sent.method == "POST"):
                page.reload()
        expect(page.locator("#notice")).to_have_text(
            "Ada (agent) is still thinking.", timeout=30_000
        )
        assert slow.calls == 1
        page.click("#new")
        page.once("dialog", lambda question: question.accept())
        deal(page, "block", 2)
        expect(page.locator("#preset")).to_have_text("block", timeout=PATIENCE)
        assert phase_of(page) == "play"


def test_a_game_goes_on_after_an_agent_fails_and_a_restart_lists_new_agents(
    visit, serve, slow, monkeypatch
):
    monkeypatch.setenv("DOMINOSIM_EXEC_TIMEOUT", "1")
    with serve([slow.spec]) as client:
        page = visit(client.base_url)
        deal(page, "muggins", 2, slow.spec)
        until_it_thinks(page, slow)
        expect(page.locator("#trouble")).to_contain_text("slow.py:agent gave no", timeout=PATIENCE)
        expect(page.locator("#prompt")).to_have_text("Ada has not moved.")
        turns = page.locator("#turns li").count()
        page.click("#stand-in")
        assert phase_of(page) == "play"
        expect(page.locator("#turns li")).to_have_count(turns + 1)
    with serve(["bot:skill=0.25"], port=client.base_url.port):
        page.click("#new")
        own = page.locator("optgroup[label='Your agents'] option")
        expect(own).to_have_text(["bot:skill=0.25"])


def test_a_lost_game_and_bad_rules_are_explained_as_text(visit, client):
    page = visit(client.base_url)
    page.evaluate("localStorage.setItem('dominosim-game', 'forgotten')")
    page.reload()
    expect(page.locator("#refusal")).to_contain_text("no longer has this game")
    page.click("summary")
    page.fill("#options [name=hand]", "<b>7")
    page.click("#start")
    expect(page.locator("#refusal")).to_contain_text("got '<b>7'")


def test_a_replay_is_one_file_that_steps_through_the_game(visit, tmp_path):
    def agent(view, rng):
        return view.moves[0]

    agent.__name__ = "</script><b>$x"
    run(tmp_path / "run", agents=[agent] * 2, games=1, log="moves", options={"rounds": 2})
    assert invoke(["replay", str(tmp_path / "run"), "0", "--html", str(tmp_path / "a.html")]) == 0
    game, page = dominosim.replay(tmp_path / "run", 0), visit((tmp_path / "a.html").as_uri())

    def shows(position):
        tiles = {move.tile for arm in position.layout for move in arm} | {position.first_tile}
        tiles = tiles.union(*position.hands) - {None}
        return sorted(values(page, "[data-tile]", "data-tile")) == sorted(map(str, tiles))

    assert shows(game[0])
    for position in game[1:6]:
        page.click("#next")
        assert shows(position)
    expect(page.locator("#caption")).to_contain_text(agent.__name__)
    expect(page.locator("#picture")).to_contain_text(agent.__name__)
    page.select_option("#round", label="Round 2")
    assert shows(game.at(1, 0))
    page.keyboard.press("End")
    assert shows(game[-1])
    expect(page.locator("#closing")).to_contain_text("After 2 rounds")
