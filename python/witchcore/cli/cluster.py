"""The Dask cluster behind `--scheduler`."""

import contextlib
import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Any

from witchcore.cli.errors import UsageError
from witchcore.tools import needs_extra, shown

_PATIENCE_SECONDS = 4
_LOGGERS = ("distributed", "tornado", "asyncio", "concurrent")


@contextlib.contextmanager
def executor(address: str | None) -> Iterator[Any]:
    """Give a client of the scheduler at `address`, or `None` for no address."""
    if address is None:
        yield None
        return
    with needs_extra("dask", "--scheduler"):
        import distributed
    _silence_logs()
    scheduler = f"the Dask scheduler at {shown(address)}"
    with _connect(distributed, address, scheduler) as client:
        _await_workers(client, scheduler)
        try:
            yield client
        except (CancelledError, distributed.CancelledError, distributed.KilledWorker) as error:
            raise UsageError(f"{scheduler} dropped the work: {type(error).__name__} {error}") from None


def _silence_logs() -> None:
    """Dask logs tracebacks for failures that we report in a line, and gives some loggers their own levels."""
    for name in (*_LOGGERS, *logging.root.manager.loggerDict):
        if name.partition(".")[0] in _LOGGERS:
            logging.getLogger(name).setLevel(logging.CRITICAL)


def _connect(distributed: Any, address: str, scheduler: str) -> Any:
    import asyncio  # Slow to import, and every command loads this module.

    # Given no address, a client would start a cluster of its own.
    if not address.strip():
        raise UsageError("--scheduler needs an address, as in tcp://HOST:PORT")
    try:
        asyncio.run(asyncio.wait_for(_greet(distributed, address), _PATIENCE_SECONDS))
        return distributed.Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except OSError:
        raise UsageError(f"{scheduler} did not answer within {_PATIENCE_SECONDS} seconds") from None
    except Exception as error:
        raise UsageError(f"{scheduler} cannot be used: {error}; an address is like tcp://HOST:PORT") from None


async def _greet(distributed: Any, address: str) -> None:
    """Shake hands cancellably, since a client's own timeout misses a port that accepts and says nothing."""
    security = distributed.Security().get_connection_args("client")
    connection = await distributed.comm.connect(address, **security)
    await connection.close()


def _await_workers(client: Any, scheduler: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
    except TimeoutError:
        raise UsageError(f"{scheduler} has no workers") from None
