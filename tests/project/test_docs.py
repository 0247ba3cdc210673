"""The manual's examples run, and it names every command's flags.

A page's blocks are followed in order, in an empty folder. Python is run on every page. In the
tutorial and the how-to pages, shell blocks are run too, a `text` block must be part of what the
last of them printed, and a block that begins with `# NAME.py`, `.toml` or `.txt` is saved as that.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
import speed

from dominosim._cli.flags import Interface
from dominosim._commands import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
GUIDES = [name for name in PAGES if name.startswith(("docs/tutorial", "docs/how-to/"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# (\w+\.(?:py|toml|txt))\n")
# These install or never end. The tests of installing, serve, export and clusters cover them.
NOT_RUN = re.compile(r"^(pip install|npm install|dask|dominosim serve)\b", re.MULTILINE)


def statement_for(language: str, text: str, guide: bool) -> str:
    step = "__import__('manual_steps')"
    if guide and (name := FILE_NAME.match(text)):
        return f"{step}.save({name[1]!r}, {text!r})\n"
    if guide and language == "sh" and not NOT_RUN.search(text):
        return f"{step}.shell({text!r})\n"
    if guide and language == "text":
        return f"{step}.expect({text!r})\n"
    return text if language == "python" else ""


def script_of(page: str, guide: bool) -> str:
    """Blank out all but the examples, so that a traceback's line numbers are the page's."""
    script = ""
    for block in BLOCK.finditer(page):
        script += "\n" * (page.count("\n", 0, block.start(2)) - script.count("\n"))
        script += statement_for(block[1], block[2], guide)
    return script


def follow(page: str, guide: bool, folder: Path) -> subprocess.CompletedProcess[str]:
    script = folder / "examples_of_the_page.py"
    script.write_text(script_of(page, guide), encoding="utf-8")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "tests"),
    }
    return subprocess.run(
        [sys.executable, script], cwd=folder, env=environment, capture_output=True, text=True
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [name for name, page in PAGES.items() if script_of(page, name in GUIDES).strip()]
)
def test_the_examples_of_a_page_run(name, tmp_path):
    ran = follow(PAGES[name], name in GUIDES, tmp_path)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.parametrize(
    ("block", "error"),
    [
        ("python\nassert x == 2", "AssertionError"),
        ("sh\ncat missing.toml | cat\ntrue", "CalledProcessError"),
        ("text\ny = ... 3", "AssertionError: # a.toml"),
    ],
    ids=["python", "shell", "output"],
)
def test_a_broken_example_fails_at_its_line_of_the_page(block, error, tmp_path):
    sound = ["python\nx = 1", "toml\n# a.toml\ny = 2", "sh\ncat a.toml", "text\n# a... y =  2"]
    page = "".join(f"```{each}\n```\n" for each in [*sound, block])
    ran = follow(page, True, tmp_path)
    assert ran.returncode == 1
    assert 'examples_of_the_page.py", line 15' in ran.stderr
    assert error in ran.stderr


def anchors_of(page: str) -> set[str]:
    """As a repository's host makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: str, path: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", BLOCK.sub("", page)):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        if not target.exists() or (anchor and anchor not in anchors_of(target.read_text("utf-8"))):
            yield link


def test_the_readmes_links_lead_to_files_and_headings():
    """It is the one page that `make docs` does not check."""
    page = PAGES["README.md"] + "[a](#nowhere) [b](docs/none.md)"
    assert [*broken_links(page, ROOT / "README.md")] == ["#nowhere", "docs/none.md"]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_names_every_flag(command):
    reference = "".join(page for name, page in PAGES.items() if name.startswith("docs/reference/"))
    declared = [each.annotation.__metadata__[0].default for each in Interface(command).parameters()]
    flags = {flag.split("/")[-1] for flag in declared if str(flag).startswith("--")}
    assert f"[`{command}`]" in PAGES["docs/reference/commands.md"]
    assert flags <= set(re.findall(r"--[a-z-]+", reference))


def test_the_table_of_speeds_is_the_stored_one():
    page = PAGES["docs/reference/performance.md"]
    assert speed.with_stored_table(page) == page
    assert speed.with_stored_table(page.replace("| C |", "| D |")) == page


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\((docs/[^)#]+\.md)", PAGES["README.md"]))
    assert linked == PAGES.keys() - {"README.md", "docs/index.md"}
