"""Who may call. A server on this machine is within reach of every page that its user opens."""

import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from dominosim._base.errors import InputError
from dominosim._web.wire import refusal

_AUTHORITY = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::[0-9]{1,5})?")
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_EVERYWHERE = {"0.0.0.0", "::"}


def _host_in(authority: str) -> str | None:
    found = _AUTHORITY.fullmatch(authority.lower())
    return found and (found["six"] or found["name"])


def _is_address(host: str | None) -> bool:
    try:
        ipaddress.ip_address(host or "")
    except ValueError:
        return False
    return True


def _parse_host(typed: str) -> str:
    if (host := typed if _is_address(typed) else _host_in(typed)) is None:
        raise InputError(f"'{typed}' is not a host. Give an address, or a name with no http://.")
    return host


def _parse_origin(typed: str) -> str:
    """As a browser writes it."""
    scheme, _, authority = typed.strip().lower().removesuffix("/").partition("://")
    if not scheme or _host_in(authority) is None:
        raise InputError(
            f"'{typed}' is not an origin. Give a scheme, a host and any port, with no path or"
            " wildcard: http://localhost:5173."
        )
    usual_port = {"http": ":80", "https": ":443"}.get(scheme, "")
    return f"{scheme}://{authority.removesuffix(usual_port)}"


class Admission:
    def __init__(self, hosts: Iterable[str] = (), origins: Iterable[str] = ()) -> None:
        self._hosts = _LOOPBACK | {*map(_parse_host, hosts)}
        self.origins = [*map(_parse_origin, origins)]

    def objection(self, headers: Headers) -> str | None:
        authority, origin = headers.get("host", ""), headers.get("origin")
        host = _host_in(authority)
        # Only a name can be pointed at this machine by somebody else's site.
        if host not in self._hosts and not (self._hosts & _EVERYWHERE and _is_address(host)):
            return f"This server does not answer to the Host '{authority}'. See --allow-host."
        if origin not in (None, f"http://{authority}", f"https://{authority}", *self.origins):
            return f"Pages of the Origin '{origin}' may not call this server. See --allow-origin."
        return None


class Guard:
    """Starlette's own check of the host knows nothing of origins, and refuses in plain text."""

    def __init__(self, app: ASGIApp, admission: Admission) -> None:
        self._app, self._admission = app, admission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        objection = scope["type"] == "http" and self._admission.objection(Headers(scope=scope))
        await (refusal(403, objection) if objection else self._app)(scope, receive, send)
