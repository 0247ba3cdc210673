import os
import shutil
import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn
from playwright.sync_api import sync_playwright

from dominosim._web.app import application
from dominosim._web.guard import Admission
from dominosim._web.roster import Roster
from dominosim._web.serve import listen


@contextmanager
def serving(agents=(), hosts=(), origins=()):
    """A real server, on a thread of this process so that it compiles nothing twice."""
    app = application(Roster(agents), Admission(hosts, origins))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none"))
    with listen("127.0.0.1", 0) as listener:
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


@pytest.fixture(scope="module")
def client():
    with serving(origins=["HTTP://game.test:5173/"], hosts=["bots.test"]) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
