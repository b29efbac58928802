"""Runs the application on this machine's loopback address, and on no other."""

import secrets
import socket
from collections.abc import Callable

import uvicorn

from witchcore.web.app import application
from witchcore.web.lobby import Lobby

_LOOPBACK = "127.0.0.1"


def serve(lobby: Lobby, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. Port 0 is any free one. `announce` gets the address once it is open."""
    # Every user of this machine can reach the port, and would see the cards of any open game.
    secret = secrets.token_hex(12)
    config = uvicorn.Config(
        application(lobby, secret),
        lifespan="off",
        ws="none",
        proxy_headers=False,
        # Its own logging setup would close every handler of the process.
        log_config=None,
        log_level="warning",
        timeout_graceful_shutdown=1,
    )
    with socket.create_server((_LOOPBACK, port)) as listener:
        # Without this, each small answer waits for the browser to acknowledge its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{secret}/")
        uvicorn.Server(config).run([listener])
