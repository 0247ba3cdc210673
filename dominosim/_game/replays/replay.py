"""A stored game, or part of one, as text, as JSON and as a picture."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from dominosim._base import public
from dominosim._base.disk import save_file
from dominosim._base.errors import InputError
from dominosim._base.inputs import Count, parse_path
from dominosim._base.pieces import UNUSED, Event, Tile
from dominosim._base.text import WHY, format_table
from dominosim._engine.rulebook import restore_rules
from dominosim._game.game import Position
from dominosim._game.history.exchange import dealt_hands
from dominosim._game.history.saved import Saved
from dominosim._game.replays.logged import PlayedGame, step_of
from dominosim._game.replays.reckoning import account
from dominosim._game.table import snapshot
from dominosim._render import rings
from dominosim._render.explain import closing_words, remarks, tallies
from dominosim._render.explain.account import Account
from dominosim._render.mistake import Mistake
from dominosim._render.scene import drawing_for
from dominosim._render.slides import Slide, slide_show
from dominosim._render.snapshot import capitalised, faces, side_name, who
from dominosim._render.svg import table_svg
from dominosim._render.text import deed, reckoning, state_of_play, table_text, verdict, wrapped

_FORMATS = ("png", "svg", "pdf")
_MOST_STEPS_A_PAGE = 10_000
_MOST_STEPS_A_CELL = 3000  # of a notebook
_SOURCES = {
    "moves": "Game {}, read from its logged moves.",
    "seed": "Game {}, played again from its seed, to the stored outcome.",
    "record": "A game read from its record.",
    "save": "A saved game.",
}

Mistakes = Mapping[tuple[int, int], Mistake]  # by round and step


@public
class Replay(PlayedGame):
    """For each round, the position after the deal, and then after each draw, play and pass.

    It is a sequence, and a position's `history[-1]` is the event that led to it. `game_id` is the
    game's id in its run, and `agents` has the label of the agent in each seat. `source` is `moves`
    if the moves were logged, `seed` if the game was played again, and otherwise `record` or `save`.
    """

    def to_dict(self) -> dict[str, Any]:
        """The game as `--json` prints it."""
        return Excerpt(self).to_dict(self[-1].scores, self[-1].wins or ())

    def __str__(self) -> str:
        return "\n\n".join(Excerpt(self).paragraphs())

    def __repr__(self) -> str:
        return (
            f"<Replay of game {self.game_id} of {self._rules.preset}:"
            f" {len(self)} positions, scores {list(self[-1].scores)}>"
        )

    def _repr_html_(self) -> str:
        """The page of `replay --html`, in a frame that keeps its script away from the notebook."""
        ids, rounds, more = self._moves["round_id"], self.rounds, ""
        if len(ids) > _MOST_STEPS_A_CELL:
            rounds = max(int(ids[_MOST_STEPS_A_CELL]), 1)
            more = f"<p>These are the first {rounds} of its {self.rounds} rounds.</p>"
        page = escape(_page(self, islice(self._each_round(), rounds), {}))
        frame = (
            'sandbox="allow-scripts" title="Replay" style="width: 100%; height: 44rem; border: 0"'
        )
        return f'<iframe {frame} srcdoc="{page}"></iframe>{more}'

    def __getstate__(self) -> Saved:
        return {
            "rules": self._rules.to_dict(),
            "moves": dict(self._moves),
            "informal": self._informal,
            **{name: getattr(self, name) for name in ("game_id", "agents", "source")},
        }

    def __setstate__(self, saved: Saved) -> None:
        fields: dict[str, Any] = {**saved, "rules": restore_rules(saved["rules"])}
        super().__init__(**fields)


class Excerpt:
    """A whole game, or one round of it up to a step."""

    def __init__(
        self,
        game: PlayedGame,
        round: Count | None = None,
        step: Count | None = None,
        mistakes: Mistakes | None = None,
    ) -> None:
        if round is None and step is not None and game.rounds > 1:
            raise InputError(f"Steps restart in each round. Add --round, {_round_span(game)}.")
        self._game, self._mistakes = game, mistakes or {}
        self._whole = round is None and step is None
        chosen = game._round_ids[0] if round is None else round
        self._last = game[-1] if self._whole else game.at(chosen, step)

    def paragraphs(self, tables: bool = False) -> Iterator[str]:
        game = self._game
        yield "\n".join(
            [
                _SOURCES[game.source].format(game.game_id),
                wrapped(game._rules.describe()),
                *(f"seat {seat}: {label}" for seat, label in enumerate(game.agents)),
            ]
        )
        for positions in self._rounds():
            yield from _round_paragraphs(positions, tables, self._mistakes)
        if self._last.over:
            yield wrapped(verdict(snapshot(self._last)))

    def to_dict(self, scores: Sequence[int], wins: Sequence[float]) -> dict[str, Any]:
        """`scores` and `wins` are the whole game's."""
        game = self._game
        return {
            "game_id": game.game_id,
            "source": game.source,
            "rules": game._rules.to_dict(),
            "agents": list(game.agents),
            "scores": list(scores),
            "wins": list(wins),
            "rounds": [_round_dict(positions, self._mistakes) for positions in self._rounds()],
        }

    def save_picture(self, file: str | os.PathLike[str]) -> Path:
        path = parse_path(file, "picture")
        kind = path.suffix.lower().removeprefix(".")
        if kind not in _FORMATS:
            raise InputError(f"A picture's name ends in .png, .svg or .pdf, unlike '{path}'.")
        image = io.BytesIO()
        if kind == "svg":
            image.write(table_svg(snapshot(self._last)).encode())
        else:
            self._last.picture().savefig(image, format=kind)
        save_file(path, image.getvalue(), "picture")
        return path

    def save_page(self, file: str | os.PathLike[str]) -> Path:
        path, game = parse_path(file, "html"), self._game
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"A page's name ends in .html, unlike '{path}'.")
        if self._whole and (rows := len(game._moves["round_id"])) > _MOST_STEPS_A_PAGE:
            raise InputError(
                f"A page holds up to {_MOST_STEPS_A_PAGE:,} steps, and this game has {rows:,}."
                f" Add --round, {_round_span(game)}."
            )
        save_file(path, _page(game, self._rounds(), self._mistakes).encode(), "page")
        return path

    def _rounds(self) -> Iterator[list[Position]]:
        if self._whole:
            yield from self._game._each_round()
        else:
            stop = step_of(self._last)
            yield list(takewhile(lambda p: step_of(p) <= stop, self._game._round(self._last.round)))


def _page(game: PlayedGame, rounds: Iterable[Sequence[Position]], mistakes: Mistakes) -> str:
    which = f"Game {game.game_id}" if game.source in ("moves", "seed") else "A game"
    slides = (slide for each in rounds for slide in _slides(each, mistakes))
    return slide_show(f"{which} of {game._rules.preset}", game._rules, slides)


def _round_span(game: PlayedGame) -> str:
    return f"{game._round_ids[0]} to {game._round_ids[-1]}"


def _slides(positions: Sequence[Position], mistakes: Mistakes) -> Iterator[Slide]:
    last = account(positions[-1])
    for position in positions:
        events = len(position.history)
        caption = f"{capitalised(_told(last, events - 1))}." if events else "The deal."
        closing = [*_closing(last)] if position.ending else []
        table, step = snapshot(position), step_of(position)
        yield Slide(table, step, caption, closing)
        # A mistake has a slide of its own, with both tiles still in the hand.
        if position is not positions[-1] and (mistake := mistakes.get((position.round, step + 1))):
            mover = last.history[events].seat
            caption = f"A mistake: {who(table, mover)} is about to play {mistake.played}."
            marked = replace(table, correction=mistake.moves)
            yield Slide(marked, step, caption, [mistake.lesson(), rings.KEY])


def _closing(last: Account) -> Iterator[str]:
    yield " ".join([f"{capitalised(state_of_play(last))}.", *closing_words(last)])
    for seats, points, items in tallies(last):
        made_of = f" ({' + '.join(items)})" if items else ""
        yield capitalised(f"{side_name(last, seats)}: +{points}{made_of}.")
    if last.wins is not None:
        yield verdict(last)


def _deed(table: Account, index: int) -> str:
    words = deed(table.rules, table.history[index], lead=index == 0)
    return words + remarks(table, [index])


def _told(table: Account, index: int) -> str:
    seat, words = table.history[index].seat, _deed(table, index)
    return words if seat == UNUSED else f"{who(table, seat)} {words}"


def _dealt(first: Position) -> list[list[Tile]]:
    """A hand that is unknown has no tiles."""
    known = first._shown_hands
    return [hand if seat in known else [] for seat, hand in enumerate(dealt_hands(first._state))]


def _events(positions: Sequence[Position]) -> Iterator[tuple[int, Event, Position]]:
    """Each event, with its step and the position after it."""
    history, dealt = positions[-1].history, step_of(positions[0]) + 1 - len(positions[0].history)
    after = positions[len(positions) - len(history) :]
    for index, (event, position) in enumerate(zip(history, after, strict=True)):
        yield dealt + index, event, position


def _round_paragraphs(
    positions: Sequence[Position], tables: bool, mistakes: Mistakes
) -> Iterator[str]:
    first, last = snapshot(positions[0]), account(positions[-1])
    deal = [
        f"{who(first, seat)} is dealt {faces(hand)}"
        for seat, hand in enumerate(_dealt(positions[0]))
        if hand
    ]
    yield "\n".join([f"=== Round {first.round} ===", *map(wrapped, deal)])
    rows = []
    for index, (step, event, position) in enumerate(_events(positions)):
        mistake = mistakes.get((last.round, step))
        lesson = f"? {mistake.lesson()}" if mistake else ""
        if tables:
            yield f"--- Step {step}: {_told(last, index)} ---\n{wrapped(lesson)}".strip()
            if position is not positions[-1]:
                yield str(position)
        else:
            actor = "" if event.seat == UNUSED else who(first, event.seat)
            words = _deed(last, index)
            cells = {"step": str(step), "player": actor, "action": words, WHY: lesson}
            rows.append(cells | _after(event, position))
    if rows:
        yield format_table(rows)
    yield table_text(last)
    if last.ending is not None:
        yield reckoning(last)


def _after(event: Event, position: Position) -> dict[str, str]:
    if event.action != "play":
        return {}
    return drawing_for(position._rules).after_play(position._rules, position.count, position.ends)


def _round_dict(positions: Sequence[Position], mistakes: Mistakes) -> dict[str, Any]:
    last = positions[-1]
    return {
        "round_id": last.round,
        "hands": [[list(tile) for tile in hand] for hand in _dealt(positions[0])],
        "events": [
            {"step": step} | event._asdict() | _marked(mistakes.get((last.round, step)))
            for step, event, _ in _events(positions)
        ],
        "ending": last.ending,
        "points": list(last.round_points),
        "scores": list(last.scores),
    }


def _marked(mistake: Mistake | None) -> dict[str, Any]:
    if mistake is None:
        return {}
    better = str(mistake.moves.better)
    return {"mistake": {"loss": mistake.loss, "better": better, "reason": mistake.reason}}
