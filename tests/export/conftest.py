import json
import subprocess

import pytest

import dominosim
from dominosim._engine.families import PRESETS

# Every built-in agent, on small budgets. Their kernels make one module, which all the tests share.
AGENTS = [
    *("random", "greedy", "heuristic", "neural", "beginner", "easy", "medium", "hard"),
    "bot:skill=0.3,slips=forgetful",
    "bot:skill=0.81",
    "expert:samples=20",
    "expectimax",
    "expectimax:evaluator=score,grain=0.05",
    "montecarlo",
    "montecarlo:evaluator=score,samples=40",
    "montecarlo:evaluator=heuristic,samples=16",
    "ismcts:iterations=100",
    "ismcts:evaluator=score,iterations=30",
]
TABLES = {name: (name, None, None) for name in PRESETS} | {
    "house": ("five-up", 3, {"target": 80, "exact": True, "entry": 10, "set": 9}),
    "long trains": ("mexican-train", 2, {"opening": "longest", "set": 6, "hand": 7, "rounds": 3}),
}


class Package:
    def __init__(self, folder, name):
        self.preset, self.players, self.options = TABLES[name]
        self.folder, self.agents = folder, AGENTS
        self.table = {"players": self.players, "options": self.options}
        dominosim.export(self.preset, AGENTS, out=folder, progress=False, **self.table)

    def run(self, script, given=None):
        """Run the body of an async function of `load`, `bots` and `given` in Node."""
        program = f"""
            import {{ readFileSync }} from "node:fs";
            import {{ load }} from "{(self.folder / "index.js").as_uri()}";
            const [bots, given] = [await load(), JSON.parse(readFileSync(0))];
            console.log(JSON.stringify(await (async () => {{ {script} }})()));
        """
        words = ["node", "--input-type=module", "--eval", program]
        done = subprocess.run(words, input=json.dumps(given), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-2000:]
        return json.loads(done.stdout)

    def ask(self, requests):
        return self.run("return given.map(bots.ask)", requests)


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    made = {}

    def export(name="muggins"):
        if name not in made:
            made[name] = Package(tmp_path_factory.mktemp("export") / "bots", name)
        return made[name]

    return export


def pytest_generate_tests(metafunc):
    if "table" in metafunc.fixturenames:
        metafunc.parametrize("table", TABLES)
