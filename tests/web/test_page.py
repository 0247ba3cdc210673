"""What the server sends to the page."""

import json
import re

import pytest

from dominosim import Game, Tile
from dominosim._review.one_game import grade_game
from dominosim._web.page import visit


class Seat:
    """The page's side of one game."""

    def __init__(self, client, rules, opponents=("greedy",), seed="1", **options):
        form = {"rules": rules, "opponents": opponents, "seed": seed, "options": options}
        self.client = client
        self.address = f"/page/games/{client.post('/page/games', json=form).json()['key']}"
        self.state = self.get()

    def get(self, path=""):
        return self.client.get(self.address + path).json()

    def send(self, action, **more):
        step = {"action": action, "version": self.state["version"]} | more
        return self.client.post(self.address, json=step).json()

    def step(self):
        """Go on by one step, and return the person's move if it was one."""
        moves = [move for tile in self.state["hand"] for move in tile["moves"]]
        move = f"{moves[0]['tile']}@{moves[0]['places'][-1]}" if moves else ""
        action = {"play": "play", "wait": "advance", "ended": "deal"}[self.state["phase"]]
        self.state = self.send(action, move=move)
        return move

    def reach(self, phase):
        while self.state["phase"] != phase:
            self.step()


def tiles_named(reply):
    text = re.sub(r' (d|transform|viewBox|points)=\\"[^"]*"', "", json.dumps(reply))
    return {Tile.parse(found) for found in re.findall(r"\d+[-|]\d+", text)}


@pytest.mark.parametrize(
    ("rules", "players", "options"),
    [
        ("muggins", 3, {"target": 60, "spinners": "all"}),
        ("dominican", 4, {"target": 50}),
        ("mexican-train-standard", 3, {"rounds": 2, "set": 9, "hand": 8}),
    ],
)
def test_it_plays_the_seeds_game_and_names_no_hidden_tile(client, rules, players, options):
    seat = Seat(client, rules, ["random"] * (players - 1), **options)
    game, rounds = Game(rules, players=players, options=options, seed=1), 0
    while seat.state["phase"] != "over":
        phase = seat.state["phase"]
        assert "seed" not in seat.state
        if phase == "ended":
            held = {tile for hand in game.finished_rounds[rounds].hands for tile in hand}
            assert held <= tiles_named(seat.state)
            assert "error" in seat.send("undo")
            rounds += 1
        else:
            named = tiles_named([seat.state, seat.get("/hint"), seat.get("/analysis")])
            assert named >= set(game.hands[0])
            assert named.isdisjoint(game.view(0).unseen)
        move = seat.step()
        if phase != "ended":
            game.play(move or game.ask("random"))
    assert rounds
    assert game.over
    assert tuple(each["score"] for each in seat.state["seats"]) == game.scores
    own = [each for each in grade_game(game) if each.view.seat == 0]
    assert [each["loss"] for each in seat.get("/analysis")["decisions"]] == [d.loss for d in own]
    assert seat.get(f"/analysis/{len(own) - 1}")["played"]["tile"] == str(own[-1].move.tile)
    assert "error" in seat.get(f"/analysis/{len(own)}")


def test_undo_goes_back_and_the_same_move_gets_the_same_reply(client):
    seat, states = Seat(client, "muggins", ["random"]), []
    for _ in range(2):
        seat.reach("play")
        before = seat.state
        seat.step()
        seat.reach("play")
        states.append(seat.state | {"version": 0})
        seat.state = seat.send("undo")
        assert seat.state == before | {"version": seat.state["version"]}
    assert states[0] == states[1]


def test_a_repeated_or_illegal_step_changes_nothing(client):
    seat = Seat(client, "muggins")
    seat.reach("play")
    assert "cannot be played" in seat.send("play", move="9-9")["error"]
    assert "error" in seat.send("advance")
    assert "error" in seat.send("deal")
    seat.step()
    assert seat.send("advance", version=seat.state["version"] - 1) == seat.state


def test_a_game_without_a_seed_gets_new_tiles(client):
    hands = {str(Seat(client, "mexican-train", seed=None).state["hand"]) for _ in range(3)}
    assert len(hands) == 3


def test_abandoned_games_make_way_and_one_in_play_stays(monkeypatch, serve):
    monkeypatch.setattr(visit, "MAX_GAMES", 3)
    with serve() as client:
        playing, left = Seat(client, "muggins"), Seat(client, "muggins")
        for _ in range(3):
            playing.step()
            Seat(client, "block")
        assert "no longer has this game" in left.get()["error"]
        assert playing.get() == playing.state


@pytest.mark.parametrize(
    "form",
    [{"opponents": ["exec:true"]}, {"opponents": ["neural:network=a.npz"]}, {"rules": "a.toml"}],
)
def test_a_new_game_names_no_file_or_command(client, form):
    reply = client.post("/page/games", json={"rules": "block", "opponents": ["greedy"]} | form)
    assert re.search("cannot (name|set)|Unknown preset", reply.json()["error"])


def test_a_bots_failure_gives_away_none_of_its_tiles(serve, tmp_path, capsys):
    (tmp_path / "a.py").write_text("def agent(view, rng):\n    raise ValueError(view.hand)\n")
    with serve([spec := f"{tmp_path}/a.py:agent"]) as client:
        seat = Seat(client, "muggins", [spec])
        while "error" not in seat.state:
            seat.step()
    assert "ValueError" not in seat.state["error"]
    assert "ValueError" in capsys.readouterr().err
