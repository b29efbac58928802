import runpy
from pathlib import Path

import pytest

import witchcore as wc

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    "script", ["simple_bot.py", "own_search.py", "brewer.py", "kuhn_poker.py", "leduc_poker.py", "keyhole.py"]
)
def test_an_example_bot_beats_random(script, capsys):
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    _, _, winner, loser, *_ = capsys.readouterr().out.splitlines()
    assert loser.startswith("random")
    # A row ends with its interval, as in "+0.1000 to +0.2000".
    assert float(winner.split()[-3]) > 0


def test_both_ways_to_win_occur_with_the_livelier_deck():
    game = wc.BrewAndFool(cards=EXAMPLES / "livelier_deck.toml")
    rates = wc.simulate(game, 2000, bots="heuristic", seed=1).ending_rates
    assert min(rates["potion"], rates["seven_of_a_kind"]) > 0.15


def run(script, arguments, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [script, *arguments.split()])
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    return capsys.readouterr().out.splitlines()


def test_tuning_beats_the_first_guess(monkeypatch, capsys):
    _, _, winner, loser, *_ = run("tune_bot.py", "--trials 12 --games 10000", monkeypatch, capsys)
    assert (winner.split()[0], loser.split()[0]) == ("tuned", "guess")
    assert float(winner.split()[-3]) > 0


def test_expert_iteration_improves_its_model(monkeypatch, capsys):
    lines = run("expert_iteration.py", "schoko_hexe --rounds 2 --lanes 32", monkeypatch, capsys)
    before, after = (float(line.split()[2]) for line in lines)
    assert after > before + 0.1
