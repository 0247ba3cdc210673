"""JSON in and out."""

import json
from typing import Any

from fastapi import HTTPException, Request, Response

from dominosim._base.json_input import MAX_REQUEST_BYTES, TOO_LARGE, Schema, read_json


async def body_of(request: Request, schema: Schema) -> dict[str, Any]:
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        raise HTTPException(413, TOO_LARGE)
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_REQUEST_BYTES:
            raise HTTPException(413, TOO_LARGE)
    return read_json(body, schema)


def reply(content: object, status: int = 200) -> Response:
    # In ASCII, since an error may quote half of a surrogate pair.
    return Response(json.dumps(content), status, {"Cache-Control": "no-store"}, "application/json")


def refusal(status: int, cause: object) -> Response:
    return reply({"error": str(cause)}, status)
