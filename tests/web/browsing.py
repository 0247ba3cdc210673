"""What the tests in a real browser share."""

from dominosim import Game

LAPTOP = {"viewport": {"width": 1280, "height": 680}}
PHONE = {"viewport": {"width": 360, "height": 680}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 340}}
PATIENCE = 300_000  # milliseconds, since an agent may have to be compiled


def deal(page, rules, players, agent="greedy", **options):
    page.select_option("#rules", rules)
    page.select_option("#players", str(players))
    for select in page.locator("#opponents select").all():
        select.select_option(agent)
    page.click("summary")
    for name, value in options.items():
        page.fill(f"#options [name={name}]", str(value))
    page.fill("#seed", "4")
    page.click("#start")
    return Game(rules, players=players, options=options, seed=4)


def phase_of(page):
    idle = page.locator("#game[aria-busy=false]:not([data-phase=wait])")
    idle.wait_for(timeout=PATIENCE)
    return idle.get_attribute("data-phase")


def values(page, selector, name):
    script = "(all, name) => all.map((each) => each.getAttribute(name))"
    return page.eval_on_selector_all(selector, script, name)
