"""The routes: a few fixed files, the host's lobby, and each link's table."""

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
from starlette.routing import Route

from witchcore import BotError, OptionError, RulesError
from witchcore.tools import integer, shown
from witchcore.web.guard import guards
from witchcore.web.lobby import Lobby
from witchcore.web.pages import Seen
from witchcore.web.refusals import NO_SUCH_LINK, Refusal
from witchcore.web.table import Table

MAX_BODY_BYTES = 4096

_FILES = {
    "witchcore.pictures": ("page.css", "page.js"),
    "witchcore.web": ("serve.css", "asking.js", "lobby.js", "play.js"),
}
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "html": "text/html"}
_KINDS = {str: "a string", int: "a whole number", bool: "true or false", dict: "an object", list: "a list"}

T = TypeVar("T")


class _Call(NamedTuple):
    """A request, read: the key in its path, and the fields of its body."""

    lobby: Lobby
    key: str
    body: Mapping[str, Any]

    def field(self, name: str, kind: type[T], default: T | None = None) -> T:
        value = self.body.get(name, default)
        if type(value) is not kind:
            raise Refusal(f"{name} must be {_KINDS[kind]}, not {shown(value)}.")
        return value

    @property
    def table(self) -> Table:
        return self.lobby.table(self.lobby.link(self.key).table)

    @property
    def person(self) -> str:
        if (name := self.lobby.link(self.key).name) is None:
            raise Refusal("This link is for looking on.", HTTPStatus.FORBIDDEN)
        return name


def application(lobby: Lobby, secret: str, is_open: bool = False) -> Starlette:
    """Give the ASGI application. The lobby is under `/secret/`, and `is_open` lets other machines in."""
    host, seat = f"/{secret}", "/table/{key}"
    calls: dict[tuple[str, str], Callable[[_Call], object]] = {
        ("GET", f"{host}/"): lambda call: _file("witchcore.web", "lobby.html"),
        ("GET", f"{host}/api/menu"): lambda call: lobby.menu(),
        ("POST", f"{host}/api/seats"): lambda call: lobby.seats(_game(call)),
        ("POST", f"{host}/api/open"): _open,
        ("POST", f"{host}/api/discard"): _discard,
        ("GET", f"{seat}/"): _seat_page,
        ("POST", f"{seat}/api/look"): _look,
        ("POST", f"{seat}/api/move"): lambda call: call.table.move(
            call.person, call.field("serial", int), call.field("move", str)
        ),
        ("POST", f"{seat}/api/undo"): lambda call: call.table.undo(call.person, call.field("serial", int)),
        ("POST", f"{seat}/api/consent"): lambda call: call.table.consent(
            call.person, call.field("revision", int), call.field("agrees", bool)
        ),
        ("POST", f"{seat}/api/hint"): lambda call: call.table.hint(call.person),
        ("GET", f"{seat}/api/record"): _record,
        ("GET", f"{seat}/api/replay"): _replay,
    }
    routes = [_file_route(package, name) for package, names in _FILES.items() for name in names]
    routes += [_call_route(lobby, method, path, answer) for (method, path), answer in calls.items()]
    return Starlette(
        routes=routes,
        middleware=guards(is_open),
        exception_handlers={HTTPStatus.NOT_FOUND: _not_found},
        max_body_size=MAX_BODY_BYTES,
    )


def _not_found(_request: Request, _error: Exception) -> Response:
    message = "Open the whole address that 'witchcore serve' printed, or the whole link that you were sent."
    return PlainTextResponse(message, HTTPStatus.NOT_FOUND)


def _game(call: _Call) -> Any:
    return call.lobby.game(call.field("game", str), call.field("options", dict))


def _open(call: _Call) -> object:
    seed = call.field("seed", str, "").strip()
    if seed and not (seed.isascii() and seed.isdecimal()):
        raise Refusal(f"The seed must be a whole number, not {shown(seed)}.")
    sitters = call.field("seats", list)
    if any(type(sitter) not in (str, int) for sitter in sitters):
        raise Refusal("Each seat must be a person's name, or a place in the list of opponents.")
    return call.lobby.open(_game(call), sitters, int(seed) if seed else None)


def _discard(call: _Call) -> None:
    call.lobby.close(integer("id", call.field("id", int), 1, 2**62))


def _seat_page(call: _Call) -> Response:
    try:
        call.lobby.link(call.key)
    except Refusal:
        return PlainTextResponse(NO_SUCH_LINK, HTTPStatus.NOT_FOUND)
    return _file("witchcore.web", "play.html")


def _look(call: _Call) -> object:
    link = call.lobby.link(call.key)
    # Pages ask all the time, so this answer must not wait for a bot that is thinking.
    if call.field("revision", int, -1) == link.revision:
        return None
    fields = (call.field(name, type(default), default) for name, default in Seen()._asdict().items())
    return call.table.show(link.name, Seen(*fields))


def _record(call: _Call) -> Response:
    record = call.table.record()
    return _download(record.to_json() + "\n", "game.json", "application/json")


def _replay(call: _Call) -> Response:
    return _download(call.table.record().to_html(), "game.html", "text/html")


def _download(text: str, name: str, media_type: str) -> Response:
    return Response(
        text, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type=media_type
    )


def _file(package: str, name: str) -> Response:
    content = resources.files(package).joinpath("static", name).read_bytes()
    return Response(content, media_type=_MEDIA_TYPES[name.rpartition(".")[2]])


def _file_route(package: str, name: str) -> Route:
    return Route(f"/{name}", lambda request: _file(package, name))


def _call_route(lobby: Lobby, method: str, path: str, answer: Callable[[_Call], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            body = await _body(request) if method == "POST" else {}
            # A bot may think for seconds, and other games go on meanwhile.
            result = await run_in_threadpool(answer, _Call(lobby, request.path_params.get("key", ""), body))
        except Refusal as refusal:
            return _json({"error": str(refusal)}, refusal.status)
        except (BotError, RulesError) as error:
            # The cause is for the host alone: it may name a card, or a file on this machine.
            logging.getLogger(__name__).error("%s", error)
            what = "A bot" if isinstance(error, BotError) else "The game's rules"
            message = f"{what} failed, so nothing was done. The host's terminal says more."
            return _json({"error": message}, HTTPStatus.INTERNAL_SERVER_ERROR)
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
