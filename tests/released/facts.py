"""What a stored thing holds, told through public names alone, so that any release can tell it."""

import json

import dominosim
import dominosim.rl

STATE = ("preset", "players", "round", "turn", "scores", "start_scores", "outs", "forced_lead")


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def facts(thing):
    """As JSON gives them back. A game or an environment is played on, to show its luck too."""
    tell = next(tell for kind, tell in TELLERS.items() if isinstance(thing, kind))
    return json.loads(json.dumps(tell(thing), default=str))


def of_table(table):
    return {name: getattr(table, name) for name in STATE} | {
        "history": " / ".join(map(str, table.history)),
        "options": dict(table.options),
    }


def of_view(view):
    return of_table(view) | {name: " ".join(map(str, getattr(view, name))) for name in HELD}


def of_position(position):
    hands = [" ".join(map(str, hand)) for hand in position.hands]
    return of_table(position) | {"hands": hands, "over": position.over}


def of_game(game):
    now, earlier = of_position(game), [last.round_points for last in game.finished_rounds]
    return now | {"earlier": earlier, "final": game.copy().playout("random").scores}


def of_result(result):
    tables = {name: table.to_csv(lineterminator=" ") for name, table in result.tables.items()}
    return {"answer": result.answer, "notes": result.notes, "line": result.command_line} | tables


def of_run(run):
    if run.lineups:
        return {name: of_run(lineup) for name, lineup in run.lineups.items()}
    return run.games.groupby("player")[["score", "win"]].sum().to_dict("list")


def of_env(env):
    for _ in env.agent_iter():
        seen, _, over, _, info = env.last()
        if over:
            return info
        env.step(seen["action_mask"].argmax())


def of_vector_env(env):
    seen, _ = env.reset(options={"reset_mask": env.np_random.random(env.num_envs) > 1})
    rewards = 0
    for _ in range(40):
        seen, reward, *_ = env.step(first_legal(None, seen["action_mask"]))
        rewards += reward
    return rewards.tolist()


HELD = ("hand", "moves", "unseen")
TELLERS = {
    dominosim.Game: of_game,
    dominosim.Position: of_position,
    dominosim.View: of_view,
    dominosim.Replay: lambda replay: [len(replay), replay.agents, of_position(replay[-1])],
    dominosim.Result: of_result,
    dominosim.StoredRun: of_run,
    dominosim.rl.DominoEnv: of_env,
    dominosim.rl.DominoVectorEnv: of_vector_env,
    type(dominosim.rl.batched(first_legal)): lambda agent: dominosim.Game("muggins").ask(agent),
    list | Exception: repr,
    object: lambda figure: [figure.get_suptitle(), len(figure._repr_png_()) > 1000],
}
