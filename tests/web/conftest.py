import threading
from contextlib import contextmanager

import httpx
import pytest
from browsers import chromium

from dominosim._web.app import application
from dominosim._web.guard import Admission
from dominosim._web.roster import Roster
from dominosim._web.serve import Server, listen


@contextmanager
def serving(agents=(), hosts=(), origins=(), port=0):
    """A real server, on a thread of this process so that it compiles nothing twice."""
    app = application(Roster(agents), Admission(hosts, origins))
    server = Server(app)
    with listen("127.0.0.1", port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def serve():
    return serving


class Gated:
    """An agent that thinks until its gate is opened."""

    def __init__(self, folder):
        self.spec, self._calls, self.gate = (
            f"{folder}/slow.py:agent",
            folder / "calls",
            folder / "go",
        )
        self._calls.touch()
        (folder / "slow.py").write_text(
            "import os, time\n"
            "def agent(view, rng):\n"
            f"    open({str(self._calls)!r}, 'a').write('.')\n"
            f"    while not os.path.exists({str(self.gate)!r}):\n"
            "        time.sleep(0.02)\n"
            "    return view.moves[0]\n"
        )

    @property
    def calls(self):
        return len(self._calls.read_text())


@pytest.fixture
def slow(tmp_path):
    yield (agent := Gated(tmp_path))
    agent.gate.touch()


@pytest.fixture(scope="module")
def client():
    with serving(origins=["HTTP://game.test:5173/"], hosts=["bots.test"]) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Open a page that may neither fail nor fetch anything from elsewhere."""
    faults, contexts = [], []

    def open_page(address, **device):
        contexts.append(browser.new_context(reduced_motion="reduce", **device))
        page, home = contexts[-1].new_page(), str(address).partition("#")[0]
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        page.on("request", lambda sent: sent.url.startswith(home) or faults.append(sent))
        page.goto(str(address))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
