"""A review as the tables and sentences of a result."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

from dominosim._base.pieces import Move
from dominosim._base.text import WHY, counted, listed, printable
from dominosim._game.table import snapshot
from dominosim._render.mistake import Mistake
from dominosim._render.snapshot import BothMoves
from dominosim._review.games import ManyGames, OneGame
from dominosim._review.mistakes import describe, distinct_names
from dominosim._review.review import MOST_DECISIONS, MOST_MISTAKES, Review, Row
from dominosim._review.skill import Form
from dominosim._stats.formatting import columns, percent, percent_range
from dominosim._store.result import ResultTable
from dominosim_agents.bot import spec_of

_MOST_PRINTED = 12  # of the mistakes, and of the skipped games
_MOST_PLAYERS_PRINTED = 30
_MOST_LIKE_NAMES = 5
_LONGEST_NAME = 40


def findings(
    review: Review, judge: str, stored_as: str | None, source: ManyGames | OneGame
) -> dict[str, Any]:
    """`stored_as` names the file that has every decision, if one does."""
    players = [_player(name, form) for name, form in review.forms.items()]
    _rank(players)
    is_record = isinstance(source, ManyGames) and source.is_record
    mistakes = [(row, _described(row)) for row in review.mistakes]
    decisions = sum(row["decisions"] for row in players)
    doubt = wrong_rules(review)
    return {
        "tables": {
            "players": ResultTable(
                players,
                [*map(_shown_player, _busiest(players))],
                doubt and "The rules are probably wrong, so do not rely on these figures",
            ),
            "mistakes": ResultTable(
                [_with_position(*each) for each in mistakes],
                [_shown_mistake(*each, is_record) for each in mistakes[:_MOST_PRINTED]],
                "The worst decisions",
            ),
            "skipped": ResultTable(
                review.skipped,
                [*map(_shown_skipped, review.skipped[:_MOST_PRINTED])],
                "Games that cannot have happened",
            ),
            "course": ResultTable(review.course),
            "decisions": ResultTable(review.decisions),
        },
        "values": {
            "judge": judge,
            "games": review.games,
            "skipped_games": review.skipped_games,
            "unfinished": review.short_games,
        },
        "answer": f"{doubt} {judge} graded {counted(decisions, 'decision')} in "
        f"{counted(review.games, 'game')}. {_skipped_text(review)}".strip(),
        "notes": [
            *_rank_notes(players, judge),
            *_notes(review, decisions, stored_as),
            *source.notes,
        ],
    }


def wrong_rules(review: Review) -> str:
    """One impossible game is a slip of the pen, but most of a log is not."""
    illegal, games = review.illegal_games, review.games + review.skipped_games
    if illegal < 2 or illegal <= games / 2:
        return ""
    return (
        f"The rules are probably wrong: {illegal:,} of the {games:,} games are impossible under "
        "them. Check --rules, --rule and --players."
    )


def nothing_to_grade(review: Review) -> str:
    cells = _shown_skipped(review.skipped[0])
    where = f", at row {cells['row']}" if "row" in cells else ""
    return (
        f"{wrong_rules(review)} Of {counted(review.skipped_games, 'game')}, none is possible under "
        f"{review.rules.describe()}. For one, game {cells['game']}{where}: {cells['reason']}"
    ).strip()


def _busiest(players: list[Row]) -> list[Row]:
    """Those with the most decisions, in the order given."""
    most = sorted(range(len(players)), key=lambda at: -players[at]["decisions"])
    return [players[at] for at in sorted(most[:_MOST_PLAYERS_PRINTED])]


def _player(name: str, form: Form) -> Row:
    loss, skill = form.loss(), form.skill()
    return {
        "name": name,
        "games": form.games,
        "decisions": form.decisions,
        **dict(zip(("loss", "low", "high"), loss, strict=True)),
        **columns("skill", skill),
        "agent": spec_of(round(skill.value, 2)),
    }


def _rank(players: list[Row]) -> None:
    """One is behind only those whose intervals are clear above its own. Equals go by name."""
    lows = sorted(row["skill_low"] for row in players)
    for row in players:
        row["rank"] = 1 + len(lows) - bisect_right(lows, row["skill_high"])
    players.sort(key=lambda row: (row["rank"], row["name"]))


def _short(name: object) -> str:
    text = printable(name)
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 3]}..."


def _shown_player(row: Row) -> dict[str, str]:
    skill = "{skill:.2f} ({skill_low:.2f} to {skill_high:.2f})"
    if row["skill_high"] == 1:
        skill = "{skill_low:.2f} or more"
    return {
        "rank": str(row["rank"]),
        "player": _short(row["name"]),
        "games": f"{row['games']:,}",
        "decisions": f"{row['decisions']:,}",
        "mean loss": percent(row["loss"], 2),
        "95% interval": percent_range(row["low"], row["high"], 2) if row["high"] < 1 else "-",
        "bot skill": skill.format(**row),
        "stand-in": row["agent"],
    }


def _described(row: Row) -> Mistake:
    moves = BothMoves(Move.parse(row["move"]), Move.parse(row["better"]))
    return describe(row["position"].view(), moves, row["loss"], distinct_names(row["seats"]))


def _with_position(row: Row, mistake: Mistake) -> Row:
    """The position as text to read, and as JSON: the mover's view, and the hands that are known."""
    view, hands = row["position"].view(), snapshot(row["position"]).hands
    return row | {
        "reason": mistake.reason,
        "position": str(view),
        "view": json.dumps(view.to_dict()),
        "seats": json.dumps(distinct_names(row["seats"]), ensure_ascii=False),
        "hands": json.dumps({seat: [*map(str, hand)] for seat, hand in hands.items()}),
    }


def _shown_mistake(row: Row, mistake: Mistake, is_record: bool) -> dict[str, str]:
    game = {"game": _short(row["game_id"])}
    if is_record:
        where = {"line": row["row"]}
    elif "row" in row:
        where = game | {"row": row["row"]}
    else:
        where = game | {"round": row["round_id"], "step": row["step"]}
    return {
        "player": _short(row["name"]),
        **{heading: str(number) for heading, number in where.items()},
        "loss": percent(row["loss"]),
        "played": mistake.played,
        "better": mistake.better,
        WHY: f"{mistake.better} {mistake.reason}.",
    }


def _shown_skipped(row: Row) -> dict[str, str]:
    where = {} if row["row"] is None else {"row": str(row["row"])}
    return {"game": _short(row["game_id"]), **where, "reason": row["reason"]}


def _skipped_text(review: Review) -> str:
    count = review.skipped_games
    return f"Skipped {counted(count, 'impossible game')}." if count else ""


def _rank_notes(players: list[Row], judge: str) -> list[str]:
    notes = ["A stand-in is the bot of that skill, for `tune --person`."]
    if len({row["rank"] for row in players}) < len(players):
        notes.append("Players of one rank cannot be told apart, and are listed by name.")
    if any(row["skill_high"] == 1 for row in players):
        notes.append(
            f"'Or more': {judge} cannot see above itself, as a better move than its own looks like"
            " a small loss."
        )
    return notes


def _notes(review: Review, decisions: int, stored_as: str | None) -> list[str]:
    notes = ["A loss is the chance of winning the game that one decision gave up."]
    if len(review.forms) > _MOST_PLAYERS_PRINTED:
        notes.append(
            f"Of the {len(review.forms):,} players, the {_MOST_PLAYERS_PRINTED} with the most "
            "decisions are shown. The table `players`, in --json, has them all."
        )
    if review.abandoned_games:
        count = counted(review.abandoned_games, "game")
        notes.append(f"Left before the end, and graded up to the last move: {count}.")
    if review.short_games:
        count = counted(review.short_games, "game")
        notes.append(f"Stopped at the limit on rounds, without reaching the target: {count}.")
    if review.skipped_games > _MOST_PRINTED:
        notes.append(f"The table `skipped` names {len(review.skipped):,} of the impossible games.")
    if len(review.mistakes) == MOST_MISTAKES:
        notes.append(f"The table `mistakes` stops at the worst {MOST_MISTAKES}.")
    if alike := _like_names(review.forms):
        more = f"; and {len(alike) - _MOST_LIKE_NAMES:,} more" * (len(alike) > _MOST_LIKE_NAMES)
        notes.append(
            "Names that differ only in case or spacing count as different players: "
            f"{'; '.join(alike[:_MOST_LIKE_NAMES])}{more}."
        )
    if decisions > MOST_DECISIONS:
        rest = f"{stored_as} has them all" if stored_as else "give `out` to store them all"
        notes.append(f"The table `decisions` stops at {MOST_DECISIONS:,}; {rest}.")
    return notes


def _like_names(names: Iterable[str]) -> list[str]:
    """They may be one person's, but to merge them would be a guess."""
    spellings = defaultdict(list)
    for name in names:
        spellings["".join(normalize("NFKC", name).casefold().split())].append(f"'{_short(name)}'")
    return [listed(group) for group in spellings.values() if len(group) > 1]
