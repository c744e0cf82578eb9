"""The page's files and its API, as one guarded application."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable, Collection
from functools import partial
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

_POSTS = "replay", "play", "reply", "hint", "analyse", "review", "write"
# Windows takes these from its registry, where they are often wrong, and browsers then refuse them.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(api: Api, names: Collection[str] = ()) -> Starlette:
    """`names` are the host names that it answers to, besides localhost."""
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)

    async def picture(request: Request) -> Response:
        return Response(await api.picture(request), media_type=_TYPES[".svg"])

    routes = [_route("config", "GET", api.config), _route("open", "POST", api.open)]
    routes.append(Route("/picture", picture))
    routes += (_route(name, "POST", partial(_post, api, name)) for name in _POSTS)
    return Starlette(
        routes=[Mount("/api", routes=routes), Mount("/", StaticFiles(directory=STATIC, html=True))],
        middleware=[Middleware(Guard, names=names)],
        exception_handlers=dict.fromkeys((BadInput, ClientDisconnect, HTTPException), _refuse),
    )


async def _post(api: Api, name: str, request: Request) -> View:
    return await getattr(await api.for_game(request), name)(request)


def _route(name: str, method: str, answer: Callable[[Request], Awaitable[View]]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            return Answer(await answer(request))
        except asyncio.CancelledError:  # Only a server that is stopping cancels a request.
            return refusal(503, "the program has been stopped")

    return Route(f"/{name}", endpoint, methods=[method])


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    return refusal(400, str(error))
