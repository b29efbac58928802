"""The training example, on a small budget."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "train_ppo.py"


def test_the_trained_policy_beats_random(tmp_path):
    command = [sys.executable, EXAMPLE, "--steps", "150000", "--games", "1000"]
    output = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True).stdout
    lows = dict(re.findall(r"Against (\w+): \S+ a game \((\S+) to", output))
    assert list(lows) == ["random", "heuristic"]
    assert float(lows["random"]) > 0
