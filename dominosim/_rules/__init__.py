"""Rules as data: the options, the presets, and the checks that a combination can be played."""

from dominosim._rules.options import OPTIONS
from dominosim._rules.presets import PRESETS
from dominosim._rules.resolve import Rules, resolve_rules

__all__ = ["OPTIONS", "PRESETS", "Rules", "resolve_rules"]
