"""The history, the belief and the worlds that `kit` gives a Numba agent."""

from pathlib import Path

import numba
import numpy as np
import pytest
from logged_games import rules_for
from numba.core.runtime import _nrt_python, rtsys
from positions import choices, spread_out
from running import printed, run

from dominosim import AgentError, Event, Game, InputError, kit
from dominosim._players.networks.files import SHIPPED
from dominosim._players.player import resolve_agent

EXAMPLES = Path(__file__).parents[2] / "examples"
ACTIONS = {kit.ENGINE: "engine", kit.DRAW: "draw", kit.PLAY: "play", kit.PASS: "pass"}
reported = []


def keep(numbers):
    reported.append(numbers)


@numba.njit
def hands_in(world):
    size = kit.highest_number(world) + 1
    held = np.zeros((kit.player_count(world), size, size))
    for seat, a, b in np.ndindex(held.shape):
        held[seat, a, b] = kit.in_hand(world, seat, a, b)
    return held


@numba.njit
def any_world(view, rng):
    """A world outlives the function, and the sampler, that made it."""
    return kit.sample(kit.sampler(view), rng)


@numba.njit
def events_in(view):
    events = np.zeros((kit.event_count(view), 6))
    for index in range(len(events)):
        seat, action, move, points = kit.event_at(view, index)
        events[index] = (
            seat,
            action,
            kit.touching(move),
            kit.showing(move),
            kit.place_of(move),
            points,
        )
    return events


@numba.njit
def reporter(view, rng, move=0):
    belief, world = kit.belief(view), any_world(view, rng)
    hands = hands_in(world)
    chances = np.zeros_like(hands)
    for seat, a, b in np.ndindex(hands.shape):
        chances[seat, a, b] = kit.chance_held(belief, seat, a, b)
    played = kit.copy(world)
    kit.play(played, move)
    kit.playout(played, rng, 0.5)
    ending = np.zeros((len(hands), 4))
    for seat in range(len(hands)):
        score, margin = float(kit.score(played, seat)), kit.margin(played, seat)
        ending[seat] = score, margin, kit.win_share(played, seat), 1.0 * kit.is_over(played)
    seen, after, untouched = events_in(view), events_in(played), hands_in(world)
    with numba.objmode():
        keep((seen, chances, hands, after, ending, untouched))
    return 0


def report_on(view):
    view.ask(reporter)
    return reported.pop()


def as_events(rows):
    events = []
    for seat, action, a, b, place, points in rows.astype(int).tolist():
        tile = {kit.PLAY: (a, b, place, points), kit.ENGINE: (a, b)}.get(action, ())
        events += [Event(seat, ACTIONS[action], *tile)] if action != kit.END_CHAIN else []
    return tuple(events)


@pytest.mark.parametrize("preset", ["block", "muggins", "partnership", "mexican-train"])
def test_a_world_fits_the_view_and_is_played_out_by_the_rules(preset):
    rules = rules_for(preset, options={"rounds": 1})
    for view in spread_out(choices(rules, deals=3), 8):
        seen, _, hands, after, ending, untouched = report_on(view)
        assert as_events(seen) == view.history
        np.testing.assert_array_equal(untouched, hands)
        tiles = [{(a, b) for a, b in np.argwhere(hand).tolist() if a >= b} for hand in hands]
        assert tiles[view.seat] == set(view.hand)
        assert tuple(map(len, tiles)) == view.tile_counts
        assert set().union(*tiles) <= {*view.hand, *view.unseen}
        events = as_events(after)
        assert events[: len(view.history)] == view.history
        scores, margins, wins, over = ending.T
        assert (over.all(), margins.sum(), wins.sum()) == (
            True,
            pytest.approx(0),
            rules.players / rules.sides,
        )
        assert wins[margins.argmax()] > 0 or view.family == "train"
        if not rules.options.get("draws", 1):  # so the hands alone settle the round
            plays = [event for event in events if event.action == "play"]
            for event in view.history:
                tiles[event.seat] |= {event.tile} - {None}
            dealt = [[f"{a}-{b}" for a, b in hand] for hand in tiles]
            game = Game.from_deal(preset, dealt, leader=plays[0].seat, options=rules.options)
            for event in plays:
                game.play(f"{event.a}-{event.b}@{event.place}")
            assert (game.history, game.scores, game.wins) == (events, tuple(scores), tuple(wins))


def test_the_belief_is_near_the_share_of_samples():
    rng, errors, ruled_out = np.random.default_rng(0), [], 0
    for view in spread_out(choices(rules_for("muggins", 3, {"rounds": 4})), 20):
        chances, shares = report_on(view)[1], np.zeros((3, 7, 7))
        for _ in range(300):
            for seat, hand in enumerate(view.sample(rng).hands):
                for a, b in hand:
                    shares[seat, a, b] = shares[seat, b, a] = shares[seat, a, b] + 1 / 300
        np.testing.assert_allclose(chances[view.seat], shares[view.seat])
        others = [(seat, *tile) for seat in range(3) if seat != view.seat for tile in view.unseen]
        errors += [abs(chances[each] - shares[each]) for each in others]
        ruled_out += sum(chances[each] == shares[each] == 0 for each in others)
    assert np.mean(errors) < 0.05
    assert ruled_out > 10


def test_worlds_are_freed_and_a_bad_index_is_refused():
    view = Game("muggins").view()
    report_on(view)
    _nrt_python.memsys_enable_stats()
    report_on(view)
    made = rtsys.get_allocation_stats()
    _nrt_python.memsys_disable_stats()
    assert made.alloc == made.free > 4

    with pytest.raises(AgentError, match="no such move"):
        view.ask(resolve_agent(reporter).with_params(move=7))


@pytest.mark.parametrize(
    "line",
    [
        "kit.play(view, 0)",
        "kit.playout(view, rng, 0.0)",
        "kit.copy(view)",
        "kit.in_hand(view, 1, 6, 6)",
        "kit.in_hand(kit.sampler(view), 1, 6, 6)",
        "kit.sampler(view).shown",
    ],
)
def test_the_real_table_is_no_world(line):
    names = {"kit": kit}
    exec(f"def cheat(view, rng):\n    {line}\n    return 0", names)
    with pytest.raises(AgentError, match="Numba cannot compile cheat"):
        Game("muggins").ask(numba.njit(names["cheat"]))


@numba.njit
def judge(view, rng, rounds=0, network=kit.NETWORK, seat=-1):
    """Values each move by the network, or by the network's view of where a playout ends."""
    chances, seat = kit.move_chances(network, view), kit.own_seat(view) if seat < 0 else seat
    if kit.win_chance(network, view, seat) != chances.max():
        return -1
    for index in range(len(chances)):
        total = 0.0
        for _ in range(rounds):
            world = any_world(view, rng)
            kit.play(world, index)
            kit.playout(world, rng, 0.0)
            if len(kit.move_chances(network, world)):  # the round is over
                return -1
            total += kit.win_chance(network, world, seat)
        kit.set_value(view, index, total / rounds if rounds else chances[index])
    return chances.argmax()


def test_the_learned_value_is_that_of_the_neural_agent():
    mine, gaps = resolve_agent(judge), []
    for preset in ("muggins", "mexican-train"):
        from_file = mine.with_params(network=str(SHIPPED / f"{preset}.npz"))
        for view in spread_out(choices(rules_for(preset), deals=2), 15):
            assert view.values(mine) == view.values(from_file) == view.values("neural")
            later, now = view.values(mine.with_params(rounds=100)), view.values(mine)
            gaps += [abs(later[move] - now[move]) for move in now if preset == "muggins"]
    assert 0 < np.mean(gaps) < 0.06


def test_a_network_has_to_fit_and_cannot_be_changed():
    mine, game = resolve_agent(judge), Game("muggins")
    with pytest.raises(InputError, match="does not fit these rules"):
        game.ask(mine.with_params(network=str(SHIPPED / "mexican-train.npz")))
    with pytest.raises(AgentError, match="only for the seat to move"):
        game.ask(mine.with_params(seat=1 - game.turn))

    @numba.njit
    def meddler(view, rng, network=kit.NETWORK):
        network.weights = 8
        return 0

    with pytest.raises(AgentError, match="read-only"):
        game.ask(meddler)


@pytest.mark.parametrize("kind", ["numba", "python"])
def test_the_examples_are_short_keep_the_contract_and_beat_random_play(kind):
    file = EXAMPLES / f"{kind}_search.py"
    agent = f"{file}:search:samples=8"
    assert len(file.read_text().splitlines()) < 40
    for preset in ("muggins", "mexican-train"):
        assert "passes at 10" in printed("check-agent", agent, preset, "--positions", "10")
    result = run(rules="muggins", agents=[agent, "random"], games=200, options={"rounds": 1})
    assert result.players["low"][0] > 0.6
