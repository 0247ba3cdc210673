from typing import Annotated, Any

from typer import Argument

from dominosim._cli import options as opt
from dominosim._cli.printing import print_json
from dominosim._text import as_typed, format_table


def command(
    name: Annotated[
        str | None, Argument(metavar="AGENT", help="Show only this agent, with its parameters.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """List the installed agents and their parameters."""
    from dominosim._lineup import installed_agents, resolve_agent

    if name is None:
        agents = installed_agents()
    else:
        player = resolve_agent(name)
        name, agents = player.name, {player.name: player.definition}
    if as_json:
        print_json({"agents": {key: _as_dict(agent) for key, agent in agents.items()}})
    elif name is not None:
        rows = [_row(key, parameter) for key, parameter in agents[name].parameters.items()]
        print(f"{name}: {agents[name].summary}\n\n{format_table(rows) or 'It has no parameters.'}")
    else:
        print(
            format_table([{"agent": key, "play": agent.summary} for key, agent in agents.items()])
        )
        print(
            "\n`dominosim agents NAME` lists its parameters; set them as NAME:KEY=VALUE,KEY=VALUE."
        )
        print("Your own agent is FILE.py:NAME.")


def _as_dict(agent: Any) -> dict[str, Any]:
    fields = ("default", "low", "high", "choices", "summary")
    parameters = {
        key: {field: getattr(parameter, field) for field in fields}
        for key, parameter in agent.parameters.items()
    }
    return {"summary": agent.summary, "parameters": parameters}


def _row(key: str, parameter: Any) -> dict[str, str]:
    return {
        "parameter": key,
        "default": as_typed(parameter.default),
        "values": _values(parameter),
        "meaning": parameter.summary,
    }


def _values(parameter: Any) -> str:
    if parameter.choices:
        return ", ".join(parameter.choices)
    if parameter.low is not None and parameter.high is not None:
        return f"{parameter.low:,} to {parameter.high:,}"
    return {bool: "true, false", str: "text"}.get(type(parameter.default), "a number")
