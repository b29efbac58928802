"""The suite itself ends, however it is started."""

import signal
import subprocess
import sys
from pathlib import Path


def test_every_test_has_a_time_limit(pytestconfig):
    assert float(pytestconfig.getini("timeout")) > 0


def test_ctrl_c_is_tested_in_a_background_job_too():
    test = "tests/cli/test_terminal.py::test_ctrl_c_in_a_game_loses_nothing"
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--timeout=60", test],
        cwd=Path(__file__).parent.parent,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
