"""`POST /api/move`."""

from typing import Any

from fastapi import APIRouter, Request, Response

from dominosim._base.inputs import match_name
from dominosim._engine.families import PRESETS
from dominosim._game.protocol import SCHEMAS, answer
from dominosim._web.queues import Queues
from dominosim._web.roster import Roster
from dominosim._web.wire import body_of, reply

AGENT = {
    "description": "An installed agent with any parameters, or one given to `dominosim serve`.",
    "type": "string",
    "maxLength": 1000,
}
_REQUEST = SCHEMAS["Request"] | {
    "required": ["agent", *SCHEMAS["Request"]["required"]],
    "properties": {"agent": AGENT, **SCHEMAS["Request"]["properties"]},
}
_STATUSES = {
    200: "A move, or what to do without one.",
    400: "The request is malformed, impossible, or over a budget.",
    403: "The Host or the Origin is not admitted.",
    413: "The body is too large.",
    500: "The agent failed, or ran out of time.",
    503: "Too many requests are waiting, or the server is stopping.",
}


def _content(schema: object) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}


def move_routes(roster: Roster, queues: Queues) -> APIRouter:
    router = APIRouter()
    *answers, error = SCHEMAS["Reply"]["oneOf"]

    @router.post(
        "/api/move",
        operation_id="move",
        openapi_extra={"requestBody": {"required": True, **_content(_REQUEST)}},
        responses={
            code: {"description": text, **_content({"oneOf": answers} if code == 200 else error)}
            for code, text in _STATUSES.items()
        },
    )
    async def move(request: Request) -> Response:
        """Ask an agent for its move, given what one seat knows."""
        fields = await body_of(request, _REQUEST)
        player = roster.player(fields.pop("agent"))
        fields["rules"] = match_name(fields["rules"], PRESETS, "preset")  # never a file
        return reply(await queues.ask(player, lambda: answer(fields, player)))

    return router
