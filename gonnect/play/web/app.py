"""The page's files and its API, as one guarded application."""

import mimetypes
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from gonnect.errors import BadInput
from gonnect.play.web.api import Api
from gonnect.play.web.guards import Answer, Guard, refusal
from gonnect.play.web.views import View

STATIC = Path(__file__).with_name("static")

# Windows takes these from its registry, where they are often wrong, and browsers then refuse them.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(api: Api, names: Collection[str] = ()) -> Starlette:
    """`names` are the host names that it answers to, besides localhost."""
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)
    posts = api.replay, api.play, api.reply, api.hint, api.analyse, api.review, api.load, api.save
    routes = [_route(api.config, "GET"), *(_route(post, "POST") for post in posts)]
    return Starlette(
        routes=[Mount("/api", routes=routes), Mount("/", StaticFiles(directory=STATIC, html=True))],
        middleware=[Middleware(Guard, names=names)],
        exception_handlers=dict.fromkeys((BadInput, ClientDisconnect, HTTPException), _refuse),
    )


def _route(answer: Callable[[Request], Awaitable[View]], method: str) -> Route:
    async def endpoint(request: Request) -> Response:
        return Answer(await answer(request))

    return Route(f"/{answer.__name__}", endpoint, methods=[method])


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    return refusal(400, str(error))
