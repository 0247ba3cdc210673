"""An exported package plays as Python does, in any host, whatever it is given."""

import json
import random
import shutil
import struct
import subprocess
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path
from threading import Thread

import pytest
import wasmtime
from browsers import chromium
from running import invoke, printed

import dominosim
from dominosim import Game, InputError, StorageError
from dominosim._engine.game import stream_key
from dominosim._export.seeds import key_for
from dominosim._game.protocol import answer
from dominosim._jit.decorators import Kernel, signature_of

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "web"
REQUEST = {
    "agent": "neural",
    "seat": 1,
    "hand": "6-1 6-3 5-4 3-2 2-2 1-0 0-0",
    "history": ["0 plays 6-6"],
}


@cache
def questions(package, count=300):
    """Requests from random games, for each agent in turn, and Python's replies."""
    requests, agents, rng = [], cycle(package.agents), random.Random(0)
    for deal in range(count):
        game = Game(package.preset, seed=5, deal=deal, **package.table)
        while not game.over and len(requests) < count:
            view = game.view()
            if len(view.moves) > 1 or rng.random() < 0.05:
                known = ("seat", "round", "scores", "start_scores", "outs", "forced_lead")
                requests.append(
                    {name: getattr(view, name) for name in known}
                    | {"hand": [*map(str, view.hand)], "history": [*map(str, view.history)]}
                    | {"agent": next(agents), "seed": rng.getrandbits(50)}
                    | {"beliefs": len(requests) % 50 == 7}
                )
            game.play(rng.choice(game.moves))
    rules = {"rules": package.preset, **package.table}
    return requests, [answer(request | rules, request["agent"]) for request in requests]


def test_every_agent_gives_the_same_moves_values_and_beliefs(package, table):
    requests, expected = questions(package(table))
    replies = package(table).ask(requests)
    assert replies == expected
    assert [[*reply["values"]] for reply in replies] == [[*e["values"]] for e in expected]
    assert sum(len(reply["values"]) > 1 for reply in replies) > 150


def test_a_game_deals_and_scores_as_pythons_does(package, table):
    game, plays, seen = (
        Game(package(table).preset, seed=2**62, deal=9, **package(table).table),
        [],
        [],
    )
    while not game.over:
        seen.append(
            [[*map(str, game.moves)], game.turn, [[*map(str, hand)] for hand in game.hands]]
        )
        plays.append(str(game.ask("greedy")))
        seen[-1].append(str(game.play(plays[-1])))
    script = """
        const game = new bots.Game({ seed: 2n ** 62n, deal: 9 });
        const seen = given.map((m) => [game.moves, game.turn, game.hands, game.play(m).event]);
        return [seen, game.wins, game.finishedRounds.map((each) => each.scores), game.play("1-1")];
    """
    exported, wins, scores, late = package(table).run(script, plays)
    assert exported == seen
    assert wins == pytest.approx(game.wins)
    assert scores == [[*each.scores] for each in game.finished_rounds]
    assert "game was over" in late["error"]


def test_the_seeds_hash_is_sha_256():
    def key(seed: int, purpose: int, round: int, events: int) -> int:
        return key_for(seed, purpose, round, events)

    compiled = Kernel(key, signature_of(key), cached=False)
    for seed in (0, 9, 10, 10**18, 2**63 - 1):
        assert compiled(seed, 0, 0, 0) == stream_key(seed, "deals")
        assert compiled(seed, 3, 999, 2700) == stream_key(seed, "beliefs 999 2700")


def test_history_is_read_as_people_write_it(package):
    spellings = ["1 plays 3-6 on the 6", "Seat 1: play [6|3] on the double", "1 plays 6-3@1"]
    spellings += ["1 plays 6:3 on the spinner", "1 plays 6-3 against the 6-6", "1 plays 6-3 for 15"]
    hand = "[6|2], 5-5; 4-3 3-3 2-1 1-1"
    requests = [
        REQUEST | {"seat": 0, "hand": hand, "history": f"0 plays 6-6;{each}"} for each in spellings
    ]
    requests.append(REQUEST | {"hand": "5-1 5-3 5-4 3-2 2-2 1-0 0-0"})
    replies = package().ask(requests)
    assert replies == [answer(each | {"rules": "muggins"}, "neural") for each in requests]
    assert replies[-1] == {"move": None, "action": "draw"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"agent": "nobody"}, "one of: random"),
        ({"hand": "7-1 6-3 5-4 3-2 2-2 1-0 0-0"}, "double-6 set"),
        ({"hand": "6-1"}, "holds 7 tiles, but the hand has 1"),
        ({"history": ["0 plays 6-1"]}, "history[0], '0 plays 6-1', cannot have happened"),
        ({"history": ["0 plays 6-6", "1 plays 5-5"]}, "The ends are 6, 6"),
        ({"history": ["1 passes"] * 10_000}, "too long"),
        ({"history": ["0 sings"]}, "not an event"),
        ({"history": []}, None),
        ({"seat": 0, "hand": "6-1 6-3 5-4 3-2 2-2 1-0"}, "seat 1's turn"),
        ({"seat": 2}, "seats are 0 to 1"),
        ({"scores": [1]}, "each of the 2 seats"),
        ({"seed": -1}, "seed takes"),
        ({"rules": "block"}, "rules=muggins"),
        ({"options": {"target": 100}}, "target=250"),
        ({"options": {"target": 250}, "rules": "Muggins", "players": 2}, None),
        ({"hands": []}, "no key 'hands'"),
    ],
)
def test_a_bad_request_gets_its_cause_and_the_next_works(package, changes, cause):
    first, reply, again = package().ask([REQUEST, REQUEST | changes, REQUEST])
    assert cause in reply["error"] if cause else reply["move"]
    assert first == again


@pytest.mark.parametrize("name", ["muggins", "house", "long trains"])
def test_damaged_requests_are_judged_as_python_judges_them(package, name):
    rng, requests = random.Random(1), []
    rules = {"rules": package(name).preset, **package(name).table}
    for request in questions(package(name))[0] * 3:
        history, hand = [*request["history"], ""], [*request["hand"]]
        a, b, at = rng.randrange(8), rng.randrange(8), rng.randrange(len(history))
        if rng.random() < 0.7:
            history[at] = rng.choice(
                ["", f"{a % 3} draws", f"{a % 3} plays {a}-{b}", history[at - 1]]
            )
        else:
            hand[0] = f"{a}-{b}"
        requests.append(
            request | {"history": [*filter(None, history)], "hand": hand, "beliefs": False}
        )
    sound = 0
    for request, reply in zip(requests, package(name).ask(requests), strict=True):
        try:
            assert reply == answer(request | rules, request["agent"])
            sound += 1
        except dominosim.DominosimError:
            assert "{" not in reply["error"]
    assert 20 < sound < len(requests) - 100


def test_nothing_that_javascript_can_pass_throws(package):
    script = """
        const odd = [undefined, null, NaN, -1, 1.5, 2 ** 40, 10n ** 30n, "", "x", true, () => 0];
        odd.push([], {}, [null], [[]], Array(3), [1e99, -5], { length: 5 }, Object.create(null));
        odd.push(Symbol(), "6-6 ".repeat(1e5));
        const keys = [...Object.keys(given), "scores", "outs", "round", "seed", "options", "rules"];
        const replies = odd.flatMap((value) => [
            bots.ask(value),
            new bots.Game().play(value),
            ...keys.map((key) => bots.ask({ ...given, [key]: value })),
        ]);
        return replies.every((reply) => reply.move || reply.error) && bots.ask(given);
    """
    assert package().run(script, REQUEST) == package().ask([REQUEST])[0]


def test_only_its_own_weights_load(package):
    script = """
        const [own, other] = given.map((path) => readFileSync(path));
        const flipped = Uint8Array.from(own, (byte, at) => byte ^ (at === 50000));
        const tries = [own.subarray(0, -64), new Uint8Array(0), flipped, other, own];
        const outcome = (weights) => load({ weights }).then(() => "", (error) => error.message);
        return Promise.all(tries.map(outcome));
    """
    paths = [str(package(name).folder / "bots.weights") for name in ("muggins", "five-up")]
    *refused, loaded = package().run(script, paths)
    assert loaded == ""
    assert all("from another export" in message for message in refused)


class Wasmtime:
    """A second host, which knows only what the manual and bots.json say."""

    def __init__(self, folder):
        self.store = wasmtime.Store()
        module = wasmtime.Module.from_file(self.store.engine, str(folder / "bots.wasm"))
        assert not module.imports
        self.exports = wasmtime.Instance(self.store, module, []).exports(self.store)
        self.offsets = json.loads((folder / "bots.json").read_text())["offsets"]
        self.memory, self.weights = self.exports["memory"], (folder / "bots.weights").read_bytes()
        assert self.call("ask") == 101
        self.start = self.call("open", len(self.weights))
        self.memory.write(self.store, self.weights, self.start)
        assert self.call("load") == 0

    def call(self, name, *numbers):
        return self.exports[name](self.store, *numbers)

    def put(self, **fields):
        for name, numbers in fields.items():
            at = self.call("exchange") + self.offsets[f"question.{name}"]
            self.memory.write(self.store, struct.pack(f"<{len(numbers)}i", *numbers), at)

    def get(self, name, index=0):
        at = self.call("exchange") + self.offsets[f"reply.{name}"] + 4 * index
        return struct.unpack("<i", self.memory.read(self.store, at, at + 4))[0]


def test_a_second_host_plays_and_no_numbers_trap_it_or_reach_its_weights(package):
    host, rng = Wasmtime(package().folder), random.Random(2)
    assert sorted(host.exports) == ["ask", "exchange", "game", "load", "memory", "open"]
    sound = dict.fromkeys(("scores", "start_scores", "outs", "forced_lead"), (-1,))
    sound |= {"agent": [3], "seat": [1], "round": [0], "seed": [0, 0], "deal": [0, 0], "tiles": [7]}
    sound |= {"hand": [0x61, 0x63, 0x54, 0x32, 0x22, 0x10, 0], "beliefs": [0]}
    sound |= {"steps": [1], "step": [0, 3, 6, 6, -1, -1] + [1, 3, 6, 1, 0, -1] * 3}
    end = host.start + len(host.weights)
    before, outcomes = host.memory.read(host.store, host.start, end), set()
    for _ in range(4000):
        fields = {name: [*numbers] for name, numbers in sound.items()}
        for name in rng.choices([*fields, "step", "step", "steps"], k=rng.randint(1, 3)):
            wild = rng.choice(
                [rng.randrange(-3, 18), rng.randrange(-99, 300), rng.getrandbits(32) - 2**31]
            )
            fields[name][rng.randrange(len(fields[name]))] = wild
        host.put(**fields)
        outcomes |= {host.call("ask"), host.call("game")}
    host.put(**sound)
    assert host.call("ask") == 0
    move = host.get("move", host.get("choice"))
    assert f"{move >> 4 & 15}-{move & 15}@{move >> 8}" == package().ask([REQUEST])[0]["move"]
    assert host.memory.read(host.store, host.start, end) == before
    assert len(outcomes) > 12


def test_names_folders_and_a_learned_network_are_exported(package, tmp_path):
    ladder, agents = tmp_path / "ladder", package().agents
    levels = dominosim.ladder("block", levels=2, games=10, out=ladder).levels.agent
    network = dominosim.learn("block", games=2000, out=tmp_path / "learn").network
    words = [ladder, *agents, f"mine=neural:network={network}", "--out", tmp_path / "bots"]
    result = json.loads(printed("export", *map(str, words), "--json"))
    assert result["agents"] == [*levels, *agents, "mine"]
    assert result["bytes"] == sum(file.stat().st_size for file in (tmp_path / "bots").iterdir())
    about = json.loads((tmp_path / "bots" / "package.json").read_text())
    assert about["private"]
    assert not {"dependencies", "license"} & about.keys()
    own = type(
        "Own", (type(package()),), {"__init__": lambda self: None, "folder": tmp_path / "bots"}
    )()
    replies = own.ask([REQUEST | {"agent": name} for name in ("mine", "neural")])
    assert (
        replies[0]
        == answer(REQUEST | {"rules": "block"}, f"neural:network={network}")
        != replies[1]
    )


@pytest.mark.parametrize(
    ("agents", "cause"),
    [
        (["mine.py:agent"], "code of your own"),
        (["exec:node bot.js"], "code of your own"),
        (["expectimax:evaluator=mine.py:worth"], "code of your own"),
        ([lambda view, rng: 0], "code of your own"),
        (["a b=easy"], "only letters"),
        (["x=easy", "x=hard"], "Two different agents"),
        ([], "from 1 to 64"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_leaves_nothing(agents, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        dominosim.export("muggins", agents, out=tmp_path / "bots")
    assert not (tmp_path / "bots").exists()


def test_another_projects_folder_is_left_alone(tmp_path):
    (tmp_path / "package.json").write_text("mine")
    with pytest.raises(StorageError, match="other than an export"):
        dominosim.export("muggins", ["easy"], out=tmp_path)
    assert invoke(["export", "muggins", "easy", "--out", str(tmp_path)]) == 2
    assert (tmp_path / "package.json").read_text() == "mine"


@pytest.fixture
def site(tmp_path):
    """A browser's page, and the address at which it is served the test's folder."""

    class Quiet(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=tmp_path)

        def log_message(self, *_words):
            pass

    with chromium() as browser, ThreadingHTTPServer(("127.0.0.1", 0), Quiet) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield browser.new_page(), f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_chromium_gives_the_same_replies(package, site, tmp_path, table):
    (page, address), (requests, expected) = site, questions(package(table))
    shutil.copytree(package(table).folder, tmp_path / "bots")
    page.goto(address)
    script = """async (text) => {
        const bots = await (await import("/bots/index.js")).load();
        return JSON.stringify(JSON.parse(text).map(bots.ask));
    }"""
    assert json.loads(page.evaluate(script, json.dumps(requests))) == expected


def test_the_example_builds_with_vite_and_plays_a_whole_game_in_a_worker(package, site, tmp_path):
    (page, address), errors = site, []
    ignored = shutil.ignore_patterns("node_modules", "bots", "dist")
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=ignored)
    shutil.copytree(package("house").folder, tmp_path / "bots")
    for words in (["install", "--no-audit", "--no-fund"], ["run", "build"]):
        done = subprocess.run(["npm", *words], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    page.on("pageerror", errors.append)
    page.add_init_script("const wait = setTimeout; window.setTimeout = (then) => wait(then, 0);")
    page.goto(f"{address}/dist/")
    page.select_option("#level", "medium")
    script = """() => {
        document.querySelector("#moves button")?.click();
        return /won|lost|tie/.test(document.querySelector("#status").textContent);
    }"""
    page.wait_for_function(script, timeout=120_000)
    assert not errors
    assert page.locator("#log li").count() > 0
