"""Small things that the tests of the API share."""

import subprocess
import sys
import textwrap

import witchcore as wc
from witchcore import _core

INGREDIENTS = ("cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts")
ONE_OF_EACH = [wc.load(name) for name in wc.games()]


def name_of(game):
    return game.name


def schoko_hexe(ingredients, witches, **options):
    """Give Schoko-Hexe with this many of each ingredient."""
    deck = dict(zip(INGREDIENTS, ingredients, strict=True), witch=witches)
    return wc.SchokoHexe(cards={"deck": deck}, **options)


def rows(playouts):
    """Give `(returns, winners, decisions, truncated)` for each game, in a form that compares."""
    columns = (playouts.returns, playouts.winners, playouts.decisions, playouts.truncated)
    return list(zip(*(column.tolist() for column in columns), strict=True))


def on_each_instruction_set(work, *arguments):
    """Give what `work` gives with each of the machine's instruction sets, best first."""
    results = []
    try:
        for name in _core.instruction_sets():
            _core.use_instruction_set(name)
            results.append(work(*arguments))
    finally:
        _core.use_instruction_set(None)
    return results


def first_legal(view):
    return view.legal_actions()[0]


class InPython:
    """A built-in bot in disguise, so that the engine calls it through Python.

    A user's bot gets a private seed. Given the run's `seed`, this finds the one that a built-in bot gets.
    """

    def __init__(self, bot, seed=0, games=500):
        seats = [(_core.game_seed(seed, number), seat) for number in range(games) for seat in range(6)]
        self.bot, self.built_in_seed = bot, {_core.private_seed(*at): _core.bot_seed(*at) for at in seats}.get

    def reset(self, seed):
        self.luck = self.built_in_seed(seed, seed)

    def __call__(self, view):
        return view._ask(self.bot, self.luck)


def run_python(*parts, env=None):
    """Run a script in a new process, and give what it printed. The timeout only catches a hang."""
    script = "\n".join(["import witchcore as wc", *map(textwrap.dedent, parts)])
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, env=env
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
