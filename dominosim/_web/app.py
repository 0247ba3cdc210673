"""The routes, put together behind the guard."""

import asyncio

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware

from dominosim._base.errors import AgentError, DominosimError
from dominosim._base.version import VERSION
from dominosim._web.calling_off import CallingOff
from dominosim._web.guard import Admission, Guard
from dominosim._web.moves import move_routes
from dominosim._web.page.routes import page_routes
from dominosim._web.queues import Queues
from dominosim._web.roster import Roster
from dominosim._web.wire import refusal


def application(roster: Roster, admission: Admission) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from the internet.
    app = FastAPI(title="dominosim", version=VERSION, docs_url=None, redoc_url=None)
    queues = Queues()
    app.include_router(move_routes(roster, queues))
    app.include_router(page_routes(roster, queues))

    @app.exception_handler(DominosimError)
    async def mistaken(_request: Request, error: DominosimError) -> Response:
        return refusal(500 if isinstance(error, AgentError) else 400, error)

    @app.exception_handler(HTTPException)
    async def refused(_request: Request, error: HTTPException) -> Response:
        response = refusal(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response

    app.state.stopping = asyncio.Event()
    app.add_middleware(CallingOff, stopping=app.state.stopping)
    app.add_middleware(CORSMiddleware, allow_origins=admission.origins, allow_methods=["POST"])
    app.add_middleware(Guard, admission=admission)
    return app
