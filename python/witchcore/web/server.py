"""Runs the application: on this machine's loopback address, unless it is told another."""

import contextlib
import secrets
import socket
from collections.abc import Callable

import uvicorn

from witchcore.web.app import application
from witchcore.web.lobby import Lobby

LOOPBACK = "127.0.0.1"
MAX_CONNECTIONS = 256


def listen(host: str, port: int, usual: int) -> socket.socket:
    """Open `port`. For port 0, try the `usual` one, at which people's links point, and then any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with contextlib.suppress(OSError):
        return socket.create_server((host, port or usual), family=family)
    return socket.create_server((host, port), family=family)


def serve(lobby: Lobby, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the host's link."""
    # Whoever has it can open tables, and see every seat's link.
    secret = secrets.token_hex(16)
    host, port = listener.getsockname()[:2]
    config = uvicorn.Config(
        application(lobby, secret, is_open=host != LOOPBACK),
        lifespan="off",
        ws="none",
        proxy_headers=False,
        # Its own logging setup would close every handler of the process.
        log_config=None,
        log_level="warning",
        limit_concurrency=MAX_CONNECTIONS,
        timeout_graceful_shutdown=1,
    )
    # Without this, each small answer waits for the browser to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    announce(f"http://{name}:{port}/{secret}/")
    uvicorn.Server(config).run([listener])
