"""The networks of line games, as `contract.py` asks."""

from dominosim._engine.line.rules import AWARDS, LEADS
from dominosim._engine.rules import Rules
from dominosim._network.line.inputs import describe_hands, describe_table, finish_turn
from dominosim._network.line.rows import COMMON_ROWS, FORMAT_1_ROWS, TILE_ROWS

__all__ = ["FORMAT_1_ROWS", "describe_hands", "describe_table", "finish_turn"]

# A network that was trained for one set of rules plays only under those that share these.
MUST_AGREE = ("set", "hand", "teams", "multiple", "award", "spinners", "exact")
FORMAT_1_PIPS = 32
READS = True


def row_count(rules: Rules, by_tile: bool) -> int:
    return COMMON_ROWS + TILE_ROWS * rules.fields["tiles"] * by_tile


def general_network(rules: Rules) -> str:
    """The name of the shipped network whose training covers these rules."""
    multiple, double_six = rules.options["multiple"], rules.options["set"] == 6
    if multiple:
        return "six-fives" if double_six and multiple == 5 else "scoring"
    if not double_six:
        return "plain"
    return "six-pairs" if rules.teams else "six-plain"


def pips_score(rules: Rules) -> bool:
    return rules.options["award"] not in ("point", "none")


def traits(rules: Rules, spread: float) -> list[float]:
    options, fields = rules.options, rules.fields
    undealt = fields["tiles"] - rules.players * fields["hand"]
    drawable = max(undealt - fields["reserve"], 0) * (fields["draws"] > 0)
    winner_leads = options["lead"] == "winner"
    return [
        *(rules.players == players for players in (3, 4)),
        rules.teams,
        drawable / fields["tiles"],
        *(drawable > 0 and fields["draws"] > draws for draws in (0, 1, 3)),
        *(options["spinners"] == spinners for spinners in ("first", "all")),
        *(options["multiple"] == multiple for multiple in (3, "both")),
        *(options["award"] == award for award in AWARDS),
        *(options["lead"] == lead for lead in LEADS),
        winner_leads and options["after_block"] in ("lightest", "winner"),
        *(options["block_winner"] == winner for winner in ("hand", "blocker")),
        *(options["tie_winner"] == winner for winner in ("blocker", "leader")),
        *(min(fields[points] / spread, 2) for points in ("capicua", "pass_bonus", "entry")),
        fields["exact"],
    ]
