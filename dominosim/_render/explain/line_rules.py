"""The rules of a line game, in a few plain sentences."""

from collections.abc import Iterator, Mapping

from dominosim._base.text import counted
from dominosim._engine.rules import MAX_ROUNDS, Rules, Value

_Options = Mapping[str, Value]

_FORCED = "the holder of the highest double, who must lay it"
_LATER_LEADS = {
    "lot": "a player drawn by lot",
    "winner": "whoever went out",
    "rotate": "each player in turn",
    "trailer": "the side with the lowest score",
    "double": _FORCED,
}
_LEADS_AFTER_BLOCK = {
    "lot": _LATER_LEADS["lot"],
    "lightest": "the lightest hand",
    "winner": "the lightest hand of the side that won it",
    "double": _FORCED,
}
_SPINNERS = {"first": "The first double", "all": "Every double"}
_BLOCK_WINNERS = {
    "side": "the side with the fewest pips",
    "hand": "the side with the lightest single hand",
    "blocker": "whoever laid the last tile, or the next player: whichever has fewer pips",
}
_TIE_WINNERS = {
    "nobody": "nobody",
    "blocker": "the side that laid the last tile",
    "leader": "the side that led",
}
_AWARDS = {
    "total": "the pips that the other sides hold",
    "difference": "the pips that each other side holds, less its own each time",
    "net": "the pips that the other sides hold, less its own",
    "all": "the pips in every hand, its own too",
    "point": "one point",
}


def rule_words(rules: Rules) -> Iterator[str]:
    options = rules.options
    pairs = " Partners sit opposite each other, and share a score." if rules.teams else ""
    hand = counted(int(options["hand"]), "tile")
    yield f"Each player gets {hand} of a double-{options['set']} set.{pairs}"
    yield " ".join(_leading(options))
    yield f"On your turn you must lay a tile that matches an end. {_drawing(options)}"
    if options["spinners"] != "none":
        yield (
            f"{_SPINNERS[str(options['spinners'])]} is a spinner: once both of its sides are"
            " covered, its two ends can be played on too."
        )
    if scoring := " ".join(_scoring_plays(options)):
        yield scoring
    yield " ".join(_ending_a_round(options))
    yield " ".join(_winning(options))


def _leading(options: _Options) -> Iterator[str]:
    forced = "double" in (options["lead"], options["first_lead"])
    yield f"The first round is led by {_FORCED if forced else 'the first seat, with any tile'}."
    if options["rounds"] == 1:
        return
    yield f"Later rounds are led by {_LATER_LEADS[str(options['lead'])]}."
    if options["lead"] == "winner":
        yield f"After a block the lead goes to {_LEADS_AFTER_BLOCK[str(options['after_block'])]}."
        if options["after_tie"] == "double":
            yield "After a block that nobody won, the highest double must be led."


def _drawing(options: _Options) -> str:
    if not options["draws"]:
        return "If you have none, you pass."
    limit = "" if options["draws"] == "all" else f", and pass after {options['draws']}"
    reserve = f" The last {options['reserve']} are never drawn." if options["reserve"] else ""
    return f"If you have none, you draw until one fits{limit}.{reserve}"


def _scoring_plays(options: _Options) -> Iterator[str]:
    if options["multiple"]:
        yield "The count is the sum of the ends, with both halves of a double at an end."
    if options["multiple"] == "both":
        yield (
            "A play scores a fifth of the count if 5 divides it, and a third if 3 does, so 15"
            " makes 8."
        )
    elif options["multiple"]:
        yield f"A play scores the count if that is a multiple of {options['multiple']}."
    if options["pass_bonus"]:
        yield f"Playing again because everyone else passed scores {options['pass_bonus']}."
    if options["entry"]:
        yield f"A side with no score needs {options['entry']} or more from a play to start."


def _ending_a_round(options: _Options) -> Iterator[str]:
    yield "A round is won by going out: laying your last tile."
    yield f"If nobody can play, it goes to {_BLOCK_WINNERS[str(options['block_winner'])]}."
    yield f"A tie goes to {_TIE_WINNERS[str(options['tie_winner'])]}."
    if options["award"] == "none":
        yield "There is no award for winning it."
    else:
        rounds = options["multiple"] in (3, 5) and options["award"] != "point"
        rounded = f", rounded to the nearest {options['multiple']}" if rounds else ""
        yield f"The winning side gets {_AWARDS[str(options['award'])]}{rounded}."
    if options["capicua"]:
        yield (
            "Going out with a tile that fits by either half, and is no double, is a capicua. It"
            f" adds {options['capicua']}."
        )


def _winning(options: _Options) -> Iterator[str]:
    target, rounds = options["target"], counted(int(options["rounds"]), "round")
    if not target:
        yield f"The highest score after {rounds} wins."
    elif options["rounds"] == MAX_ROUNDS:
        yield f"The first side to reach {target} wins."
    else:
        yield f"The first side to reach {target} wins, or else the highest score after {rounds}."
    if options["exact"]:
        yield f"Points that would pass {target} are lost."
    if options["head_start"]:
        yield f"Every side but the first to lead starts on {options['head_start']}."
