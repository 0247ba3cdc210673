"""The manual as `make docs` builds it."""

import importlib
import inspect
import re
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from browsers import chromium
from bs4 import BeautifulSoup

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
MODULES = ("dominosim", "dominosim.kit", "dominosim.plots", "dominosim.rl")
CALLED_OR_READ = (property, cached_property, classmethod, staticmethod, type(lambda: None))


def build(root, site):
    command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", site]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    built = build(ROOT, site)
    assert built.returncode == 0, built.stderr
    (site / "404.html").unlink()  # its links start from the root of a server
    return {
        page: BeautifulSoup(page.read_text("utf-8"), "html.parser") for page in site.rglob("*.html")
    }


@pytest.fixture(scope="module")
def api(pages):
    """By dotted name, each entry's signature and its own docstring."""
    [page] = [page for path, page in pages.items() if path.name == "api.html"]

    def text(entry, selector):
        return " ".join(part.get_text() for part in entry.select(f":scope > {selector}")).strip()

    return {
        entry.select_one(".doc-heading")["id"]: (
            text(entry, ".doc-signature"),
            text(entry, ".doc-contents > p"),
        )
        for entry in page.select(".doc-object:has(> .doc-heading)")
    }


def public_names(module):
    """What `__all__` names, and the methods and properties that we give those classes."""
    for name in importlib.import_module(module).__all__:
        yield f"{module}.{name}"
        value = getattr(sys.modules[module], name)
        for base in value.__mro__ if inspect.isclass(value) else ():
            for member, held in vars(base).items():
                ours = base.__module__.startswith("dominosim") and not member.startswith("_")
                if ours and isinstance(held, CALLED_OR_READ):
                    yield f"{module}.{name}.{member}"


@pytest.mark.parametrize("module", MODULES)
def test_every_public_name_is_in_the_reference_with_a_docstring(api, module):
    assert [name for name in public_names(module) if not api.get(name, ("", ""))[1]] == []


def test_signatures_are_as_a_caller_meets_them(api):
    assert api["dominosim.run"][0].endswith("-> Result")
    assert api["dominosim.Game"][0].startswith("Game(")
    assert api["dominosim.Result"][0] == api["dominosim.View"][0] == ""
    assert api["dominosim.kit.move_at"][0] == "move_at(view, index)"
    assert [name for name, (shown, _) in api.items() if re.search("Plan|InfoState", shown)] == []


def test_every_link_leads_to_a_file_and_nothing_loads_from_another_host(pages):
    local = set()
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            address = urlsplit(tag.get("href") or tag["src"])
            if address.netloc or address.scheme:
                assert tag.name == "a", (path, tag)
            elif address.path:
                local.add((path.parent / unquote(address.path)).resolve())
    assert [path for path in local if not path.is_file()] == []
    assert {".png", ".py", ".html"} <= {path.suffix for path in local if "repository" in path.parts}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("--precision", "commands.html#advantage"),
        ("--win-rate", "difficulty.html#tune"),
        ("dominosim.run", "api.html#dominosim.run"),
    ],
)
def test_the_search_finds_flags_and_names_in_a_site_opened_from_disk(pages, query, found):
    home = min((path for path in pages if path.name == "index.html"), key=lambda p: len(p.parts))
    with chromium() as browser:
        page = browser.new_page()
        page.goto(home.as_uri())
        page.locator(".md-search__input").press_sequentially(query)
        page.locator(f'.md-search-result__link[href$="{found}"]').wait_for(state="attached")


@pytest.mark.parametrize("link", ["../missing.png", "#missing"])
def test_a_broken_link_fails_the_build(link, tmp_path):
    shutil.copytree(ROOT / "docs/_mkdocs", tmp_path / "docs/_mkdocs")
    (tmp_path / "docs/index.md").write_text(f"# Home\n\n[sound](../mkdocs.yml) [broken]({link})\n")
    settings = (ROOT / "mkdocs.yml").read_text("utf-8").partition("\nnav:")[0]
    (tmp_path / "mkdocs.yml").write_text(settings)
    (tmp_path / "dominosim").mkdir()
    built = build(tmp_path, tmp_path / "site")
    [warning] = re.findall(r"(?m)^WARNING.*", built.stderr)
    assert built.returncode == 1
    assert link in warning
