"""Every Python example in the manual runs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def script_of(page: str) -> str:
    """Blank out all but the examples, so that a traceback's line numbers are the page's."""
    script = ""
    for block in BLOCK.finditer(page):
        script += "\n" * (page.count("\n", 0, block.start(1)) - script.count("\n")) + block[1]
    return script


def run_examples(page: str, folder: Path) -> subprocess.CompletedProcess:
    script = folder / "examples_of_the_page.py"
    script.write_text(script_of(page), encoding="utf-8")
    return subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))],
    ids=lambda page: page.name,
)
def test_the_examples_of_a_page_run(page, tmp_path):
    ran = run_examples(page.read_text(encoding="utf-8"), tmp_path)
    assert ran.returncode == 0, ran.stderr


def test_a_broken_example_fails_at_its_line_of_the_page(tmp_path):
    page = "# Title\n```python\nx = 1\n```\n```sh\nls\n```\n```python\nassert x == 2\n```\n"
    ran = run_examples(page, tmp_path)
    assert ran.returncode == 1
    assert "line 9" in ran.stderr
    assert "AssertionError" in ran.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
