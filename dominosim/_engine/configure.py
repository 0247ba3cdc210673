"""Turning options and a seed into the records that the kernels read."""

import hashlib
from collections.abc import Mapping
from typing import Any

from dominosim._engine.game import Dealer
from dominosim._engine.state import (
    AWARD_DIFFERENCE,
    AWARD_NONE,
    AWARD_TOTAL,
    LEAD_DOUBLE,
    LEAD_LOT,
    LEAD_ROTATE,
    LEAD_WINNER,
    MAX_TILES,
    OPENING_CHAIN,
    OPENING_LONGEST,
    OPENING_SINGLE,
    SUITS,
    RuleSet,
)

NO_TARGET = 2**31 - 1

_LEADS = {"lot": LEAD_LOT, "winner": LEAD_WINNER, "rotate": LEAD_ROTATE, "double": LEAD_DOUBLE}
_AWARDS = {"difference": AWARD_DIFFERENCE, "total": AWARD_TOTAL, "none": AWARD_NONE}
_OPENINGS = {"chain": OPENING_CHAIN, "longest": OPENING_LONGEST, "single": OPENING_SINGLE}
_SPINNERS = {"none": 0, "first": 1, "all": SUITS}


def set_rules(rules: RuleSet, players: int, options: Mapping[str, Any]) -> None:
    """Fill a zeroed record from a full set of options that has passed the checks."""
    rules.players = players
    rules.highest = options["set"]
    rules.tiles = (options["set"] + 1) * (options["set"] + 2) // 2
    rules.hand = options["hand"]
    rules.rounds = options["rounds"]
    rules.target = options.get("target") or NO_TARGET
    rules.train = "engine" in options
    if rules.train:
        rules.draws = 1
        rules.countdown = options["engine"] == "countdown"
        rules.holder_starts = not rules.countdown and options["starter"] == "holder"
        rules.opening = _OPENINGS[options["opening"]]
        rules.shared_train = options["shared"] << players
        rules.self_cover = options["cover"] == "self"
        rules.blank = options["blank"]
    else:
        rules.lead = _LEADS[options["lead"]]
        rules.spinners = _SPINNERS[options["spinners"]]
        rules.draws = MAX_TILES if options["draws"] == "all" else min(options["draws"], MAX_TILES)
        rules.reserve = min(options["reserve"], MAX_TILES)
        rules.multiple = options["multiple"]
        rules.award = _AWARDS[options["award"]]
        rules.teams = options["teams"]


def stream_key(seed: int, purpose: str) -> int:
    hashed = hashlib.sha256(f"{purpose} {seed}".encode()).digest()
    return int.from_bytes(hashed[:8], "little", signed=True)


def set_deal(dealer: Dealer, seed: int, deal_id: int) -> None:
    dealer.deal_key = stream_key(seed, "deals")
    dealer.agent_key = stream_key(seed, "agents")
    dealer.deal_id = deal_id
