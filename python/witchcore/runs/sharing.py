"""Work in ranges of game numbers, here or on an executor. Only sums come back, so the result is the same."""

import concurrent.futures as futures
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from witchcore import _arguments, _checks
from witchcore._progress import Bar

_Key = TypeVar("_Key", bound=Hashable)
#: Plays a range of numbers on some threads, and counts what happened.
Task = Callable[[range, int], Counter[_Key]]
_Collect = Callable[[range, Counter[_Key]], None]

# Long enough to hide what a task costs to start, and short enough for a lively bar and an even finish.
_LOCAL_SECONDS = 0.15
_REMOTE_SECONDS = 0.5


class _Ranges:
    """Hands out `range(total)` in pieces that grow or shrink until one takes about `seconds`."""

    def __init__(self, total: int, smallest: int, seconds: float) -> None:
        self._total, self._smallest, self._seconds = total, smallest, seconds
        self._size, self._next = smallest, 0

    def __iter__(self) -> Iterator[range]:
        return self

    def __next__(self) -> range:
        if self._next == self._total:
            raise StopIteration
        start, self._next = self._next, min(self._total, self._next + self._size)
        return range(start, self._next)

    def learn(self, piece: range, seconds: float) -> None:
        growth = min(16.0, self._seconds / max(seconds, 1e-6))
        self._size = max(self._smallest, int(len(piece) * growth))


def add_up(task: Task[_Key], total: int, threads: object, executor: object, progress: bool) -> Counter[_Key]:
    """Run `task` over `range(total)`, and add up its counts."""
    # An executor brings its own parallelism.
    threads = _arguments.threads(1 if threads is None and executor is not None else threads)
    sums: Counter[_Key] = Counter()
    done = 0

    # A callback and not a generator, which would turn a bot's StopIteration into a RuntimeError.
    def collect(piece: range, counts: Counter[_Key]) -> None:
        nonlocal done
        sums.update(counts)
        done += len(piece)
        bar(done / total)

    with Bar("Playing", progress) as bar:
        if executor is None:
            _here(task, _Ranges(total, 4 * threads, _LOCAL_SECONDS), threads, collect)
        else:
            _elsewhere(
                task, _Ranges(total, threads, _REMOTE_SECONDS), threads, collect, *_as_executor(executor)
            )
    return sums


def _timed(task: Task[_Key], piece: range, threads: int) -> tuple[Counter[_Key], float]:
    began = time.perf_counter()
    return task(piece, threads), time.perf_counter() - began


def _here(task: Task[_Key], ranges: _Ranges, threads: int, collect: _Collect[_Key]) -> None:
    for piece in ranges:
        counts, seconds = _timed(task, piece, threads)
        ranges.learn(piece, seconds)
        collect(piece, counts)


def _elsewhere(
    task: Task[_Key],
    ranges: _Ranges,
    threads: int,
    collect: _Collect[_Key],
    executor: futures.Executor,
    workers: int,
) -> None:
    in_flight: dict[futures.Future[tuple[Counter[_Key], float]], range] = {}
    unsent: list[range] = []
    try:
        while True:
            while len(in_flight) < 2 * workers and (piece := next(ranges, None)):
                unsent = [piece]
                in_flight[executor.submit(_timed, task, piece, threads)] = piece
                unsent = []
            if not in_flight:
                return
            for future in futures.wait(in_flight, return_when=futures.FIRST_COMPLETED).done:
                counts, seconds = future.result()
                piece = in_flight.pop(future)
                ranges.learn(piece, seconds)
                collect(piece, counts)
    except futures.BrokenExecutor:
        # Dask replaces a lost worker, but a process pool that loses one takes no more work.
        warnings.warn("the executor lost a worker, so the rest is played here", RuntimeWarning, stacklevel=4)
        for piece in [*unsent, *in_flight.values()]:
            collect(piece, task(piece, threads))
        _here(task, ranges, threads, collect)
    finally:
        for future in in_flight:
            future.cancel()


def _as_executor(executor: Any) -> tuple[futures.Executor, int]:
    """Give an `Executor` and roughly how many tasks it runs at once."""
    cores = _arguments.threads(None)
    if isinstance(executor, futures.Executor):
        return executor, getattr(executor, "_max_workers", cores)
    # No Dask client can exist unless its library has been imported.
    client_type: type[Any] | None = getattr(sys.modules.get("distributed"), "Client", None)
    if client_type and isinstance(executor, client_type):
        return executor.get_executor(pure=False), max(cores, sum(executor.nthreads().values()))
    raise TypeError(
        f"executor must be a concurrent.futures.Executor or a Dask Client, not {_checks.shown(executor)}"
    )
