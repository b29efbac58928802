"""Standard output: text that fits the width, in colour on a terminal. Nothing is ever read as markup."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TextIO

from witchcore.tools import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

_PIPE_WIDTH = 120
_MIN_WIDTH = 20
_GAP = 2
# Home, erase the screen, and erase the scrollback, where a hand could still be found.
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4


def _allow_escapes(terminal: TextIO) -> bool:
    """Tell whether `terminal` acts on escapes. A Windows console does so only once it is asked to."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        system, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(terminal.fileno()))
        system.GetConsoleMode(console, ctypes.byref(mode))
        return bool(system.SetConsoleMode(console, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING))
    return os.environ.get("TERM") != "dumb"


class Screen:
    """Where a command writes. Importing rich takes time, so plain text does without it."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.is_terminal = file.isatty()
        self._takes_escapes = self.is_terminal and _allow_escapes(file)
        #: A style for each word that is coloured wherever it appears.
        self.colors: Mapping[str, str] = {}

    @property
    def width(self) -> int:
        """The columns that there are now."""
        wanted = os.environ.get("COLUMNS", "")
        return max(_MIN_WIDTH, (wanted.isdecimal() and int(wanted)) or self._size().columns)

    def write(self, text: str) -> None:
        """Write `text` with its own line ends. Whatever else would act on a terminal is escaped."""
        self._emit("\n".join(map(printable, text.split("\n"))))

    def json(self, value: object) -> None:
        """Write `value` as JSON."""
        self.write(json.dumps(value, indent=2) + "\n")

    def plain(self, text: str = "", indent: int = 0) -> None:
        """Write a paragraph without colour."""
        lines = textwrap.wrap(printable(text), self.width - indent, break_on_hyphens=False)
        self.write("".join(f"{' ' * indent}{line}\n" for line in lines) or "\n")

    def say(self, text: str, style: str = "") -> None:
        """Write a paragraph in one of rich's styles."""
        self._print(self._text(text, style))

    def rule(self) -> None:
        """Write a line across, with a gap above it."""
        self.plain()
        self.say("-" * min(self.width, 80), "dim")

    def pairs(self, rows: Iterable[tuple[str, str]], style: str = "bold") -> None:
        """Write labels with their texts, which wrap beside them, or below them if there is no room."""
        from rich.table import Table

        rows = list(rows)
        if max((len(label) for label, _ in rows), default=0) > self.width // 2:
            for label, text in rows:
                self.say(f"{label}  {text}".strip())
            return
        grid = Table.grid(padding=(0, _GAP))
        grid.add_column(no_wrap=True)
        grid.add_column(overflow="fold")
        for label, text in rows:
            grid.add_row(self._text(label, style), self._text(text))
        self._print(grid)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Write rows that each have a name and some figures. With too few columns, each becomes a block."""
        from rich.table import Table

        widths = [
            max(self._text(cell).cell_len for cell in column) for column in zip(header, *rows, strict=True)
        ]
        if sum(widths) + _GAP * (len(widths) - 1) > self.width:
            for name, *cells in rows:
                self.say(name, "bold")
                self.pairs(
                    [(f"  {title}", cell) for title, cell in zip(header[1:], cells, strict=True) if cell], ""
                )
            return
        grid = Table.grid(padding=(0, _GAP))
        for column in range(len(header)):
            grid.add_column(justify="right" if column else "left")
        grid.add_row(*(self._text(title, "bold") for title in header))
        for name, *cells in rows:
            grid.add_row(self._text(name, "cyan"), *map(self._text, cells))
        self._print(grid)

    def clear(self) -> None:
        """Take away all that a terminal shows."""
        if self._takes_escapes:
            self._emit(_CLEAR)
        else:
            self.write("\n" * (self._size().lines if self.is_terminal else 1))

    def _emit(self, text: str) -> None:
        self._file.write(text)
        self._file.flush()

    def _size(self) -> os.terminal_size:
        # `shutil` would ask descriptor 1, which leads to standard error while a command runs.
        with contextlib.suppress(OSError):
            # Windows takes no descriptor above 2, and gives a process only one console.
            descriptor = 2 if sys.platform == "win32" else self._file.fileno()
            if self.is_terminal and all(size := os.get_terminal_size(descriptor)):
                return size
        return os.terminal_size((_PIPE_WIDTH, 24))

    @functools.cached_property
    def _console(self) -> Console:
        from rich.console import Console

        in_color = self._takes_escapes and not os.environ.get("NO_COLOR")
        return Console(file=self._file, color_system="auto" if in_color else None, legacy_windows=False)

    def _text(self, text: str, style: str = "") -> Text:
        from rich.text import Text

        styled = Text(printable(text), style, overflow="fold")
        for word, color in self.colors.items():
            styled.highlight_regex(rf"\b{re.escape(word)}\b", color)
        return styled

    def _print(self, renderable: RenderableType) -> None:
        self._console.size = (self.width, 24)
        with self._console.capture() as capture:
            self._console.print(renderable)
        self._emit("".join(f"{line.rstrip()}\n" for line in capture.get().splitlines()))
