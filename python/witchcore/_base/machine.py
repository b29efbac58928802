"""The cores and memory that this process may use, which a container can limit to less than the machine's."""

import contextlib
import functools
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path

_ROOT = Path("/")


def cores() -> int:
    """Count the cores that we can keep busy."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([visible, *_quotas(_ROOT)])


def memory() -> int:
    """Give the most bytes that we can hold."""
    return min([_installed_memory(), *_memory_limits(_ROOT)])


def _installed_memory() -> int:
    if sys.platform == "win32":
        import ctypes

        # A MEMORYSTATUSEX: its own size in the first word, and the physical memory in the second.
        status = (ctypes.c_uint64 * 8)(64)
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1])
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


@functools.cache
def _quotas(root: Path) -> list[int]:
    settings = _settings(root, "cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    return [math.ceil(quota / period) for quota, period in settings]


@functools.cache
def _memory_limits(root: Path) -> list[int]:
    return [limit for (limit,) in _settings(root, "memory", ["memory.max"], ["memory.limit_in_bytes"])]


def _settings(root: Path, controller: str, v2: list[str], v1: list[str]) -> Iterator[list[int]]:
    """Give the numbers in these files, for our control group and each above it that sets a limit."""
    with contextlib.suppress(OSError, ValueError):
        for line in os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines():
            # Only version 1 names controllers, and has a tree for each.
            _, controllers, group = line.split(":", 2)
            if controllers and controller not in controllers.split(","):
                continue
            tree, own = root / "sys/fs/cgroup" / controllers, Path(group.lstrip("/"))
            for folder in (own, *own.parents):
                with contextlib.suppress(OSError):
                    texts = [(tree / folder / name).read_text() for name in (v1 if controllers else v2)]
                    # No limit is spelled "max" or -1.
                    if (words := " ".join(texts).split()) and all(map(str.isdecimal, words)):
                        yield list(map(int, words))
