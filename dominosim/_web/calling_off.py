"""A request is called off when its client leaves, or when the server stops."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dominosim._web.wire import refusal


class CallingOff:
    def __init__(self, app: ASGIApp, stopping: asyncio.Event) -> None:
        self._app, self._stopping = app, stopping

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        body, replying = asyncio.Queue[Message](1), False

        async def relay_until_the_client_leaves() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await body.put(message)

        async def send_reply(message: Message) -> None:
            nonlocal replying
            replying = True
            await send(message)

        answer = asyncio.ensure_future(self._app(scope, body.get, send_reply))
        watches = [
            *map(asyncio.create_task, (relay_until_the_client_leaves(), self._stopping.wait()))
        ]
        await asyncio.wait([answer, *watches], return_when=asyncio.FIRST_COMPLETED)
        for watch in watches:
            watch.cancel()
        if replying or answer.done():
            return await answer
        answer.cancel()
        await refusal(503, "The server is stopping.")(scope, receive, send)
