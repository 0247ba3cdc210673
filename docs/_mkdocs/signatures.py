"""A Griffe extension that shows signatures as a caller meets them, where the source differs."""

from typing import Any

import griffe

# Commands and games hand these out, and their constructors take the engine's own records.
_HANDED_OUT = ("Batches", "Position", "Replay", "Result", "StoredRun", "View")


class AsCalled(griffe.Extension):
    def on_function(self, *, func: griffe.Function, **_: Any) -> None:
        """`plays_games` runs the plan that its function returns."""
        if any(each.callable_path.endswith(".plays_games") for each in func.decorators):
            func.returns = griffe.ExprName("Result", func.parent)

    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        for name in _HANDED_OUT:
            for cls in (pkg[name].final_target, *pkg[name].mro()):
                cls.members.pop("__init__", None)
                cls.decorators.clear()  # or a dataclass is given one again
