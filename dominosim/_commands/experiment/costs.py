"""What a move costs each agent of a sweep that compares agents."""

from collections.abc import Sequence

from dominosim._base.digests import json_digest
from dominosim._commands.experiment.plans import SweptRun
from dominosim._runs.cost import seconds_per_move
from dominosim._runs.execution import Execution
from dominosim._runs.session import Session
from dominosim._store.journal import Journal

# A tournament times its own entrants, and the other commands do not rate given agents.
_TIMED = ("run", "compare")


def costs_of(
    runs: Sequence[SweptRun], execution: Execution, journal: Journal
) -> list[dict[str, float]]:
    """For each run, its agents' seconds a move by label. No seed fixes them, so they are kept."""
    compares_agents = len({frozenset(run.spec.agents) for run in runs}) > 1
    if not compares_agents or runs[0].spec.command not in _TIMED:
        return [{} for _ in runs]
    costs = []
    for spec in (run.spec for run in runs):
        rules = spec.rules
        keys = {p: f"cost of {json_digest(p.to_dict(rules), rules.to_dict())}" for p in spec.agents}
        for player, key in keys.items():
            if key not in journal.steps:
                with Session(spec, execution) as session:
                    journal.add(key, seconds_per_move(session, player))
        costs.append({player.label: journal.steps[keys[player]] for player in spec.agents})
    return costs
