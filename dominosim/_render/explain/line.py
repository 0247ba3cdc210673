"""The words for a line game, as `Wording` asks."""

from collections.abc import Iterator

from dominosim._base.pieces import Tile
from dominosim._base.text import counted, listed
from dominosim._render.explain.account import Account, AwardSteps, Settlement
from dominosim._render.explain.line_rules import rule_words as rule_words
from dominosim._render.snapshot import capitalised, side_name, tile_name, who

_EVERYONE_PASSED = "for making everyone pass"
_TIE_GOES_TO = {"blocker": "laid the last tile", "leader": "led the round"}


def _why_forced(tile: Tile) -> str:
    return (
        "the highest double dealt" if tile.is_double else "the heaviest tile, as no double is dealt"
    )


def remark(table: Account, index: int) -> str:
    scored = _how_it_scored(table, index)
    if index or table.forced_tile is None:
        return scored
    return "; ".join(filter(None, (f"forced: {_why_forced(table.forced_tile)}", scored)))


def _how_it_scored(table: Account, index: int) -> str:
    effect, options = table.effects[index], table.rules.options
    count = f"{effect.new_count} makes {effect.for_count}"
    if effect.new_count == effect.for_count:
        count = f"a count of {effect.new_count}"
    sources = {
        count: effect.for_count,
        f"{effect.pass_bonus} {_EVERYONE_PASSED}": effect.pass_bonus,
    }
    earned = ", and ".join(words for words, points in sources.items() if points)
    if effect.below_entry:
        return f"{earned}, short of the {options['entry']} that a first score needs"
    if effect.past_target:
        return f"{earned}, which would pass {options['target']}"
    if effect.pass_bonus and not effect.for_count:
        return "everyone else passed"
    return earned if effect.pass_bonus or effect.new_count != effect.for_count else ""


def turn_words(table: Account) -> list[str]:
    if table.ends:
        return []
    if (tile := table.forced_tile) is None:
        return ["Lead any tile."]
    return [f"You must lead {tile_name(table, tile)}: it is {_why_forced(tile)}."]


def items(table: Account, settlement: Settlement, seats: tuple[int, ...]) -> Iterator[str]:
    plays = zip(table.history, table.effects, strict=True)
    scored = [effect for event, effect in plays if event.points and event.seat in seats]
    award, options = settlement.award, table.rules.options
    if in_play := sum(effect.for_count for effect in scored):
        yield f"{in_play} in play"
    if award.points and award.winner in seats:
        plain_pips = not options["multiple"] and options["award"] in ("total", "all")
        reason = "for going out" if table.ending == "out" else "for the block"
        if award.rounded:
            yield counted(award.rounded, "pip") if plain_pips else f"{award.rounded} {reason}"
        if award.capicua:
            yield f"{award.capicua} capicua"
    if bonuses := [effect.pass_bonus for effect in scored if effect.pass_bonus]:
        times = {1: "", 2: " twice"}.get(len(bonuses), f" {len(bonuses)} times")
        yield f"{sum(bonuses)} {_EVERYONE_PASSED}{times}"


def closing_words(table: Account, settlement: Settlement) -> Iterator[str]:
    award, options = settlement.award, table.rules.options
    if table.ending == "target" and options["award"] != "none":
        yield "A play that reaches the target ends the game at once, with no award."
    if table.ending == "blocked":
        yield _contest(table, settlement)
        yield _block_result(table, settlement)
    if award.winner is not None:
        yield from _award_words(table, award)
    if table.round == 0 and options["head_start"] and any(table.start_scores):
        ahead = [seat for seat, score in enumerate(table.start_scores) if score]
        yield capitalised(f"{side_name(table, ahead)} had a head start of {options['head_start']}.")


def _contest(table: Account, settlement: Settlement) -> str:
    """Whose pips were compared."""
    way, pips = table.rules.options["block_winner"], [cost.pips for cost in settlement.costs]
    if way == "blocker":
        rule = "A block is between whoever laid the last tile and the next player"
        compared = [[settlement.blocker], [(settlement.blocker + 1) % table.rules.players]]
    elif way == "hand" and table.rules.teams:
        rule = "The lightest single hand wins a block for its side"
        compared = [[min(side, key=pips.__getitem__)] for side in table.sides]
    else:
        rule, compared = "The fewest pips win a block", [[*side] for side in table.sides]
    (fewest, lightest), *others = sorted(
        (settlement.block_pips[seats[0] % table.rules.sides], seats) for seats in compared
    )
    against = listed([f"{held} for {side_name(table, seats)}" for held, seats in others])
    return f"{rule}: {counted(fewest, 'pip')} for {side_name(table, lightest)}, against {against}."


def _block_result(table: Account, settlement: Settlement) -> str:
    winner, contest = settlement.award.winner, [*settlement.block_pips.values()]
    if winner is None:
        return "That is a tie, so nobody won it."
    won = f"{side_name(table, table.sides[winner])} won it"
    if contest.count(min(contest)) == 1:
        return f"So {won}."
    way = str(table.rules.options["tie_winner"])
    seat = settlement.blocker if way == "blocker" else table.history[0].seat
    return f"That is a tie, and {who(table, seat)} {_TIE_GOES_TO[way]}, so {won}."


def _award_words(table: Account, award: AwardSteps) -> Iterator[str]:
    options = table.rules.options
    if options["award"] == "none":
        yield "These rules give no award for a round."
    elif options["award"] != "point":
        rounded = f", rounded to {award.rounded}" if award.rounded != award.amount else ""
        yield f"The award is {_pips_counted(table, award)}{rounded}."
    if award.capicua:
        yield f"The last tile fitted by either half: a capicua, worth {award.capicua}."
    if (due := award.rounded + award.capicua) != award.points:
        yield f"The {due} would pass {options['target']}, and so is lost."


def _pips_counted(table: Account, award: AwardSteps) -> str:
    rules, way = table.rules, table.rules.options["award"]
    if way == "all":
        return f"the {counted(award.amount, 'pip')} left in all the hands, the winner's side too"
    losers = "the loser's" if rules.players == 2 else "the losers'"
    theirs = f"{losers} {counted(award.other_pips, 'pip')}"
    if way == "total" or not award.own_pips:
        return theirs
    winners = "the winners'" if rules.teams else "the winner's"
    each = " for each loser" if way == "difference" and rules.sides > 2 else ""
    return (
        f"{theirs} less {winners} {award.own_pips}{each}, which leaves {award.amount or 'nothing'}"
    )
