from typing import Annotated

from typer import Argument, Option

from dominosim._cli import options as opt
from dominosim._cli.printing import print_json, say

GameId = Annotated[str, Argument(metavar="GAME_ID", help="The game_id in the run's tables.")]
Agents = Annotated[
    list[str] | None,
    Option(
        "--agent",
        metavar="FILE.py:NAME",
        help="An agent file that you trust, to play the game again with. Repeatable.",
    ),
]
Round = Annotated[str | None, Option("--round", metavar="R", help="Show only this round_id.")]
Step = Annotated[
    str | None, Option("--step", metavar="S", help="Stop after this step of the round.")
]
Tables = Annotated[bool, Option("--tables", help="Print the table after every step.")]
Picture = Annotated[
    str | None,
    Option("--picture", metavar="FILE", help="Save the last position shown: .png, .svg or .pdf."),
]


def command(
    folder: opt.Folder,
    game_id: GameId,
    agent: Agents = None,
    round: Round = None,
    step: Step = None,
    tables: Tables = False,
    picture: Picture = None,
    as_json: opt.Json = False,
) -> None:
    """Show a stored game turn by turn."""
    from dominosim._commands.replay import replay
    from dominosim._show.transcript import Excerpt

    excerpt = Excerpt(replay(folder, game_id, agents=agent or []), round, step)
    saved = None if picture is None else excerpt.save_picture(picture)
    if as_json:
        print_json(excerpt.to_dict())
    else:
        for paragraph in excerpt.paragraphs(tables):
            print(paragraph, end="\n\n")
    if saved:
        say(f"The picture is in '{saved}'.")
