"""The notebooks run, and the figures that they and the findings quote are ones that they print."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
ESTIMATE = re.compile(r"(?<![\d.])(-?[\d.]+)\s±\s(\d+(?:\.\d+)?)")


def outputs(path):
    cells = nbformat.read(path, as_version=4).cells
    return [output for cell in cells for output in cell.get("outputs", [])]


def printed(path):
    # Only the HTML of a wide table has all its columns.
    found = [output.get("data", {}).get("text/html", "") for output in outputs(path)]
    return {*ESTIMATE.findall(" ".join(found))}


def unsupported(text, estimates):
    """Words may carry the sign, as in "costs 3.1 ± 0.2"."""
    known = estimates | {(value.lstrip("-"), reach) for value, reach in estimates}
    return {*ESTIMATE.findall(text)} - known


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    copy = tmp_path_factory.mktemp("clone")
    for name in ("notebooks", "results"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("runs", "figures"))
    subprocess.run([sys.executable, copy / "notebooks" / "refresh.py"], check=True)
    return copy


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_prints_what_is_committed_and_quotes_only_that(refreshed, name):
    kept = ROOT / "notebooks" / name
    assert printed(refreshed / "notebooks" / name) == printed(kept)
    cells = nbformat.read(kept, as_version=4).cells
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert not unsupported(prose, printed(kept))


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_is_committed_with_a_figure_and_no_warning_or_path(name):
    found = outputs(ROOT / "notebooks" / name)
    assert any("image/png" in output.get("data", {}) for output in found)
    assert {output.output_type for output in found} <= {"display_data", "execute_result"}
    assert not any(re.search(r"/\w+/\w", output.data["text/plain"]) for output in found)


def test_the_notebooks_draw_every_published_figure(refreshed):
    drawn, kept = (
        {p.name for p in root.glob("results/figures/*.png")} for root in (refreshed, ROOT)
    )
    assert drawn == kept


@pytest.mark.parametrize("page", ["docs/findings.md", "README.md"])
def test_the_findings_quote_only_what_the_notebooks_print(page):
    estimates = set().union(*(printed(ROOT / "notebooks" / name) for name in NAMES))
    findings = (ROOT / page).read_text(encoding="utf-8")
    assert ESTIMATE.search(findings)
    assert not unsupported(findings, estimates)
    assert unsupported("It wins 12.345 ± 6.789%.", estimates)
