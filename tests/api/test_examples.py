import runpy
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("script", ["simple_bot.py", "own_search.py", "brewer.py", "kuhn_poker.py", "keyhole.py"])
def test_an_example_bot_beats_random(script, capsys):
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    _, _, winner, loser, *_ = capsys.readouterr().out.splitlines()
    assert loser.startswith("random")
    # A row ends with its interval, as in "+0.1000 to +0.2000".
    assert float(winner.split()[-3]) > 0
