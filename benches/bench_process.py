"""A trivial program as a `Process` bot, against a bare loop on the same lines, in round trips a second."""

import subprocess
import sys

import pytest

import witchcore as wc

# Enough that starting the program, which both sides pay for, is a small part.
ENOUGH = {"schoko_hexe": 600, "witchs_brew": 60, "tricks_and_wits": 500, "brew_and_fool": 300}
GAMES = list(ENOUGH)
TABLE = "From Python"
COMPARISONS = [(f"{name} Process", f"{name} bare pipe") for name in GAMES]
PROGRAM = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        sys.stdout.write(message["legal"][0] + "\\n")
        sys.stdout.flush()
"""
COMMAND = [sys.executable, "-I", "-S", "-c", PROGRAM]


def play(name, command):
    game = wc.load(name)
    bots = [wc.bots.Process(command, timeout=10), *["random"] * (game.players - 1)]
    wc.simulate(game, ENOUGH[name], bots=bots, seed=1, threads=1)


@pytest.fixture(scope="session", params=GAMES)
def conversation(request, tmp_path_factory):
    """A game's name, and each line that the program is sent with whether it gets an answer."""
    copy = tmp_path_factory.mktemp("process") / "lines"
    play(request.param, ["sh", "-c", 'tee "$0" | "$@"', copy, *COMMAND])
    return request.param, [(line, b'"legal"' in line) for line in copy.read_bytes().splitlines(keepends=True)]


def bench_process(measure, conversation):
    name, lines = conversation
    measure(f"{name} Process", lambda: play(name, COMMAND), sum(is_move for _, is_move in lines))


def bench_bare_pipe(measure, conversation):
    name, lines = conversation

    def work():
        with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
            for line, is_move in lines:
                program.stdin.write(line)
                program.stdin.flush()
                if is_move:
                    program.stdout.readline()

    measure(f"{name} bare pipe", work, sum(is_move for _, is_move in lines))
