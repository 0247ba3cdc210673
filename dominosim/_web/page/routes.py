"""The page's files, and the calls that it makes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse

from dominosim._base.inputs import match_name
from dominosim._render.arrange import LANDSCAPE, PORTRAIT, SIDEWAYS, Outline
from dominosim._web.page import coach
from dominosim._web.page.choices import NEW_GAME, new_visit, offer
from dominosim._web.page.shown import Json, game_state
from dominosim._web.page.visit import STAND_IN, Visit, Visits
from dominosim._web.queues import Queues
from dominosim._web.roster import Roster
from dominosim._web.wire import body_of, reply

_FILES = {file.name: file for file in Path(__file__).with_name("static").iterdir()}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}
_TEXT = {"type": "string", "maxLength": 100}
_STEP = {
    "type": "object",
    "required": ["action", "version"],
    "additionalProperties": False,
    "properties": {"action": _TEXT, "move": _TEXT, "version": {"type": "integer"}},
}
_QUICK = "the page"  # the queue of all that asks no agent


def _outline(request: Request) -> Outline:
    phones = {"portrait": PORTRAIT, "sideways": SIDEWAYS}
    return phones.get(request.query_params.get("screen", ""), LANDSCAPE)


def _action(step: Json, visit: Visit) -> Callable[[], Visit]:
    actions: dict[str, Callable[[], Visit]] = {
        "play": partial(visit.play, step.get("move", "")),
        "undo": visit.undo,
        "advance": visit.advance,
        "stand-in": partial(visit.advance, STAND_IN),
        "deal": visit.deal,
    }
    return actions[match_name(step["action"], actions, "action")]


def page_routes(roster: Roster, queues: Queues) -> APIRouter:
    router, visits, choices = APIRouter(include_in_schema=False), Visits(), offer(roster)
    get = partial(router.api_route, methods=["GET", "HEAD"])

    def find(key: str) -> Visit:
        if (visit := visits.get(key)) is None:
            raise HTTPException(404, "The server no longer has this game. Start a new one.")
        return visit

    async def work_on(visit: Visit, queue: str, job: Callable[[Visit], Json]) -> Response:
        return reply(await queues.run(queue, partial(job, visit)))

    async def shown(key: str, request: Request) -> Response:
        return await work_on(find(key), _QUICK, partial(game_state, outline=_outline(request)))

    @get("/")
    async def page() -> Response:
        return await file("index.html")

    @get("/page/static/{name}")
    async def file(name: str) -> Response:
        if name not in _FILES:
            raise HTTPException(404)
        return FileResponse(_FILES[name], headers=_HEADERS)

    @get("/page/choices")
    async def form() -> Response:
        return reply(choices)

    @router.post("/page/games")
    async def start(request: Request) -> Response:
        make = partial(new_visit, await body_of(request, NEW_GAME), roster)
        return reply({"key": visits.add(await queues.run(_QUICK, make))})

    @get("/page/games/{key}")
    async def state(key: str, request: Request) -> Response:
        return await shown(key, request)

    @router.post("/page/games/{key}")
    async def step(key: str, request: Request) -> Response:
        asked, visit = await body_of(request, _STEP), find(key)
        action, bot = _action(asked, visit), visit.bot_to_move
        # A second click, or a second tab, is only brought up to date.
        if asked["version"] == visit.version:
            if bot and action == visit.advance:  # equal after a reload, so the bot thinks once
                visits.move_on(key, visit, await queues.ask(bot, action))
            else:
                visits.move_on(key, visit, await queues.run(_QUICK, action))
        return await shown(key, request)

    @get("/page/games/{key}/hint")
    async def hint(key: str) -> Response:
        return await work_on(find(key), "hints", coach.hint)

    @get("/page/games/{key}/analysis")
    async def analysis(key: str) -> Response:
        return await work_on(find(key), "analysis", coach.analysis)

    @get("/page/games/{key}/analysis/{index:int}")
    async def decision(key: str, index: int, request: Request) -> Response:
        job = partial(coach.decision_state, index=index, outline=_outline(request))
        return await work_on(find(key), "analysis", job)

    return router
