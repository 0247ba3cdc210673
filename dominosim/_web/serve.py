"""The command `serve`."""

import socket
import sys
from collections.abc import Iterable

from dominosim._base.errors import InputError
from dominosim._base.inputs import parse_count

try:
    import uvicorn
    from fastapi import FastAPI

    from dominosim._web.app import application
except ModuleNotFoundError as error:
    raise InputError(
        f"serve needs {error.name}. Install the serve extra: pip install 'dominosim[serve]'"
    ) from None

from dominosim._web.guard import Admission
from dominosim._web.roster import Roster

FLAGS = {
    "agents": ("[AGENT]...", "Agents of your own to offer, besides the installed ones."),
    "port": ("--port P", "The port to listen on; 0 takes any that is free."),
    "host": ("--host ADDRESS", "The address to listen on; 0.0.0.0 lets other machines in."),
    "origins": (
        "--allow-origin ORIGIN...",
        "Let the pages of this origin call it, such as http://localhost:5173. Repeatable.",
    ),
    "names": ("--allow-host NAME...", "Answer to this host name too. Repeatable."),
}
_SECONDS_TO_FINISH = 2


def command(
    agents: Iterable[str] = (),
    *,
    port: int | str = 8000,
    host: str = "127.0.0.1",
    origins: Iterable[str] = (),
    names: Iterable[str] = (),
) -> None:
    app = application(Roster(agents), Admission([host, *names], origins))
    with listen(host, parse_count(port, "port", 0, 65_535)) as listener:
        shown = f"[{host}]" if ":" in host else host
        address = f"http://{shown}:{listener.getsockname()[1]}/"
        print(f"Serving at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        Server(app).run([listener])


class Server(uvicorn.Server):
    """Before it stops, it has the application answer the requests that are under way."""

    def __init__(self, app: FastAPI) -> None:
        quiet = uvicorn.Config(app, log_level="warning", ws="none", lifespan="off")
        quiet.timeout_graceful_shutdown = _SECONDS_TO_FINISH
        super().__init__(quiet)
        self._stopping = app.state.stopping

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stopping.set()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
