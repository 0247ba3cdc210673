"""Installed fonts for the characters that Matplotlib's own lacks, such as Chinese and Japanese."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.text import Text


def add_fallbacks(text: Text) -> None:
    if text.get_text().isascii():
        return
    usual = font_manager.findfont(text.get_fontproperties())
    lacking = (each for each in text.get_text() if each.isprintable() and not _has(usual, each))
    families = [*text.get_fontfamily(), *filter(None, map(_family_with, lacking))]
    text.set_fontfamily([*dict.fromkeys(families)])


def _has(file: str, character: str) -> bool:
    try:
        return bool(font_manager.get_font(file).get_char_index(ord(character)))
    except (OSError, RuntimeError):  # it has been removed, or is damaged
        return False


@cache
def _family_with(character: str) -> str | None:
    return next((font.name for font in _installed() if _has(font.fname, character)), None)


@cache
def _installed() -> list[font_manager.FontEntry]:
    """Plain sans-serif faces first."""
    manager = font_manager.fontManager
    # Matplotlib lists the fonts once, and never notices one that is installed later.
    for file in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(file)
    # Last Resort claims every character, and draws each as a box.
    fonts = [font for font in manager.ttflist if not font.name.startswith("Last Resort")]
    return sorted(fonts, key=lambda f: (f.style != "normal", "Sans" not in f.name, f.name, f.fname))
