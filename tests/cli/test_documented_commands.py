"""Every command in `docs/command.md` and in `--help` runs."""

import re
import shlex
from pathlib import Path

import httpx2
from distributed import LocalCluster

from support.manual import ROOT
from support.serving import serving
from witchcore.cli.commands import COMMANDS
from witchcore.cli.entry import _parser

PAGE = (Path(__file__).parents[2] / "docs" / "command.md").read_text(encoding="utf-8")
SMALL_DECK = "[deck]\ncocoa = 2\nsugar = 2\nmilk = 2\nvanilla = 2\nraisins = 2\nhazelnuts = 2\nwitch = 4\n"
# A later flag overrides an earlier one.
SCALED_DOWN = {
    "simulate": ["--games", "8"],
    "sweep": ["--games", "8"],
    "study": ["--games", "4"],
    "tournament": ["--games", "2"],
    "solve": ["--cards", "small.toml"],
    "check": ["--games", "2"],
    "bench": ["--milliseconds", "1"],
}


def blocks(languages):
    return re.findall(rf"^```(?:{languages})\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def run_all(run, lines):
    Path("small.toml").write_text(SMALL_DECK)
    Path("bot.py").write_text(blocks("python")[0])
    Path("examples").symlink_to(ROOT / "examples")
    for line in lines:
        command, _, output = line.partition(" > ")
        words = shlex.split(command, comments=True)
        if words[0] == "serve":
            # It runs until it is stopped, and the port on the page may be taken.
            with serving(".", *words[1:], "--port", "0") as address:
                assert "Deal the cards" in httpx2.get(address, trust_env=False).text
            continue
        if words[0] == "train":
            # Training is slow, so tests/learning runs it. Here its flags are only checked.
            _parser().parse_args(words)
            continue
        result = run("", *words, *SCALED_DOWN.get(words[0], []), typed="\n1\n")
        assert (result.status, result.err) == (0, ""), line
        if output:
            Path(output.split()[0]).write_text(result.out)


def test_the_page(run):
    lines = re.findall(r"^(?:\$ )?witchcore (.*)", "".join(blocks("sh|console")), re.MULTILINE)
    assert {line.split()[0] for line in lines} >= set(COMMANDS)
    how = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, **how) as dask:
        run_all(run, [re.sub(r"(?<=--scheduler )\S+", dask.scheduler_address, line) for line in lines])


def test_the_examples_in_help(run):
    Path("entries").mkdir()
    Path("entries/ada.py").write_text("def bot(view):\n    return view.legal_actions()[0]\n")
    files = [
        "cards schoko_hexe --toml > deck.toml",
        "simulate schoko_hexe --bots random heuristic --seed 1 --records games.jsonl",
    ]
    run_all(run, [*files, *(example for command in COMMANDS.values() for example in command.EXAMPLES)])
