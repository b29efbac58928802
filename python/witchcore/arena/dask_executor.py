"""A Dask client as an executor.

Dask's own `get_executor` mistakes a result for an error if its worker leaves while it is on its way, and
waits for ever if fetching it fails.
"""

import concurrent.futures as futures
import contextlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar

_Result = TypeVar("_Result")

LOST = "the connection to the Dask scheduler was lost"


def is_client(value: object) -> bool:
    """Tell whether `value` is a Dask client. None can exist unless its library has been imported."""
    return isinstance(value, getattr(sys.modules.get("distributed"), "Client", ()))


class DaskExecutor(futures.Executor):
    """Runs tasks on the cluster of `client`, which stays its owner's to close."""

    def __init__(self, client: Any) -> None:
        self._client, self._connection = client, client.scheduler_comm

    def submit(self, fn: Callable[..., _Result], /, *args: Any, **kwargs: Any) -> futures.Future[_Result]:
        """Send a task to the cluster. Cancelling the future cancels the task."""
        task = self._client.submit(fn, *args, pure=False, **kwargs)

        def pass_on_cancellation(done: futures.Future[_Result]) -> None:
            if done.cancelled() and not task.cancelled():
                task.cancel()

        future: futures.Future[_Result] = futures.Future()
        future.add_done_callback(pass_on_cancellation)
        self._client.loop.add_callback(_relay, task, future)
        return future

    def everywhere(self, function: Callable[[], _Result]) -> list[_Result]:
        """Call `function` on the scheduler, which must unpickle tasks too, and on each present worker."""
        return [self._client.run_on_scheduler(function), *self._client.run(function).values()]

    def threads(self) -> int:
        """Count the threads of all the workers."""
        return sum(self._client.nthreads().values())

    def has_no_workers(self) -> bool:
        """Tell whether the cluster is still there, but has no worker."""
        with contextlib.suppress(OSError, RuntimeError):
            return not self.is_cut_off() and not self.threads()
        return False

    def is_cut_off(self) -> bool:
        """Tell whether the client has lost its scheduler. Reconnecting brings no work back."""
        return self._client.status != "running" or self._client.scheduler_comm is not self._connection


async def _relay(task: Any, future: futures.Future[Any]) -> None:
    """Give `future` the outcome of `task`. This runs in the client's event loop."""
    result = error = None
    try:
        result = await task
    except BaseException as raised:
        if task.status == "error":
            # Not `raised`, since a coroutine turns a bot's StopIteration into a RuntimeError.
            error = (await task.exception()).with_traceback(await task.traceback())
        elif task.cancelled():
            future.cancel()
        else:
            error = ConnectionError(LOST) if isinstance(raised, OSError) else raised
    if not future.set_running_or_notify_cancel():
        return
    if error is None:
        future.set_result(result)
    else:
        future.set_exception(error)
