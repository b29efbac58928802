"""The server, called as its page calls it and as nothing should."""

import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from starlette.testclient import TestClient

import witchcore as wc
from support import players_near
from witchcore.web.app import MAX_BODY_BYTES, application
from witchcore.web.lobby import MAX_OPEN_GAMES, Lobby
from witchcore.web.sitting import Opponent

ADDRESS = "http://127.0.0.1:8000"


def client_of(game=None, **bots):
    guests = [Opponent(*guest) for guest in (bots or {"first": wc.bots.Heuristic()}).items()]
    return TestClient(application(Lobby(game, guests), "secret"), base_url=f"{ADDRESS}/secret/")


@pytest.fixture
def client():
    return client_of()


def request(game="witchs_brew", players=3, **changes):
    body = {"game": game, "options": {"players": players}, "seat": 0, "opponents": [0] * (players - 1)}
    return {**body, "seed": "1", **changes}


class Table:
    """A game that is open on the server."""

    def __init__(self, client, *game, **changes):
        self.client = client
        self.path = f"/api/games/{client.post('/api/games', json=request(*game, **changes)).json()['id']}"

    def look(self):
        return self.client.get(self.path).json()

    def post(self, verb, **body):
        return self.client.post(f"{self.path}/{verb}", json={"version": self.look()["version"], **body})

    def play(self, moves=10_000):
        rng, shown = random.Random(0), self.look()
        while moves and not shown["is_over"]:
            body = {"version": shown["version"], "move": rng.choice(shown["moves"])["name"]}
            shown, moves = self.client.post(f"{self.path}/move", json=body).json(), moves - 1
        return shown


def position(shown):
    return {key: value for key, value in shown.items() if key != "version"}


@pytest.mark.parametrize("name", wc.games())
def test_a_game_is_played_to_its_end_and_gives_its_record(client, name):
    table = Table(client, name, players_near(name, 3), seat=1)
    for file in ("record", "replay"):
        assert client.get(f"{table.path}/{file}").status_code == 409
    assert table.look()["seed"] is None
    shown = table.play()
    end = wc.Record.from_json(client.get(f"{table.path}/record").text).replay()
    assert end.is_terminal
    assert ("you" in shown["question"]) == (1 in end.winners())
    assert (shown["seed"], shown["moves"]) == ("1", [])


def test_nothing_that_is_sent_depends_on_a_hidden_hand():
    sent = []
    for place in (0, -1):
        table = Table(client_of(bot=lambda view, place=place: view.legal_names()[place]), seat=2)
        sent.append((table.look(), table.post("hint").json()))
    assert sent[0] == sent[1]
    assert len(sent[0][1]) == 12
    assert sent[0][0]["log"][0][-1] == ["seat 1", "picked a role (x5)"]


def test_a_stale_doubled_or_illegal_move_changes_nothing(client):
    table = Table(client)
    with ThreadPoolExecutor(4) as pool:
        bodies = [{"version": 0, "move": f"pick {role}"} for role in ("druid", "druid", "witch", "wizard")]
        answers = pool.map(lambda body: client.post(f"{table.path}/move", json=body).status_code, bodies)
        assert sorted(answers) == [200, 409, 409, 409]
    before = table.look()
    for move in ("claim", "", "\u0000", 0, None, ["pick warlock"]):
        assert table.post("move", move=move).status_code == 400
    for version in (0, 2, True, "1", None):
        assert table.post("move", move="pick warlock", version=version).status_code in (400, 409)
    assert table.look() == before


@pytest.mark.parametrize("name", wc.games())
def test_undo_goes_back_to_each_choice_and_the_same_move_brings_the_same_cards(client, name):
    table = Table(client, name, players_near(name, 3), seat=1)
    seen = [position(table.look())]
    while len(seen) < 8 and not seen[-1]["is_over"]:
        seen.append(position(table.post("move", move=seen[-1]["moves"][0]["name"]).json()))
    for earlier in reversed(seen[:-1]):
        assert position(table.post("undo").json()) == earlier
    assert "no move of yours" in table.post("undo").json()["error"]
    assert table.post("move", move=seen[0]["moves"][0]["name"], version=0).status_code == 409
    assert position(table.post("move", move=seen[0]["moves"][0]["name"]).json()) == seen[1]


def test_a_hint_has_numbers_for_every_move_and_changes_nothing(client):
    table = Table(client, "tricks_and_wits")
    before, rows = table.look(), table.post("hint").json()
    assert {row["move"] for row in rows} == {move["label"] for move in before["moves"]}
    assert sum(row["weight"] for row in rows) == pytest.approx(1, abs=0.01)
    assert -1 <= rows[0]["value"] <= 1
    assert table.look() == before


def test_a_bot_that_fails_loses_nothing_and_gives_nothing_away(caplog, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    answers = ["secret"]
    table = Table(client_of(bot=lambda view: answers.pop() if answers else view.legal_names()[0]))
    before = table.play(4)
    failure = table.post("move", move=before["moves"][0]["name"])
    (log,) = tmp_path.iterdir()
    message = f"The bot in seat 1 gave no legal move. The details may show its cards, so they are in {log}"
    assert (failure.status_code, failure.json(), caplog.messages) == (500, {"error": message}, [message])
    assert "secret" in log.read_text()
    assert table.look() == before
    assert table.post("move", move=before["moves"][0]["name"]).status_code == 200


def test_a_program_hears_the_game_again_after_an_undo_and_is_ended_with_it(tmp_path):
    program = """
import json, sys
with open(sys.argv[1], "w") as heard:
    for message in map(json.loads, sys.stdin):
        print(message["type"], len(message.get("events", ())), file=heard)
        if message["type"] == "move":
            print(message["legal"][0], flush=True)
"""
    bot = wc.bots.Process([sys.executable, "-c", program, str(tmp_path / "heard")], timeout=60)
    client = client_of(bot=bot)
    table = Table(client, "tricks_and_wits", 2)
    table.play(1)
    table.post("undo")
    table.play()
    steps = wc.Record.from_json(client.get(f"{table.path}/record").text).steps
    client.delete(table.path)
    _, undone, whole = (tmp_path / "heard").read_text().split("start 0\n")
    assert "end" not in undone
    assert "end" in whole
    assert sum(map(int, whole.split()[1::2])) == len(steps)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"game": "../cards.toml"}, "no game"),
        ({"options": {"cards": "deck.toml"}}, "no option 'cards'"),
        ({"options": {"players": 9}}, "players"),
        ({"options": {"players": "3"}}, "players"),
        ({"options": []}, "options must be an object"),
        ({"opponents": ["bot.py:play", 0]}, "place in the list"),
        ({"opponents": ["exec:true", 0]}, "place in the list"),
        ({"opponents": [-1, 0]}, "opponent"),
        ({"opponents": [0]}, "needs 2 opponents"),
        ({"seat": 3}, "seat"),
        ({"seed": "²"}, "seed"),
        ({"seed": "9" * 30}, "seed"),
    ],
)
def test_a_request_only_chooses_among_what_is_offered(client, changes, words):
    answer = client.post("/api/games", json={**request(), **changes})
    assert answer.status_code == 400
    assert words in answer.json()["error"]
    assert client.get("/api/menu").json()["open"] == []


@pytest.mark.parametrize(
    ("content", "kind", "status"),
    [
        (json.dumps(request()), "text/plain", 415),
        ("{", "application/json", 400),
        (b"\xff\xfe\xfd", "application/json", 400),
        ("[]", "application/json", 400),
        ("[" * 4000, "application/json", 400),
        ('{"game": "\\ud800", "options": {}, "opponents": []}', "application/json", 400),
        (json.dumps(request()) + " " * MAX_BODY_BYTES, "application/json", 413),
    ],
    ids=range(7),
)
def test_a_bad_body_is_refused(client, content, kind, status):
    assert client.post("/api/games", content=content, headers={"Content-Type": kind}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": ADDRESS}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Origin": "http://127.0.0.1:8001"}, 403),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.invalid:8000", "Origin": "http://other.invalid:8000"}, 400),
        ({"Host": "127.0.0.1.other.invalid"}, 400),
    ],
)
def test_only_the_servers_own_page_is_answered(client, headers, status):
    assert client.post("/api/games", json=request(), headers=headers).status_code == status
    assert client.get("/api/menu", headers=headers).status_code == status
    assert len(client.get("/api/menu").json()["open"]) == (status == 200)


def test_only_the_pages_own_files_are_served(client):
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]
    for path in ("/app.py", "/static/play.js", "/%2e%2e/app.py", "/api/games/none"):
        assert client.get(path).status_code == 404


def test_open_games_are_limited_and_none_in_progress_is_dropped(client):
    tables = [Table(client, "schoko_hexe") for _ in range(MAX_OPEN_GAMES)]
    assert client.post("/api/games", json=request()).status_code == 429
    tables[5].play()
    client.delete(tables[6].path)
    assert [client.post("/api/games", json=request()).status_code for _ in range(3)] == [200, 200, 429]
    assert [client.get(table.path).status_code for table in tables[4:8]] == [200, 404, 404, 200]


def test_the_featured_game_keeps_its_cards_and_a_guest_keeps_its_name():
    client = client_of(wc.SchokoHexe(players=4, cards={"deck": {"witch": 1}}), **{"<b>&": wc.bots.Random()})
    seats = client.post("/api/seats", json={"game": "schoko_hexe", "options": {}}).json()
    assert [seats["opponents"][place] for place in seats["defaults"]] == ["<b>&"] * 3
    shown = Table(client, "schoko_hexe", 2).look()
    assert shown["setting"] == "2 players, custom cards"
    assert "Seat 1 (<b>&)" in ElementTree.fromstring(shown["wide"]).itertext()
