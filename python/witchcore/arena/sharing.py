"""Work in pieces, here or on an executor. They are collected in order, so the outcome is the same."""

import concurrent.futures as futures
import contextlib
import contextvars
import functools
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from witchcore._base import checks
from witchcore._base.progress import Bar
from witchcore.arena.dask_executor import LOST, DaskExecutor, is_client
from witchcore.arena.engines import Engine, installed_version, require_version
from witchcore.bots.built_in import BuiltIn
from witchcore.bots.loading import Broken
from witchcore.bots.process import Process
from witchcore.bots.programs.pool import room_for_programs
from witchcore.bots.programs.program import INTERRUPTION
from witchcore.core.game import Game
from witchcore.core.players import Player, games_at_once
from witchcore.core.seating import Seating

_Result = TypeVar("_Result")
#: Whether to show a bar, or a function to call with the share that is done.
Progress = bool | Callable[[float], object]
#: Takes the next piece's result, and says whether that was enough.
_Collect = Callable[[range, _Result], bool]

# Long enough to hide what a piece costs to start, and short enough for a lively bar and an even finish.
_LOCAL_SECONDS = 0.15
_REMOTE_SECONDS = 0.5
# Each task on an executor starts the programs of its `Process` bots anew.
_REMOTE_PROGRAM_SECONDS = 10.0
_QUIET_SECONDS = 2.0
_BATCHES_IN_A_PIECE = 8
_NEED_NO_PYTHON = (Process, BuiltIn, Broken)


@dataclass(frozen=True)
class Job(Generic[_Result]):
    """Work on `range(total)`. `play` does a piece of it with the players seated, on some threads."""

    game: Game[Any]
    players: Sequence[Player]
    play: Callable[[Seating[Any], range, int], _Result]
    total: int
    #: Seats the players in a way of its own.
    seat: Callable[[Game[Any], Sequence[Player]], Seating[Any]] | None = None
    #: Whether the work may well be stopped before its end, so that little should be played ahead.
    may_stop: bool = False

    def seating(self) -> Seating[Any]:
        """Seat the players, for one thread or task."""
        if self.seat:
            return self.seat(self.game, self.players)
        return Seating(self.game.new_state(0, chance="manual"), self.players)

    def has_programs(self) -> bool:
        """Tell whether any of the players runs in a process of its own."""
        return any(isinstance(player, Process) for player in self.players)

    def tables_that_fit(self, wanted: int) -> int:
        """Give how many games this process can play at once, and keep each bot's programs running."""
        bots = len({id(player) for player in self.players if isinstance(player, Process)})
        return max(1, min(wanted, room_for_programs() // (bots * self.game.players))) if bots else wanted


def share_out(
    job: Job[_Result],
    collect: Callable[[_Result], object],
    threads: object,
    executor: object,
    progress: Progress,
) -> None:
    """Do `job`, and give `collect` the result of each piece in order, until it returns something true."""

    # A callback and not a generator, which would turn a bot's StopIteration into a RuntimeError.
    def advance(piece: range, result: _Result) -> bool:
        (progress if callable(progress) else bar)(piece.stop / job.total)
        return bool(collect(result))

    with Bar("Playing", bool(progress)) as bar:
        if executor is None:
            _here(job, 0, checks.threads(threads), advance)
        else:
            # An executor brings its own parallelism, and only its workers know how many cores they have.
            wanted = 1 if threads is None else checks.at_least("threads", threads, 1)
            _elsewhere(job, wanted, advance, _Workers.of(executor))


class _Pieces:
    """Hands out a job from `start` on, in pieces that grow or shrink until one takes about `seconds`."""

    def __init__(self, job: Job[Any], start: int, smallest: int, seconds: float) -> None:
        if (at_once := games_at_once(job.players)) > 1:
            # Batches run low at the end of each piece, so a piece must fill them many times.
            smallest = max(smallest, at_once * (1 if job.may_stop else _BATCHES_IN_A_PIECE))
        self._job, self._smallest, self._seconds = job, smallest, seconds
        self._size, self._next = smallest, start

    def __iter__(self) -> Iterator[range]:
        return self

    def __next__(self) -> range:
        if self._next == self._job.total:
            raise StopIteration
        size = min(self._size, max(self._smallest, self._next // 4)) if self._job.may_stop else self._size
        start, self._next = self._next, min(self._job.total, self._next + size)
        return range(start, self._next)

    def learn(self, piece: range, seconds: float) -> None:
        growth = min(16.0, self._seconds / max(seconds, 1e-6))
        self._size = max(self._smallest, int(len(piece) * growth))


@dataclass(frozen=True)
class _Workers:
    """An executor, and roughly how many tasks it runs at once."""

    executor: futures.Executor
    count: int

    @classmethod
    def of(cls, executor: Any) -> "_Workers":
        cores = checks.threads(None)
        if isinstance(executor, futures.Executor):
            return cls(executor, getattr(executor, "_max_workers", cores))
        if is_client(executor):
            cluster = DaskExecutor(executor)
            return cls(cluster, max(cores, cluster.threads()))
        raise TypeError(
            f"executor must be a concurrent.futures.Executor or a Dask Client, not {checks.shown(executor)}"
        )

    def check_versions(self) -> None:
        """Refuse another version before sending it work, which it might not even unpickle."""
        try:
            if isinstance(self.executor, DaskExecutor):
                versions = self.executor.everywhere(installed_version)
            else:
                versions = [self.executor.submit(installed_version).result()]
        except ImportError:
            versions = [None]
        for version in versions:
            require_version(version, installed_version())

    def are_gone(self) -> bool:
        """Tell whether a Dask cluster is still there, but has no worker."""
        return isinstance(self.executor, DaskExecutor) and self.executor.has_no_workers()

    def are_cut_off(self) -> bool:
        """Tell whether a Dask client has lost its scheduler."""
        return isinstance(self.executor, DaskExecutor) and self.executor.is_cut_off()


def _timed(job: Job[_Result], seating: Seating[Any], piece: range, threads: int) -> tuple[_Result, float]:
    began = time.perf_counter()
    return job.play(seating, piece, threads), time.perf_counter() - began


def _task(job: Job[_Result], piece: range, threads: int, sender: Engine | None) -> tuple[_Result, float]:
    # In each task, since workers may differ from one another, and join at any time.
    if sender:
        sender.require_here(job.game)
    with job.seating() as seating:
        return _timed(job, seating, piece, checks.threads(threads))


def _here(job: Job[_Result], start: int, threads: int, collect: _Collect[_Result]) -> None:
    # Bots in this interpreter were promised one thread, and would gain nothing from more.
    if threads > 1 and job.has_programs() and all(isinstance(p, _NEED_NO_PYTHON) for p in job.players):
        _at_several_tables(job, start, job.tables_that_fit(threads), collect)
        return
    pieces = _Pieces(job, start, 4 * threads, _LOCAL_SECONDS)
    with job.seating() as seating:
        for piece in pieces:
            result, seconds = _timed(job, seating, piece, threads)
            pieces.learn(piece, seconds)
            if collect(piece, result):
                return


def _at_several_tables(job: Job[_Result], start: int, tables: int, collect: _Collect[_Result]) -> None:
    """Give each thread a seating of its own, so that as many programs think at once."""
    own = threading.local()

    def play(piece: range) -> tuple[_Result, float]:
        if not hasattr(own, "seating"):
            own.seating = seatings.enter_context(job.seating())
        return _timed(job, own.seating, piece, 1)

    with contextlib.ExitStack() as seatings, futures.ThreadPoolExecutor(tables) as threads:
        _Queue(job, _Workers(threads, tables), play).run(_Pieces(job, start, 1, _LOCAL_SECONDS), collect)


def _elsewhere(job: Job[_Result], threads: int, collect: _Collect[_Result], workers: _Workers) -> None:
    seconds = _REMOTE_PROGRAM_SECONDS if job.has_programs() else _REMOTE_SECONDS
    sender = None if isinstance(workers.executor, futures.ThreadPoolExecutor) else Engine.here(job.game)
    queue = _Queue(job, workers, functools.partial(_task, job, threads=threads, sender=sender))
    try:
        if sender:
            workers.check_versions()
        queue.run(_Pieces(job, 0, threads, seconds), collect)
    except futures.BrokenExecutor:
        # Dask replaces a lost worker, but a process pool that loses one takes no more work.
        warnings.warn("the executor lost a worker, so the rest is played here", RuntimeWarning, stacklevel=4)
        _here(job, queue.collected, checks.threads(threads), collect)
    except Exception as error:
        if workers.are_cut_off():
            raise ConnectionError(LOST) from error
        raise


class _Queue(Generic[_Result]):
    """The pieces that have been sent to the workers and not yet collected, oldest first."""

    def __init__(
        self, job: Job[_Result], workers: _Workers, play: Callable[[range], tuple[_Result, float]]
    ) -> None:
        self.collected = 0
        self._workers, self._play, self._has_programs = workers, play, job.has_programs()
        self._sent: deque[futures.Future[tuple[_Result, float]]] = deque()
        self._pieces: dict[futures.Future[tuple[_Result, float]], range] = {}
        self._unfinished: set[futures.Future[tuple[_Result, float]]] = set()
        # Finished pieces wait for a slow one before them, and may hold records.
        self._longest = workers.count * (2 if job.may_stop else 8)
        self._interruption = threading.Event()
        self._are_threads = isinstance(workers.executor, futures.ThreadPoolExecutor)
        # Each worker has a piece in waiting, unless that would start more programs here than fit.
        tables = job.tables_that_fit(workers.count) if self._are_threads else workers.count
        self._widest = 2 * tables if tables == workers.count else tables

    def run(self, pieces: _Pieces, collect: _Collect[_Result]) -> None:
        try:
            self._work_through(pieces, collect)
        except KeyboardInterrupt as interrupt:
            # The notes say which bots were thinking.
            for error in self._call_off(wait=self._are_threads):
                if isinstance(error, KeyboardInterrupt):
                    for note in getattr(error, "__notes__", ()):
                        interrupt.add_note(note)
            raise
        except BaseException:
            self._call_off(wait=True)
            raise
        self._call_off(wait=True)

    def _work_through(self, pieces: _Pieces, collect: _Collect[_Result]) -> None:
        while True:
            while self._has_room() and (piece := next(pieces, None)):
                self._send(piece)
            if not self._sent:
                return
            for future in self._next_finished():
                self._unfinished.remove(future)
                if not future.exception():
                    pieces.learn(self._pieces[future], future.result()[1])
            while self._sent and self._sent[0] not in self._unfinished:
                future = self._sent.popleft()
                piece = self._pieces.pop(future)
                if collect(piece, future.result()[0]):
                    return
                self.collected = piece.stop

    def _has_room(self) -> bool:
        return len(self._unfinished) < self._widest and len(self._sent) < self._longest

    def _send(self, piece: range) -> None:
        if self._are_threads:
            context = contextvars.Context()
            context.run(INTERRUPTION.set, self._interruption)
            future = self._workers.executor.submit(context.run, self._play, piece)
        else:
            future = self._workers.executor.submit(self._play, piece)
        self._sent.append(future)
        self._pieces[future] = piece
        self._unfinished.add(future)

    def _next_finished(self) -> set[futures.Future[tuple[_Result, float]]]:
        has_warned = False
        while not (done := futures.wait(self._unfinished, _QUIET_SECONDS, futures.FIRST_COMPLETED).done):
            # A client that has lost its scheduler may never finish its futures.
            if self._workers.are_cut_off():
                raise futures.CancelledError
            if not has_warned and (has_warned := self._workers.are_gone()):
                warnings.warn("the cluster has no workers; waiting for one", RuntimeWarning, stacklevel=7)
        return done

    def _call_off(self, *, wait: bool) -> list[BaseException]:
        """Drop the pieces that are left, and give their errors. Their programs must not outlive the run."""
        running = [future for future in self._sent if not future.cancel()]
        self._interruption.set()
        if not (wait and self._has_programs):
            return []
        return [error for future in running if (error := future.exception())]
