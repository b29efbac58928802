"""A user's bot against a person."""

import re
import shlex
import sys
from pathlib import Path

import pytest

import witchcore as wc
from witchcore.cli.bot_loading import load_bot

BOTS = """
class Counting:
    def reset(self, seed):
        self.moves = 0
    def __call__(self, view):
        self.moves += 1
        return "stop" if self.moves % 3 == 0 else "draw"

def illegal(view):
    return "SECRET"

def raising(view):
    raise KeyError(f"SECRET {view.legal_names()}")

def leaving(view):
    exit("SECRET")

if __name__ == "__main__":
    import json, sys
    for message in map(json.loads, sys.stdin):
        if message["type"] == "start":
            bot = Counting()
            bot.reset(0)
        elif message["type"] == "move":
            print(eval(sys.argv[1]), flush=True)
"""
SEED = 987654321


def program(answer):
    return f"exec:{shlex.join([sys.executable, 'mine.py', answer])}"


@pytest.fixture(autouse=True)
def _bots(_empty_folder):
    Path("mine.py").write_text(BOTS)


def saved():
    return list(next(wc.read_records("game.json")).steps)


@pytest.mark.parametrize("bot", ["mine.py:Counting", program("bot(None)")], ids=["file", "program"])
def test_a_bot_remembers_the_game_as_it_stands_after_undo_and_resume(run, bot):
    def play(words, typed):
        assert run(f"play {words} --timeout 60 --bots", bot, typed=typed).status == 0
        return saved()

    start = "schoko_hexe --seed 3 --save game.json"
    plain = play(start, "stop\n" * 6)
    Path("game.json").unlink()
    assert play(start, "stop\nundo\nstop\n" * 6) == plain
    Path("game.json").unlink()
    play(start, "stop\n")
    assert [play("--resume game.json", "stop\n") for _ in range(5)][-1] == plain


@pytest.mark.parametrize(
    "bot",
    [
        "mine.py:illegal",
        "mine.py:raising",
        "mine.py:leaving",
        program("'SECRET'"),
        program("{}[f'SECRET {message}']"),
    ],
    ids=["illegal", "raises", "exits", "illegal program", "crashing program"],
)
def test_a_failing_bot_gives_away_neither_its_cards_nor_the_seed(run, capsys, bot):
    result = run(f"play brew_and_fool --players 3 --seat 2 --seed {SEED} --bots", bot)
    assert str(SEED) not in result.out
    with pytest.raises(wc.BotError) as caught:
        wc.Match(wc.BrewAndFool(players=3), {"a": load_bot(bot), "b": load_bot(bot), "c": None}, seed=SEED)
    assert capsys.readouterr() == ("", "")
    for text in (result.refusal.removeprefix("witchcore: ").strip(), str(caught.value)):
        words = (
            "The bot in seat 1 (?:failed|gave no legal move). The details may show its cards, so they are in"
        )
        log = Path(re.fullmatch(rf"{words} (\S+)", text)[1])
        assert ("SECRET" in log.read_text(), log.stat().st_mode & 0o077) == (True, 0)


def test_where_no_hand_is_hidden_the_cause_is_shown_but_not_the_seed(run):
    result = run(f"play schoko_hexe --seed {SEED} --bots mine.py:raising", typed="stop\n" * 9)
    assert "KeyError" in result.refusal
    assert str(SEED) not in result.out + result.err


def test_a_fault_of_the_machine_is_not_charged_to_the_bot(run, monkeypatch):
    monkeypatch.setattr("witchcore.bots.programs.pool.MAX_PROGRAMS", 0)
    result = run(f"play brew_and_fool --players 3 --seat 2 --seed {SEED} --bots", program("bot(None)"))
    assert result.refusal.startswith("witchcore: this machine cannot start")
