"""What the fuzzers share. Each needs `pip install atheris`, and takes libFuzzer's flags:

    python fuzz/cards.py -max_total_time=600

A failing input is saved in the current directory as `crash-*`. Pass that file to run it again.
"""

import random
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import atheris

with atheris.instrument_imports(include=["witchcore", "tomllib"]):
    import witchcore as wc

    # Layers load at their first use, and only those that load here are instrumented.
    LOADED = wc.load, wc.Record, wc.VecEnv, wc.bots.Network, wc.Match

EXAMPLES = Path(__file__).parents[1] / "examples"
#: Two games of a user's own, and two house rules.
RULES = [
    wc.tools.rules_in_file(str(EXAMPLES / f"{name}.py"))
    for name in ("keyhole", "hearts", "kind_witch", "siphon")
]


def sample_games() -> list[wc.Game[Any]]:
    """Give every game, with each of its variants and with changed cards, and the compiled rules."""
    return [
        *map(wc.load, [*wc.games(), *RULES]),
        wc.load("schoko_hexe", players=5, trading=True, cards={"deck": {"witch": 3}}),
        wc.load("witchs_brew", players=3, barred_roles=True, cards={"cauldrons": {"iron": []}}),
        wc.load("tricks_and_wits", players=3, lone="kids", talk=True, cards={"rolls": {"die": ["swap"] * 6}}),
        wc.load("brew_and_fool", players=6, emblem="rotate", cards={"deck": {"steal": 30}}),
        wc.load(RULES[0], players=5, rounds=1, cards={"deck": {"ruby": 9}}),
    ]


def play(state: wc.State[Any], steps: int = sys.maxsize) -> wc.State[Any]:
    """Play at random to the end, or for that many steps, and give the state back."""
    rng = random.Random(0)
    bound = state.game.max_decisions + state.game.max_chance_steps
    for step in range(steps):
        if state.is_terminal:
            break
        assert step < bound, "the game goes on past its stated length"
        state.apply(rng.choice(state.legal_actions()))
    return state


def check_message(error: wc.WitchcoreError) -> None:
    """Require one short line, whatever the input held."""
    assert str(error).isprintable()
    assert len(str(error)) < 2000


def fuzz(
    target: Callable[[bytes, Path], None],
    seeds: Iterable[bytes],
    *flags: str,
    mutator: Callable[[bytes, int, int], bytes] | None = None,
) -> None:
    """Call `target` with mutations of `seeds`, and a path that it may write to, until it raises."""
    # libFuzzer ends the process itself, so the directory stays. It prints the path, for a later run to use.
    directory = Path(tempfile.mkdtemp(prefix="witchcore-fuzz-"))
    arguments = sys.argv[1:]
    if all(argument.startswith("-") for argument in arguments):
        corpus = directory / "corpus"
        corpus.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        arguments.append(str(corpus))
    # A later flag overrides an earlier one, so these are only defaults.
    defaults = ["-timeout=10", "-rss_limit_mb=1024", *flags]
    atheris.Setup(
        [sys.argv[0], *defaults, *arguments],
        lambda data: target(data, directory / "input"),
        custom_mutator=mutator,
    )
    atheris.Fuzz()
