from typing import Annotated

from typer import Argument, Exit, Option

from dominosim._cli import options as opt
from dominosim._cli.printing import print_json


def command(
    agent: opt.Agent,
    rules: Annotated[
        str | None, Argument(metavar="RULES", help="Test only this preset. Default: all.")
    ] = None,
    players: opt.Players = None,
    rule: opt.Rule = None,
    positions: Annotated[
        str, Option("--positions", metavar="N", help="Positions to test at each table.")
    ] = "50",
    seed: opt.Seed = "0",
    as_json: opt.Json = False,
) -> None:
    """Test that an agent is legal, repeatable and fair. Exits 1 if it is not."""
    from dominosim._commands.check_agent import CHECKS, check_agent

    options = opt.rule_options(rule)
    verdict = check_agent(
        agent, rules, players=players, options=options, positions=positions, seed=seed
    )
    results = dict.fromkeys(CHECKS, "passed") | dict.fromkeys(verdict.untested, "untested")
    results |= dict.fromkeys(verdict.failures, "failed")
    if as_json:
        print_json(vars(verdict) | {"passed": not verdict.failures, "checks": results})
    else:
        for check, result in results.items():
            print(f"{result:<9} {CHECKS[check]}")
            if check in verdict.failures:
                print(f"{'':<9} {verdict.failures[check]}")
        passes = f"passes at {verdict.positions:,} positions"
        print(f"\n{verdict.agent} {'fails' if verdict.failures else passes}.")
    if verdict.failures:
        raise Exit(1)
