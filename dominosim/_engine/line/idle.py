"""Which options of a line game cannot matter, given the others."""

from collections.abc import Iterator, Mapping

from dominosim._engine.rules import MAX_TILES, Rules, Value, tiles_in_set

_Reasons = Iterator[tuple[str, str]]


def idle_options(rules: Rules, usual: Mapping[str, Value]) -> _Reasons:
    """Each option that would play the same with its `usual` value, and why."""
    yield from _drawing(rules, usual)
    yield from _leading(rules, usual)
    yield from _blocking(rules, usual)
    yield from _scoring(rules, usual)


def _drawing(rules: Rules, usual: Mapping[str, Value]) -> _Reasons:
    fields = rules.fields
    boneyard = tiles_in_set(fields["highest"]) - rules.players * fields["hand"]
    spare = boneyard - fields["reserve"]
    usual_draws = MAX_TILES if usual["draws"] == "all" else int(usual["draws"])
    if not boneyard:
        yield "draws", "every tile is dealt"
        yield "reserve", "every tile is dealt"
    elif spare <= 0:
        yield "draws", "the whole boneyard is the reserve"
    elif min(fields["draws"], usual_draws) >= spare:
        yield "draws", f"no more than {spare} can be drawn in a round"
    if not fields["draws"]:
        yield "reserve", "nobody draws with draws=0"


def _leading(rules: Rules, usual: Mapping[str, Value]) -> _Reasons:
    options = rules.options
    if options["lead"] == "double":
        yield "first_lead", "lead=double forces every lead"
    if options["rounds"] == 1 and (options["lead"] != "double" or options["first_lead"] != "any"):
        yield "lead", "the game has one round"
    for key in ("after_block", "after_tie"):
        if options["rounds"] == 1:
            yield key, "the game has one round"
        if options["lead"] != "winner":
            yield key, "it applies only with lead=winner"
    if options["after_block"] == "double":
        yield "after_tie", "after_block=double forces the lead after every block"
    by_hands = options["block_winner"] == "hand" or (
        options["block_winner"] == "side" and not rules.teams
    )
    alike = {options["after_block"], usual["after_block"]} == {"winner", "lightest"}
    if alike and by_hands and options["tie_winner"] == "nobody":
        yield "after_block", "the lightest hand is always on the side that wins a block"


def _blocking(rules: Rules, usual: Mapping[str, Value]) -> _Reasons:
    options = rules.options
    if rules.players == 2:
        yield "block_winner", "with two players each way compares the same hands"
    if not rules.teams and "blocker" not in (options["block_winner"], usual["block_winner"]):
        yield "block_winner", "without teams each side has one hand"
    follows_winner = options["after_block"] == "winner" or options["after_tie"] == "double"
    if follows_winner and options["lead"] == "winner" and options["rounds"] != 1:
        return
    if options["award"] == "none":
        yield "block_winner", "a block pays nothing with award=none"
        yield "tie_winner", "a block pays nothing with award=none"
    whole_sides = options["block_winner"] == "side" or not rules.teams
    if options["award"] in ("difference", "net") and rules.sides == 2 and whole_sides:
        yield "tie_winner", f"equal pips pay nothing with award={options['award']}"


def _scoring(rules: Rules, usual: Mapping[str, Value]) -> _Reasons:
    options = rules.options
    if rules.sides == 2 and {options["award"], usual["award"]} == {"difference", "net"}:
        yield "award", "difference and net are the same between two sides"
    steps = (1 if options["multiple"] == "both" else options["multiple"], options["pass_bonus"])
    if least := min((int(step) for step in steps if step), default=0):
        if int(options["entry"]) <= least:
            yield "entry", f"no play scores less than {least}"
        return
    yield "entry", "plays never score"
    if options["rounds"] == 1 and not options["exact"]:
        yield "target", "the game has one round, and plays never score"
    if options["award"] == "point" and not options["capicua"]:
        yield "exact", "a point at a time cannot pass the target"
