"""A machine that is short of files, memory or processes."""

import errno
import os
import subprocess

import pytest

import witchcore as wc
from api.common import run_python
from witchcore._base import checks, machine
from witchcore.bots.programs import program

# A shell starts much sooner than Python does.
SOUND = [
    "sh",
    "-c",
    r"""while read -r m;do case $m in *'"legal":["'*) m=${m#*\"legal\":[\"}; echo "${m%%\"*}";; esac; done""",
]


@pytest.mark.parametrize(
    ("files", "entrants", "how"),
    [(256, 4, "{}"), (64, 4, "{'executor': ThreadPoolExecutor(16)}"), (48, 12, "{}")],
    ids=["tables", "executor", "more entrants than fit"],
)
def test_programs_fit_the_limit_on_open_files(files, entrants, how):
    run_python(
        "import resource; from concurrent.futures import ThreadPoolExecutor",
        f"command, files, entrants, how = {SOUND!r}, {files}, {entrants}, {how}",
        """
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
        from witchcore._base import checks
        checks.threads = lambda value: 16
        bots = {str(n): wc.bots.Process(command, timeout=30) for n in range(entrants)}
        standings = wc.tournament(wc.SchokoHexe(), bots, games=24, seed=1, on_error="random", **how)
        assert not any(standings.faults.values()), standings.first_faults
        """,
    )


def forgiving_tournament():
    entrants = {"sound": wc.bots.Process(SOUND, timeout=30), "base": "random"}
    return wc.tournament(wc.SchokoHexe(), entrants, games=4, seed=1, on_error="random")


@pytest.mark.parametrize("number", [errno.EMFILE, errno.ENOMEM, errno.EAGAIN])
def test_a_shortage_here_stops_the_run_and_blames_nobody(monkeypatch, number):
    def refuse(*_, **__):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(subprocess, "Popen", refuse)
    with pytest.raises(OSError, match=f"this machine cannot start .*{os.strerror(number)}") as caught:
        forgiving_tournament()
    assert "sound" not in str(getattr(caught.value, "__notes__", ""))


@pytest.mark.parametrize("trouble", ["raise MemoryError", "os.posix_spawnp = refuse"])
def test_so_does_one_in_the_keeper(monkeypatch, tmp_path, trouble):
    (keeper := tmp_path / "keeper.py").write_text(
        "import errno, os\n"
        "def refuse(*_, **__): raise OSError(errno.EAGAIN, 'no more processes')\n"
        f"{trouble}\nexec(open({program._KEEPER!r}).read())"
    )
    monkeypatch.setattr(program, "_KEEPER", str(keeper))
    with pytest.raises(OSError, match=r"this machine cannot start .*(MemoryError|no more processes)"):
        forgiving_tournament()


@pytest.fixture
def container(tmp_path, monkeypatch):
    def enter(groups, limits):
        files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
        for name, text in (files | {"proc/self/cgroup": groups}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(machine, "_ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    return enter


@pytest.mark.parametrize(
    ("groups", "limits"),
    [
        ("0::/", {"memory.max": 2**20}),
        ("0::/pod/box", {"pod/memory.max": 2**20, "pod/box/memory.max": "max"}),
        ("5:cpu:/\n4:memory:/box", {"memory/box/memory.limit_in_bytes": 2**20}),
        ("4:memory:/as/the/host/names/it", {"memory/memory.limit_in_bytes": 2**20}),
    ],
)
def test_a_containers_memory_limit_counts(container, groups, limits):
    container(groups, limits)
    wc.SchokoHexe().playouts(10)
    with pytest.raises(MemoryError, match="more than this machine has"):
        wc.SchokoHexe().playouts(10**6)


@pytest.mark.parametrize(
    ("groups", "limits", "threads"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/pod/box", {"pod/cpu.max": "10000 100000", "pod/box/cpu.max": "400000 100000"}, 1),
        ("3:cpu,cpuacct:/", {"cpu,cpuacct/cpu.cfs_quota_us": 100, "cpu,cpuacct/cpu.cfs_period_us": 50}, 2),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 64),
        ("", {}, 64),
    ],
)
def test_a_containers_share_of_the_cores_sets_the_threads(container, groups, limits, threads):
    container(groups, limits)
    assert checks.threads(None) == threads
