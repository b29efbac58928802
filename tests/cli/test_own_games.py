"""FILE.py in the place of a game's name."""

from pathlib import Path

import pytest

from support.manual import ROOT

KEYHOLE = str(ROOT / "examples" / "keyhole.py")
GAMES = """
from witchcore.rules import *
print("loading")

class Race(Rules):
    players: int = 2
    goal: int = option(2, range(1, 9), "100% of the way")
    games: int = 1
    first_wins: bool = True
    def setup(self):
        self.actions = ["run"]
    async def play(self):
        for _ in range(self.goal * self.games):
            await self.choose(0, ["run"])
        return Win(0 if self.first_wins else 1)

class Broken(Race):
    async def play(self):
        await self.choose(0, ["run"])
        return Win(await self.lot({"near": 1, "far": 7}))
"""


@pytest.fixture(autouse=True)
def _games(_empty_folder):
    Path("games.py").write_text(GAMES)


def test_options_are_flags(run):
    report = run("simulate games.py:Race --goal 3 --option-games 2 --games 5 --no-first-wins --json").json
    assert report["options"] == {"players": 2, "goal": 3, "games": 2, "first_wins": False}
    assert run("simulate --players 3 --games 5 games.py:Race --json").json["options"]["players"] == 3
    assert run("simulate --goal 3 --games 5 games.py:Race --json").json["options"]["goal"] == 3
    assert "100% of the way" in run("simulate games.py:Race --help").out
    assert "--goal N: 100% of the way (1 to 8; default 2)" in run("games games.py:Race").out


@pytest.mark.parametrize(
    "words",
    [
        "check {} --games 2",
        "cards {} --toml",
        "bench {} --milliseconds 1",
        "simulate {} --games 4 --rounds 1",
        "tournament {} random mcts:5 --games 6",
        "play {} --bots random",
    ],
)
def test_a_command_takes_a_file(run, words):
    result = run("", *(word.format(KEYHOLE) for word in words.split()), typed="1\n" * 40)
    assert (result.status, result.err) == (0, "")
    assert "keyhole" in result.out.lower()


def test_replay_is_given_the_rules(run):
    run("simulate --games 2 --bots random --records games.jsonl", KEYHOLE)
    assert "--rules" in run("replay games.jsonl").refusal
    assert "accuse" in run("replay games.jsonl --rules", KEYHOLE).out
    assert "must be FILE.py" in run("replay games.jsonl --rules keyhole").refusal


@pytest.mark.parametrize(
    ("text", "game", "cause"),
    [
        (GAMES, "mine.py", "has the games Race, Broken; say which"),
        (GAMES, "mine.py:Rase", "no Rules class 'Rase', only Race, Broken"),
        ("x = 1", "mine.py", "defines no subclass"),
        ("\ndef f(:", "mine.py", "line 2: SyntaxError"),
        ("\n\n1 / 0", "mine.py", "line 3: ZeroDivisionError"),
        ("", "other.py", "other.py: No such file"),
        (GAMES, "mine.py:Broken", "line 20: there is no seat 7"),
    ],
)
def test_a_bad_file_is_named(run, text, game, cause):
    Path("mine.py").write_text(text)
    result = run("check", game)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_a_game_from_a_file_is_resumed_by_the_printed_command(run):
    command = run("play", KEYHOLE, *["--bots", "random", "--seed", "1", "--save", "game.json"]).out.split()
    assert command[-3:] == [KEYHOLE, "--resume", "game.json"]
    assert "give" in run("play --resume game.json").refusal
    assert " won." in run("play", *command[-3:], typed="1\n" * 999).out
