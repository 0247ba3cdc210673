from typing import Annotated

from typer import Option

from dominosim._cli import options as opt
from dominosim._cli.printing import print_json

Page = Annotated[
    str | None, Option("--out", metavar="FILE", help="The page to write. Default: DIR/report.html.")
]


def command(folder: opt.Folder, out: Page = None, as_json: opt.Json = False) -> None:
    """Turn a stored result into one self-contained HTML page."""
    from dominosim._commands.report import report

    path = str(report(folder, out=out))
    if as_json:
        print_json({"path": path})
    else:
        print(path)
