"""The installed agents and their parameters."""

from typing import Any

from dominosim._base.text import as_typed, format_table
from dominosim._commands import Printout
from dominosim._players.definition import AgentDefinition, Parameter, Setting
from dominosim._players.player import installed_agents, resolve_agent

FLAGS = {"name": ("AGENT", "Show only this agent, with its parameters.")}


def command(name: str | None = None) -> Printout:
    if name is None:
        agents = installed_agents()
        lines = [
            format_table([{"agent": key, "play": agent.summary} for key, agent in agents.items()]),
            "\n`dominosim agents NAME` lists its parameters; set them as NAME:KEY=VALUE,KEY=VALUE.",
            "Your own agent is FILE.py:NAME, or any program as 'exec:COMMAND'.",
        ]
    else:
        player = resolve_agent(name)
        agents = {player.name: player.definition}
        declared = player.definition.parameters
        rows = [_row(key, declared[key], value) for key, value in player.params.items()]
        table = format_table(rows) or "It has no parameters."
        lines = [f"{player.name}: {player.definition.summary}\n\n{table}"]
    return Printout(
        lines, lambda: {"agents": {key: _as_dict(each) for key, each in agents.items()}}
    )


def _as_dict(agent: AgentDefinition) -> dict[str, Any]:
    fields = ("default", "low", "high", "choices", "summary")
    parameters = {
        key: {field: getattr(parameter, field) for field in fields}
        for key, parameter in agent.parameters.items()
    }
    return {"summary": agent.summary, "parameters": parameters}


def _row(key: str, parameter: Parameter, value: Setting) -> dict[str, str]:
    return {
        "parameter": key,
        "default": as_typed(value),
        "values": _values(parameter),
        "meaning": parameter.summary,
    }


def _values(parameter: Parameter) -> str:
    if parameter.choices:
        return ", ".join(parameter.choices) + ", FILE.py:NAME" * parameter.is_free_text("FILE.py")
    if parameter.low is not None and parameter.high is not None:
        return f"{parameter.low:,} to {parameter.high:,}"
    return {bool: "true, false", str: "text"}.get(type(parameter.default), "a number")
