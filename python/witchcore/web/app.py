"""The routes: a few fixed files, and the JSON that the page's script asks for."""

import json
import logging
from collections.abc import Callable, Mapping
from http import HTTPStatus
from importlib import resources
from typing import Any, NamedTuple, TypeVar

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route

from witchcore import BotError, Game, OptionError
from witchcore.tools import shown
from witchcore.web.guard import GUARDS
from witchcore.web.lobby import Lobby
from witchcore.web.refusals import Refusal
from witchcore.web.sitting import Sitting

MAX_BODY_BYTES = 4096

_FILES = {
    "/": ("witchcore.web", "index.html", "text/html"),
    "/page.css": ("witchcore.pictures", "page.css", "text/css"),
    "/page.js": ("witchcore.pictures", "page.js", "text/javascript"),
    "/serve.css": ("witchcore.web", "serve.css", "text/css"),
    "/lobby.js": ("witchcore.web", "lobby.js", "text/javascript"),
    "/play.js": ("witchcore.web", "play.js", "text/javascript"),
}
_KINDS = {str: "a string", int: "a whole number", dict: "an object", list: "a list"}

T = TypeVar("T")


class _Call(NamedTuple):
    """A request, read: the id in its path, and the fields of its body."""

    lobby: Lobby
    key: str
    body: Mapping[str, Any]

    def field(self, name: str, kind: type[T]) -> T:
        value = self.body.get(name)
        if type(value) is not kind:
            raise Refusal(f"{name} must be {_KINDS[kind]}, not {shown(value)}.")
        return value

    def game(self) -> Game[Any]:
        return self.lobby.game(self.field("game", str), self.field("options", dict))

    def sitting(self) -> Sitting:
        return self.lobby.find(self.key)


def application(lobby: Lobby, secret: str) -> Starlette:
    """Give the ASGI application that serves `lobby` under the path `/secret/`."""
    calls: dict[tuple[str, str], Callable[[_Call], object]] = {
        ("GET", "menu"): lambda call: lobby.menu(),
        ("POST", "seats"): lambda call: lobby.seats(call.game()),
        ("POST", "games"): _open,
        ("GET", "games/{key}"): lambda call: call.sitting().show(),
        ("DELETE", "games/{key}"): lambda call: lobby.close(call.key),
        ("POST", "games/{key}/move"): _move,
        ("POST", "games/{key}/undo"): _undo,
        ("POST", "games/{key}/hint"): lambda call: call.sitting().hint(call.field("version", int)),
        ("GET", "games/{key}/record"): _record,
        ("GET", "games/{key}/replay"): _replay,
    }
    routes = [_file_route(path, *source) for path, source in _FILES.items()]
    routes += [_call_route(lobby, method, f"/api/{path}", answer) for (method, path), answer in calls.items()]
    return Starlette(
        routes=[Mount(f"/{secret}", routes=routes)],
        middleware=GUARDS,
        exception_handlers={HTTPStatus.NOT_FOUND: _not_found},
        max_body_size=MAX_BODY_BYTES,
    )


def _not_found(_request: Request, _error: Exception) -> Response:
    return PlainTextResponse("Open the whole address that 'witchcore serve' printed.", HTTPStatus.NOT_FOUND)


def _open(call: _Call) -> object:
    seed = call.field("seed", str).strip() if "seed" in call.body else ""
    if seed and not (seed.isascii() and seed.isdecimal()):
        raise Refusal(f"The seed must be a whole number, not {shown(seed)}.")
    choices = call.field("opponents", list)
    if any(type(choice) is not int for choice in choices):
        raise Refusal("Each opponent must be a place in the list of opponents.")
    return {"id": call.lobby.open(call.game(), call.field("seat", int), choices, int(seed) if seed else None)}


def _move(call: _Call) -> object:
    call.sitting().move(call.field("version", int), call.field("move", str))
    return call.sitting().show()


def _undo(call: _Call) -> object:
    call.sitting().undo(call.field("version", int))
    return call.sitting().show()


def _record(call: _Call) -> Response:
    record = call.sitting().record()
    return _download(record.to_json() + "\n", f"{record.game.name}.json", "application/json")


def _replay(call: _Call) -> Response:
    record = call.sitting().record()
    return _download(record.to_html(), f"{record.game.name}.html", "text/html")


def _download(text: str, name: str, media_type: str) -> Response:
    return Response(
        text, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type=media_type
    )


def _file_route(path: str, package: str, name: str, media_type: str) -> Route:
    content = resources.files(package).joinpath("static", name).read_bytes()
    return Route(path, lambda request: Response(content, media_type=media_type))


def _call_route(lobby: Lobby, method: str, path: str, answer: Callable[[_Call], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            body = await _body(request) if method == "POST" else {}
            # A bot may think for seconds, and other games go on meanwhile.
            result = await run_in_threadpool(answer, _Call(lobby, request.path_params.get("key", ""), body))
        except Refusal as refusal:
            return _json({"error": str(refusal)}, refusal.status)
        except BotError as error:
            logging.getLogger(__name__).error("%s", error)
            return _json({"error": str(error)}, HTTPStatus.INTERNAL_SERVER_ERROR)
        except OptionError as error:
            return _json({"error": str(error)}, HTTPStatus.BAD_REQUEST)
        return result if isinstance(result, Response) else _json(result)

    return Route(path, endpoint, methods=[method])


def _json(value: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    # `JSONResponse` fails on a lone surrogate, which a bot's file name can hold.
    return Response(json.dumps(value), status, media_type="application/json")


async def _body(request: Request) -> dict[str, Any]:
    # A form on another site cannot send this type.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise Refusal("The body must be application/json.", HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
    try:
        body = await request.json()
    except (ValueError, RecursionError) as error:
        raise Refusal("The body is not JSON.") from error
    if not isinstance(body, dict):
        raise Refusal("The body must be a JSON object.")
    return body
