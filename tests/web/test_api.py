import asyncio
import json
import re
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import jsonschema
import pytest
from fastapi import HTTPException
from running import invoke, start, wait_for

from dominosim import View
from dominosim._web import queues

POSITION = {
    "rules": "muggins",
    "seat": 0,
    "hand": ["6-1", "5-4", "3-2", "2-2", "1-0", "0-0"],
    "history": ["0 plays 6-4", "1 draws", "1 plays 4-4"],
}
REQUEST = POSITION | {"agent": "greedy"}


def move(client, headers=None, **changes):
    return client.post("/api/move", json=REQUEST | changes, headers=headers)


def test_a_move_fits_the_openapi_document(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert [*paths] == ["/api/move"]
    about = paths["/api/move"]["post"]
    jsonschema.validate(REQUEST, about["requestBody"]["content"]["application/json"]["schema"])
    good, bad = move(client, agent="bot:skill=0.3", seed=4), move(client, seat=9)
    assert good.json()["move"] == str(View.from_history(**POSITION).ask("bot:skill=0.3", seed=4))
    for response in (good, bad):
        content = about["responses"][str(response.status_code)]["content"]
        jsonschema.validate(response.json(), content["application/json"]["schema"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"agent": "examples/python_agent.py:agent"}, "cannot name a file or a command"),
        ({"agent": " EXEC:true"}, "cannot name a file or a command"),
        ({"agent": "neural:network=mine.npz"}, "cannot set network"),
        ({"agent": "expert: Net_Work = mine.npz"}, "cannot set network"),
        ({"rules": "mine.toml"}, "Unknown preset"),
        ({"agent": "montecarlo:samples=1M"}, "limit of 10,000"),
        ({"agent": "expectimax:nodes=1e9"}, "limit of 1,000,000"),
        ({"agent": "gredy"}, "Did you mean 'greedy'"),
        ({"agent": None}, "'agent' must be a JSON string"),
        ({"hand": ["6-4"]}, "still in seat 0's hand"),
    ],
)
def test_a_request_is_refused_with_the_cause(client, changes, cause):
    response = move(client, **changes)
    assert response.status_code == 400
    assert cause in response.json()["error"]


@pytest.mark.parametrize("body", [b" " * 70_000, iter([b" " * 70_000])], ids=["sized", "chunked"])
def test_a_large_body_is_refused(client, body):
    response = client.post("/api/move", content=body)
    assert response.status_code == 413
    assert "65,536 bytes" in response.json()["error"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "bots.test"}, 200),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://game.test:5173"}, 200),
    ],
)
def test_the_host_and_the_origin_are_checked(client, headers, status):
    assert move(client, headers).status_code == status


def test_an_admitted_page_can_read_replies_and_errors(client):
    origin = {"Origin": "http://game.test:5173"}
    asks = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type",
    }
    preflight = client.options("/api/move", headers=origin | asks)
    assert preflight.status_code == 200
    for response in (preflight, move(client, origin), move(client, origin, seat=9)):
        assert response.headers["access-control-allow-origin"] == origin["Origin"]


def sent(address, agent, cut=None):
    """A connection that has sent a request, or only so much of it."""
    body, url = json.dumps(REQUEST | {"agent": agent}), httpx.URL(address)
    connection = socket.create_connection((url.host, url.port))
    head = f"POST /api/move HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    connection.sendall((head + body[:cut]).encode())
    return connection


def test_a_slow_agent_holds_up_no_other(serve, slow):
    with serve([slow.spec]) as client, ThreadPoolExecutor(10) as pool:
        try:
            waiting = [pool.submit(move, client, agent=slow.spec) for _ in range(10)]
            wait_for(lambda: slow.calls == queues.THREADS_EACH)
            assert move(client).status_code == 200
            assert not any(each.done() for each in waiting)
        finally:
            slow.gate.touch()
        assert {each.result().status_code for each in waiting} == {200}


def test_no_work_is_started_for_a_client_that_has_left(serve, slow):
    with serve([slow.spec]) as client:
        connections = [sent(client.base_url, slow.spec) for _ in range(60)]
        wait_for(lambda: slow.calls == queues.THREADS_EACH)
        for connection in connections:
            connection.close()
        assert move(client).status_code == 200  # by now the server has seen them go
        slow.gate.touch()
        assert move(client, agent=slow.spec).status_code == 200
        assert slow.calls == queues.THREADS_EACH + 1


@pytest.mark.parametrize("hang", ["while True: pass", "threading.Event().wait(30)"])
def test_a_python_agent_has_the_time_limit_of_a_program(serve, tmp_path, monkeypatch, hang):
    (tmp_path / "a.py").write_text(
        "import threading\n"
        "def agent(view, rng):\n"
        "    if view.scores[0] == 50:\n"
        f"        {hang}\n"
        "    return view.moves[0]\n"
    )
    View.from_history(**POSITION).ask(spec := f"{tmp_path}/a.py:agent")  # loads the kernels
    monkeypatch.setenv("DOMINOSIM_EXEC_TIMEOUT", "0.5")

    def hung_threads():
        return [f for f in sys._current_frames().values() if f.f_code.co_name == "agent"]

    with serve([spec]) as client, ThreadPoolExecutor(5) as pool:
        for response in pool.map(lambda _: move(client, agent=spec, scores=[50, 0]), range(5)):
            assert response.status_code == 500
            assert "a.py:agent gave no move within 0.5 seconds" in response.json()["error"]
        wait_for(lambda: not hung_threads(), 10)
        assert move(client, agent=spec).status_code == 200


def test_a_program_has_no_more_processes_than_its_four_threads(serve, tmp_path):
    (tmp_path / "bot.py").write_text(
        "import json, sys, time\n"
        f"open({str(tmp_path / 'started')!r}, 'a').write('.')\n"
        "for line in sys.stdin:\n"
        "    time.sleep(0.02)\n"
        "    print(json.dumps({'move': json.loads(line)['moves'][0]}), flush=True)\n"
    )
    spec = f"exec:{sys.executable} -S {tmp_path}/bot.py"
    with serve([spec]) as client, ThreadPoolExecutor(12) as pool:
        replies = pool.map(lambda agent: move(client, agent=agent), [spec, "greedy", "random"] * 20)
        assert {each.status_code for each in replies} == {200}
    assert len((tmp_path / "started").read_text()) <= queues.THREADS_EACH


def test_the_page_answers_head(client):
    response = client.head("/")
    assert (response.status_code, response.content) == (200, b"")
    assert response.headers["content-length"] == client.get("/").headers["content-length"]


@pytest.mark.parametrize(("limit", "names"), [("MAX_WAITING", "aaa"), ("MAX_QUEUES", "abc")])
def test_a_full_queue_refuses_at_once_and_then_recovers(monkeypatch, limit, names):
    monkeypatch.setattr(queues, limit, 2)
    lines, gate = queues.Queues(), threading.Event()

    async def overfill():
        held = [asyncio.create_task(lines.run(name, lambda: gate.wait())) for name in names[:2]]
        await asyncio.sleep(0)
        try:
            with pytest.raises(HTTPException, match="503"):
                await lines.run(names[2], int)
        finally:
            gate.set()
        await asyncio.gather(*held)
        return await lines.run(names[2], lambda: "done")

    with ThreadPoolExecutor(1) as pool:  # a browser's driver may have this thread's event loop
        assert pool.submit(asyncio.run, overfill()).result() == "done"
    assert len(lines._queues) <= 2


def test_the_command_serves_on_this_machine_until_it_is_stopped(capsys):
    with start("serve", "--port=0") as process:
        try:
            address = re.search(r"http://127.0.0.1:(\d+)/", process.stderr.readline())
            assert (
                httpx.get(f"{address[0]}openapi.json", trust_env=False, timeout=60).status_code
                == 200
            )
            assert invoke(["serve", "--port", address[1]]) == 2
            assert "Choose another --port" in capsys.readouterr().err
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_stopping_answers_every_request_under_way_and_logs_nothing(slow, ending):
    with start("serve", slow.spec, "--port=0") as process:
        try:
            address = re.search(r"http://\S+", process.stderr.readline())[0]
            connections = [sent(address, slow.spec, cut) for cut in [9, *[None] * 20]]
            wait_for(lambda: slow.calls == queues.THREADS_EACH)
        finally:
            process.send_signal(ending)
        assert process.stderr.read() == "Stopped.\n"
    for connection in connections:
        with connection, connection.makefile() as reply:
            head, body = reply.read().split("\n\n")
        assert " 503 " in head
        assert json.loads(body) == {"error": "The server is stopping."}


@pytest.mark.parametrize(
    ("argument", "cause"),
    [("--allow-origin=*", "not an origin"), ("--port=1M", "65,535"), ("absent.py:a", "absent.py")],
)
def test_a_mistake_on_the_command_line_exits_2(capsys, argument, cause):
    assert invoke(["serve", argument]) == 2
    assert cause in capsys.readouterr().err
