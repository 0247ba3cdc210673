"""The table as a new player meets it, on a laptop and on a phone held either way."""

import re

import pytest
from browsing import LAPTOP, PATIENCE, PHONE, SIDEWAYS, deal, phase_of, values
from playwright.sync_api import expect
from running import invoke, run
from test_page import Seat

import dominosim

pytestmark = pytest.mark.slow

DEVICES = {"laptop": LAPTOP, "phone": PHONE, "sideways": SIDEWAYS}
on_every_screen = pytest.mark.parametrize("device", DEVICES.values(), ids=DEVICES)


@pytest.fixture
def sit_down(visit, client):
    """Open the page on a game that has been played until something holds of its state."""

    def open_game(rules, players, until, device=LAPTOP, seed="4", **options):
        seat = Seat(client, rules, ["greedy"] * (players - 1), seed, **options)
        while not until(seat.state):
            seat.step()
        page = visit(client.base_url, **device)
        page.evaluate("(key) => localStorage.setItem('dominosim-game', key)", key_of(seat))
        page.reload()
        phase_of(page)
        return page, seat

    return open_game


def key_of(seat):
    return seat.address.rpartition("/")[2]


def my_turn(state):
    return state["phase"] == "play"


def has_two_places(state):
    return any(len(tile["moves"]) > 1 for tile in state["hand"])


def boxes(page, selector):
    script = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
    return page.eval_on_selector_all(selector, script)


def inside(box, outer):
    starts = all(box[edge] >= outer[edge] - 1 for edge in ("left", "top"))
    return starts and all(box[edge] <= outer[edge] + 1 for edge in ("right", "bottom"))


def overlap(one, other):
    spans = (("left", "right"), ("top", "bottom"))
    return all(min(one[to], other[to]) - max(one[at], other[at]) > 1 for at, to in spans)


def screen_of(page):
    size = page.viewport_size
    return {"left": 0, "top": 0, "right": size["width"], "bottom": size["height"]}


def test_the_address_gives_nothing_away_and_a_stale_link_loses_nothing(visit, client):
    page = visit(client.base_url)
    deal(page, "muggins", 2)
    phase_of(page)
    hand = values(page, "#hand button", "value")
    assert page.url.rstrip("/") == str(client.base_url).rstrip("/")
    expect(visit(page.url).locator("#setup")).to_be_visible()
    other_tab = page.context.new_page()
    other_tab.goto(f"{client.base_url}/#stale")
    phase_of(other_tab)
    assert values(other_tab, "#hand button", "value") == hand
    # A tab whose own game is gone takes up the browser's.
    other_tab.evaluate("sessionStorage.setItem('dominosim-game', 'gone')")
    other_tab.reload()
    expect(other_tab.locator("#hand button")).to_have_count(len(hand))


def test_a_new_deal_asks_before_it_replaces_a_game_in_progress(sit_down):
    page, _ = sit_down("muggins", 2, lambda state: my_turn(state) and state["canUndo"])
    page.click("#new")
    page.select_option("#rules", "block")
    page.once("dialog", lambda question: question.dismiss())
    page.click("#start")
    page.reload()
    expect(page.locator("#preset")).to_have_text("muggins")
    page.click("#new")
    page.once("dialog", lambda question: question.accept())
    deal(page, "block", 2)
    expect(page.locator("#preset")).to_have_text("block")
    page.click("#new")
    expect(page.locator("#seed")).to_have_value("")


def test_the_set_up_labels_seats_by_the_teams_option(visit, client):
    page = visit(client.base_url)
    partner = page.locator("#opponents label", has_text="Partner")
    page.select_option("#players", "4")
    page.click("summary")
    page.select_option("#options [name=teams]", "true")
    expect(partner).to_have_count(1)
    page.select_option("#rules", "dominican")
    expect(partner).to_have_count(1)
    page.select_option("#options [name=teams]", "false")
    expect(partner).to_have_count(0)


def test_a_double_click_plays_one_tile_of_a_chain(sit_down):
    page, _ = sit_down("mexican-train", 4, my_turn)
    expect(page.locator("#prompt")).to_contain_text("Start your opening chain")
    held = page.locator("#hand button").count()
    page.locator("#hand :enabled").first.click()
    expect(page.locator("#prompt")).to_contain_text("opening chain goes on")
    page.locator("#hand :enabled").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    phase_of(page)
    assert page.locator("#hand button").count() == held - 1


@on_every_screen
def test_a_rounds_end_is_itemised_and_enter_does_not_deal_it_away(sit_down, device):
    page, _ = sit_down("dominican", 4, lambda state: state["phase"] == "ended", device)
    expect(page.locator("#reckoning li")).to_have_count(2)
    expect(page.locator("#reckoning")).to_contain_text(re.compile(r"(\d+) pips\+\1"))
    expect(page.locator("#why")).to_contain_text("pips left in all the hands")
    expect(page.locator("#seats").get_by_text("partner")).to_be_visible()
    expect(page.locator("#facts li")).to_have_count(0)
    page.keyboard.press("Enter")
    assert phase_of(page) == "ended"
    page.click("#show-rules")
    expect(page.locator("#rulebook")).to_contain_text("is a capicua. It adds 25.")
    page.keyboard.press("Escape")
    page.keyboard.press("n")
    expect(page.locator("#scores")).to_be_hidden()


@on_every_screen
def test_the_choice_of_a_place_covers_no_button_and_can_be_dismissed(sit_down, device):
    page, seat = sit_down("muggins", 2, has_two_places, device)
    tile = next(tile["tile"] for tile in seat.state["hand"] if len(tile["moves"]) > 1)
    ways = [
        lambda: page.click("#put-back"),
        lambda: page.keyboard.press("Escape"),
        lambda: page.click("#facts"),
    ]
    for dismiss in ways:
        page.click(f"#hand [value='{tile}']")
        [places] = boxes(page, "#places")
        assert places["height"]
        assert inside(places, screen_of(page))
        assert not any(overlap(places, box) for box in boxes(page, "#hint, #undo, #hand svg"))
        dismiss()
        expect(page.locator("#places")).to_be_hidden()


def test_a_hint_by_keyboard_leaves_enter_to_play_it(sit_down):
    def advises_a_later_place(state):
        return has_two_places(state) and any(
            move["name"] == seat.get("/hint")["name"]
            for tile in state["hand"]
            for move in tile["moves"][1:]
        )

    page, seat = sit_down("muggins", 2, my_turn)
    while not advises_a_later_place(seat.state):
        seat.step()
    advice = seat.get("/hint")
    page.reload()
    phase_of(page)
    page.keyboard.press("h")
    expect(page.locator("#hand .advised")).to_be_focused(timeout=PATIENCE)
    page.keyboard.press("Enter")
    expect(page.locator("#places :focus")).to_contain_text(advice["name"])


@on_every_screen
def test_every_end_of_eight_trains_is_in_view_or_on_a_sign(sit_down, device):
    def drew_late(state):
        return (
            my_turn(state) and len(state["turns"]) > 20 and any(t["drawn"] for t in state["hand"])
        )

    page, _ = sit_down("mexican-train-standard", 8, drew_late, device)
    [cloth], ends = boxes(page, "#cloth"), boxes(page, ".place circle")
    assert min(end["width"] for end in ends) >= 24 or device is LAPTOP
    unseen = sum(not inside(end, cloth) for end in boxes(page, ".place text"))
    assert bool(unseen) == (device is not LAPTOP)
    signs = page.locator(".more:visible")
    assert len(re.findall(r"\d+", " ".join(signs.all_inner_texts()))) >= unseen
    assert not any(
        overlap(*pair)
        for pair in zip(
            boxes(page, "#hand .drawn"), boxes(page, "#hand :has(.drawn) > svg"), strict=True
        )
    )
    if unseen:
        page.eval_on_selector("#cloth", "(cloth) => cloth.scrollTo(0, cloth.scrollHeight)")
        top = page.locator(".more[value=top]")
        expect(top).to_contain_text("yours")
        while top.is_visible():
            top.tap()
            page.wait_for_timeout(50)
        assert inside(boxes(page, ".place[data-place='0'] text")[0], cloth)


@on_every_screen
def test_a_full_hand_is_on_the_screen(sit_down, device):
    page, _ = sit_down("mexican-train-standard", 4, my_turn, device)
    parts = boxes(page, "#hand button, #hint, #cloth")
    assert len(parts) == 17
    assert all(inside(box, screen_of(page)) for box in parts)


def test_a_slow_analysis_leaves_the_winner_and_the_log_to_be_read(sit_down):
    page, _ = sit_down("muggins", 2, lambda state: state["phase"] == "over", target=50)
    held = []
    page.route("**/analysis?*", lambda route: held.append(route))
    page.reload()
    expect(page.locator("#notice")).to_contain_text("Still working", timeout=30_000)
    expect(page.locator("#prompt")).to_contain_text("the game.")
    held[0].continue_()
    phase_of(page)
    expect(page.locator("#notice")).to_be_empty()
    expect(page.locator("#prompt")).to_contain_text("the game.")
    expect(page.locator("#turns li").last).to_be_visible()


def test_the_analysis_is_labelled_and_keeps_its_place(sit_down):
    page, seat = sit_down("muggins", 2, lambda state: state["phase"] == "over", target=100)
    rounds = {str(each["round"]) for each in seat.get("/analysis")["decisions"]}
    assert {*page.locator("#graph .round").all_text_contents()} == rounds
    expect(page.locator("#worst b").first).to_have_text(re.compile(r"\d\.\d%$"))
    page.locator("#worst button").first.click()
    expect(page.locator("#key")).to_be_visible()
    words, wide = page.inner_text("#prompt"), page.inner_html("#cloth")
    assert "Better was" in words
    page.reload()
    expect(page.locator("#prompt")).to_have_text(words)
    with page.expect_response(re.compile(r"analysis/\d+\?screen=portrait")):
        page.set_viewport_size(PHONE["viewport"])
    phase_of(page)
    assert (page.inner_text("#prompt"), page.inner_html("#cloth") != wide) == (words, True)


@pytest.mark.parametrize("players", [4, 8])
def test_a_replay_of_trains_fits_a_laptop(visit, tmp_path, players):
    rules = {"rules": "mexican-train-standard", "options": {"rounds": 1}}
    run(tmp_path / "run", agents=["greedy"] * players, games=1, log="moves", **rules)
    assert invoke(["replay", str(tmp_path / "run"), "0", "--html", str(tmp_path / "a.html")]) == 0
    page = visit((tmp_path / "a.html").as_uri(), **LAPTOP)
    expect(page.locator("#round")).to_have_text("Round 1")
    expect(page.locator("#caption")).to_have_text("The engine is [12|12].")
    expect(page.locator("#key")).to_contain_text("blue disc")
    for key in ("Home", "End"):
        page.keyboard.press(key)
        assert all(inside(box, screen_of(page)) for box in boxes(page, "#cloth svg, aside, #key"))
    expect(page.locator("#closing")).to_contain_text(re.compile(r"\+(\d+) \(\1 pips\)"))


def test_no_table_of_a_report_is_much_wider_than_a_laptop(visit, tmp_path):
    run(tmp_path / "run", rules="muggins", games=2, log="moves")
    dominosim.analyze(tmp_path / "run", out=tmp_path / "graded", progress=False)
    page = visit(dominosim.report(tmp_path / "graded").as_uri(), **LAPTOP)
    for summary in page.locator("summary").all():
        summary.click()
    expect(page.locator("details", has_text="mistakes")).to_contain_text(
        "also has position and view"
    )
    assert max(box["width"] for box in boxes(page, "table")) < 1500
