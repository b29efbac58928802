"""`witchcore serve` and `witchcore replay --html`, as commands."""

import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx2
import pytest

import witchcore as wc
from support.serving import serving
from witchcore.cli import main


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = wc.play(wc.TricksAndWits(players=2), "random", seed=1).record()
    wc.write_records("game.json", [record])
    return record


def test_a_page_is_written_and_may_replace_an_earlier_one(record):
    assert main(["replay", "game.json", "--html", "game.html", "--steps", "30"]) == 0
    assert Path("game.html").read_text("utf-8") == wc.Record(record.game, record.steps[:30]).to_html()
    assert main(["replay", "game.json", "--html", "game.html", "--seat", "1"]) == 0
    assert Path("game.html").read_text("utf-8") == record.to_html(seat=1)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("replay game.json --html game.json", "also an input"),
        ("replay game.json --html mine.html", "not a page of a game"),
        ("replay game.json --html new.html --json", "neither --json nor --tables"),
        ("serve --players 3", "name the GAME"),
        ("serve --port 70000", "--port"),
        ("serve --bots heuristik", "heuristic"),
        ("serve --tables game.json", "cannot hold the tables"),
        ("serve --tables missing/tables", "cannot hold the tables"),
        ("serve --tables mine.sqlite", "another program"),
    ],
)
def test_bad_arguments_lose_nothing(record, capsys, words, complaint):
    Path("mine.html").write_text("<p>mine")
    with closing(sqlite3.connect("mine.sqlite")) as database:
        database.execute("CREATE TABLE mine (notes)")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(words.split()) == 2
    assert complaint in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_port_in_use_is_named(capsys, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            main(["serve", "--tables", str(tmp_path / "tables"), "--port", str(taken.getsockname()[1])]) == 2
        )
    assert "is in use" in capsys.readouterr().err


def test_the_server_offers_the_game_and_the_bots_of_its_command_line(tmp_path):
    with serving(tmp_path, "brew_and_fool", "--players", "3", "--bots", "mcts:5", "random") as address:
        client = httpx2.Client(base_url=address, trust_env=False, timeout=60)
        game = client.get("api/menu").json()["first"]
        seats = client.post("api/seats", json={"game": game, "options": {}}).json()
    assert game == "brew_and_fool"
    assert [seats["opponents"][place] for place in seats["defaults"][1:]] == ["mcts:5", "random"]


def test_whoever_lacks_the_printed_address_sees_no_game(tmp_path):
    with serving(tmp_path, "--host", "127.0.0.2") as first, serving(tmp_path) as second:
        own, other = httpx2.URL(first), httpx2.URL(second)
        client = httpx2.Client(trust_env=False, timeout=60)
        assert client.get(own.join("api/menu")).status_code == 200
        for path in ("/", "/api/menu", f"{other.path}api/menu"):
            answer = client.get(own.join(path))
            assert (answer.status_code, "the whole address" in answer.text) == (404, True)
    assert (own.host, other.host) == ("127.0.0.2", "127.0.0.1")
    assert (tmp_path / "witchcore-tables.sqlite").stat().st_mode & 0o077 == 0


def test_a_bots_error_and_the_servers_warnings_reach_standard_error(tmp_path, capfd, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "bot.py").write_text("def bot(view):\n    raise ValueError('no idea')\n")
    game = {"game": "witchs_brew", "options": {"players": 3}, "seats": [0, "", 0], "seed": "1"}
    with serving(tmp_path, "--bots", "bot.py:bot") as address:
        client = httpx2.Client(base_url=address, trust_env=False, timeout=60)
        assert client.post("api/open", json=game).status_code == 500
        with socket.create_connection((client.base_url.host, client.base_url.port)) as connection:
            connection.sendall(b"not HTTP\r\n\r\n")
            assert connection.recv(100)
    errors = capfd.readouterr().err
    assert "The bot in seat 0 failed" in errors
    assert "no idea" not in errors
    assert "ValueError: no idea" in next(tmp_path.glob("witchcore-*.log")).read_text()
    assert "Invalid HTTP request" in errors


def test_serve_names_its_extra():
    code = "import sys; sys.modules['uvicorn'] = None; from witchcore.cli import main; main(['serve'])"
    assert '".[web]"' in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
