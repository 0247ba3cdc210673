"""The words for a train game, as `Wording` asks."""

from collections.abc import Iterator

from dominosim._base.pieces import Tile
from dominosim._base.text import counted, listed
from dominosim._engine.rules import Rules
from dominosim._render.explain.account import Account, Settlement
from dominosim._render.snapshot import capitalised, tile_name
from dominosim._render.train import place_name

_OPENINGS = {
    "chain": "Your first turn is a chain on your own train, for as long as a tile fits.",
    "longest": "Your first turn is a chain on your own train: the longest that your hand allows.",
}
_COVERS = {
    "next": "",
    "self": " Whoever lays one has the first go at covering it.",
    "free": " Whoever lays one plays again first, on any train that is open to them.",
}


def remark(table: Account, index: int) -> str:
    return {1: "marker on", -1: "marker off"}.get(table.effects[index].marker, "")


def _double_on(table: Account, train: int) -> str:
    double = tile_name(table, Tile(table.ends[train], table.ends[train]))
    return f"the {double} on {place_name(table, train) if table.by_name else f'train {train}'}"


def turn_words(table: Account) -> list[str]:
    said, until = [], "to be covered"
    if table.opening:
        said.append(_opening_words(table))
        until = "until all have had a first turn"
    elif table.open_double is not None:
        said.append(f"You must cover {_double_on(table, table.open_double)}.")
        until = "to be covered next"
    elif table.free_go:
        said.append("You laid a double, so play again, on any train that is open to you.")
    elif table.turn in table.markers:
        said.append("A tile on your own train takes your marker off.")
    chain = table.turn if table.opening else None  # a chain goes on past its own double
    if waiting := [_double_on(table, each) for each in table.waiting_doubles if each != chain]:
        said.append(capitalised(f"{listed(waiting)} wait{'s' * (len(waiting) == 1)} {until}."))
    return said


def _opening_words(table: Account) -> str:
    if table.rules.options["opening"] == "longest":
        return "Lay the longest opening chain that you can, on your own train."
    if table.turn is not None and table.layout[table.turn]:
        return "Your opening chain goes on while a tile fits."
    return "Start your opening chain, on your own train."


def items(table: Account, settlement: Settlement, seats: tuple[int, ...]) -> Iterator[str]:
    cost = settlement.costs[seats[0]]
    if cost.pips:
        yield counted(cost.pips, "pip")
    if cost.doubles:
        yield f"{cost.doubles} as doubles count twice"
    if cost.blank:
        yield f"{cost.blank} for the 0-0"


def closing_words(table: Account, settlement: Settlement) -> Iterator[str]:
    if table.ending == "blocked":
        yield "The boneyard is empty, and no tile fits any train."
    yield "What is left in a hand counts against it, and the lowest score wins."


def rule_words(rules: Rules) -> Iterator[str]:
    options = rules.options
    shared = " and on the Mexican train" if options["shared"] else ""
    yield (
        f"Each player gets {options['hand']} tiles of a double-{options['set']} set, and has a"
        f" train that starts from the engine: {_engine_words(rules)}"
    )
    if options["opening"] != "single":
        yield _OPENINGS[str(options["opening"])]
    yield (
        f"On an ordinary turn you must lay one tile. You may play on your own train{shared}, and on"
        " any train with a marker. If no tile fits you draw one, and pass if that does not either."
    )
    yield "A pass puts a marker on your train. It comes off when you play there yourself."
    yield (
        "A double at the end of a train must be covered before anything else is played, unless no"
        f" tile is left that could cover it.{_COVERS[str(options['cover'])]}"
    )
    lap = options["finish"] == "lap" and options["opening"] != "single"
    yield (
        "A round ends when someone has no tiles, or when nothing can be drawn or played."
        + (" Everyone still gets a first turn." if lap else "")
    )
    twice = " Doubles count twice." if options["doubles"] == "twice" else ""
    blank = f" The 0-0 costs {options['blank']}." if options["blank"] else ""
    yield (
        f"The pips left in your hand are added to your score.{twice}{blank} The lowest score after"
        f" {counted(int(options['rounds']), 'round')} wins."
    )


def _engine_words(rules: Rules) -> str:
    if rules.set_aside:
        return "the highest double in the first round, and the next lower in each round after."
    starts = rules.options["starter"] == "holder"
    return f"the highest double dealt.{' Its holder moves first.' if starts else ''}"
