"""A progress bar that shows only on a terminal."""

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

# Quicker work would only flicker, and would pay for importing rich.
_PATIENCE_SECONDS = 0.2


class Bar:
    """Call it with the share of the work that is done."""

    def __init__(self, label: str, wanted: bool) -> None:
        self._label = label
        self._wanted = wanted
        self._began = time.monotonic()
        self._progress: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __call__(self, share: float) -> None:
        if self._wanted and time.monotonic() - self._began > _PATIENCE_SECONDS:
            self._wanted = False
            if sys.stderr is not None and sys.stderr.isatty():
                self._show()
        if self._progress:
            self._progress.update(self._progress.task_ids[0], completed=share)

    def _show(self) -> None:
        from rich.console import Console
        from rich.progress import Progress

        self._progress = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._progress.add_task(self._label, total=1)
        self._progress.start()

    def __exit__(self, *error: object) -> None:
        if self._progress:
            self._progress.stop()
