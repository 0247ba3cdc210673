"""What a person is told of their own moves: a hint before one, and the analysis after all."""

from dominosim._base.pieces import Move
from dominosim._base.text import counted
from dominosim._commands.analyze import analyze
from dominosim._game.game import Game, View
from dominosim._game.table import name_seats, rules_of, snapshot
from dominosim._game.view import advise
from dominosim._players.player import Player
from dominosim._render.text import move_words, table_text, wrapped
from dominosim._review.mistakes import NOTICEABLE, distinct_names
from dominosim._review.one_game import JUDGE, Decision, grade_game
from dominosim._review.reasons import reason_for
from dominosim._stats.formatting import percent

_MISTAKES = 3


def entry(view: View, move: Move) -> str:
    """A move as the menu has it."""
    number = str(view.moves.index(move) + 1).rjust(len(str(len(view.moves))))
    return f"{number}) {_words(view, move)}"


def _words(view: View, move: Move) -> str:
    return move_words(rules_of(view), move, view.points(move), lead=not view.ends)


def hint(view: View, adviser: Player, width: int) -> str:
    """It draws on the view's own stream, so asking does not change the game."""
    advice = advise(view, adviser)
    choice = f"{adviser.label} would play {entry(view, advice.move).strip()}"
    if adviser.definition.built_in and "network" in adviser.params:  # so its values are chances
        chances, own, heading = advice.values, {}, "Your chance of winning after each move:"
    else:
        chances, own = advise(view, JUDGE).values, advice.values
        also = f", and {adviser.label}'s own value" if own else ""
        heading = f"Your chance of winning after each move, as {JUDGE} sees it{also}:"
    lines = [
        wrapped(f"{choice}. It {reason_for(view, advice.move)}.", width),
        wrapped(heading, width),
    ]
    for move, chance in chances.items():
        value = f"{own[move]:10.4g}" if move in own else ""
        lines.append(f"{percent(chance):>8}{value}  {entry(view, move)}")
    return "\n".join(lines)


def analysis(game: Game, seat: int, width: int) -> str:
    """Only the person's own decisions, so that no other hand is shown."""
    own = [each for each in grade_game(game) if each.view.seat == seat]
    if not own:
        return "You never had a choice, so there is nothing to grade."
    level = analyze(game, progress=False).players.set_index("name").loc[f"seat {seat}"]
    summary = (
        f"{JUDGE} would have played {sum(not each.loss for each in own)} of your "
        f"{counted(len(own), 'decision')} as you did. On average, one gave up "
        f"{percent(level['loss'], 2)} of win chance, like the bot at skill {level['skill']:.2f} "
        f"(95% interval {level['skill_low']:.2f} to {level['skill_high']:.2f})."
    )
    worst = sorted(own, key=lambda each: -each.loss)[:_MISTAKES]
    mistakes = [_mistake(each, game, width) for each in worst if each.loss >= NOTICEABLE]
    return "\n\n".join([wrapped(summary, width), *mistakes])


def _mistake(decision: Decision, game: Game, width: int) -> str:
    view = decision.view
    name_seats(view, names := snapshot(game).names)
    reason = reason_for(view, decision.better, decision.move, distinct_names(names))
    verdict = (
        f"You played {_words(view, decision.move)}, with a chance of "
        f"{percent(decision.chance - decision.loss)}. {_words(view, decision.better)} had "
        f"{percent(decision.chance)}: it {reason}."
    )
    return f"{table_text(snapshot(view), width)}\n\n{wrapped(verdict, width)}"
