"""The server, called as its pages call it and as nothing should."""

import json
import random
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from xml.etree import ElementTree

import pytest
from starlette.testclient import TestClient

import witchcore as wc
from support import players_near
from witchcore.web import guard
from witchcore.web.app import MAX_BODY_BYTES, application
from witchcore.web.lobby import MAX_TABLES, Lobby
from witchcore.web.store import Store

ADDRESS = "http://127.0.0.1:8000"
FRIENDS = ["north", "east", "south"]


@pytest.fixture
def start(tmp_path, request):
    """Start a server. All of one test's servers keep their tables in one file."""

    def start(game=None, is_open=False, **bots):
        store = Store(str(tmp_path / "tables"))
        request.addfinalizer(store.close)
        lobby = Lobby(store, game, bots or {"first": wc.bots.Heuristic()})
        return TestClient(application(lobby, "secret", is_open), base_url=f"{ADDRESS}/secret/")

    return start


@pytest.fixture
def client(start):
    return start()


def request(game="witchs_brew", seats=("north", 0, 0), **changes):
    return {"game": game, "options": {"players": len(seats)}, "seats": seats, "seed": "1", **changes}


class Link:
    """What the holder of one link can do."""

    def __init__(self, client, key):
        self.client, self.key = client, key

    def get(self, verb):
        return self.client.get(f"{ADDRESS}/table/{self.key}/api/{verb}")

    def call(self, verb, **body):
        return self.client.post(f"{ADDRESS}/table/{self.key}/api/{verb}", json=body)

    def look(self, **seen):
        return self.call("look", **seen).json()

    def post(self, verb, **body):
        shown = self.look(undos=0, step=10**6)
        return self.call(verb, **{"serial": shown["serial"], "revision": shown["revision"], **body})

    def play(self, moves=10_000):
        rng = random.Random(0)
        while moves and not (shown := self.look(undos=0, step=10**6))["is_over"]:
            self.call("move", serial=shown["serial"], move=rng.choice(shown["moves"])["name"])
            moves -= 1
        return self.look()


def deal(client, *game, **changes):
    """Open a table, and give each person's link and then the onlookers'."""
    table = client.post("/api/open", json=request(*game, **changes)).json()
    return [Link(client, link["key"]) for link in table["links"]]


def position(shown):
    return {key: value for key, value in shown.items() if key not in ("revision", "undos", "serial")}


@pytest.mark.parametrize("name", wc.games())
def test_a_game_is_played_to_its_end_and_gives_its_record(client, name):
    east, onlooker = deal(client, name, [0, "east", *[0] * (players_near(name, 3) - 2)])
    assert [east.get(file).status_code for file in ("record", "replay")] == [409, 409]
    assert east.look()["seed"] is None
    shown = east.play()
    record = wc.Record.from_json(onlooker.get("record").text)
    assert record.players[:2] == ("first #0", "east")
    assert ("east (you" in shown["question"]) == (1 in record.replay().winners())
    assert (shown["seed"], shown["moves"], record.replay().is_terminal) == ("1", [], True)


def test_a_stale_doubled_or_illegal_move_changes_nothing(client):
    north, onlooker = deal(client)
    with ThreadPoolExecutor(4) as pool:
        roles = ("druid", "druid", "witch", "wizard")
        answers = pool.map(lambda role: north.call("move", serial=0, move=role).status_code, roles)
        assert sorted(answers) == [200, 409, 409, 409]
    before = north.look()
    for move in ("claim", "", "\u0000", 0, None, ["pick warlock"]):
        assert north.post("move", move=move).status_code in (400, 409)
    for serial in (0, 2, True, "1", None):
        assert north.post("move", move="pick warlock", serial=serial).status_code in (400, 409)
    for verb in ("move", "undo", "consent", "hint"):
        assert onlooker.post(verb, move="pick warlock", agrees=True).status_code == 403
    wrong = Link(client, north.key[:-1]).call("move", serial=1, move="pick warlock")
    assert (wrong.status_code, "leads to no table" in wrong.text) == (404, True)
    assert north.look() == before


def test_one_persons_sealed_answer_does_not_outdate_anothers(client):
    north, east, south, onlooker = deal(client, seats=FRIENDS)
    assert [each.call("move", serial=0, move="1 2 3 4 5").status_code for each in (south, north)] == [
        200,
        200,
    ]
    assert onlooker.look()["question"] == "Waiting for east."
    assert "turn of east" in south.post("move", move="6").json()["error"]
    assert east.call("move", serial=0, move="witch").status_code == 200
    assert east.look(revision=3) is None


def test_an_undo_needs_everyones_consent(start):
    north, east, south, _ = links = deal(start(), seats=FRIENDS)
    before = position(north.look())
    north.post("move", move="witch")
    assert north.post("undo").status_code == 200
    assert (east.look()["asker"], east.look()["undecided"]) == ("north", ["east", "south"])
    refused = east.look()["revision"]
    assert north.post("consent", agrees=True).status_code == 409
    east.post("consent", agrees=False)
    assert south.post("consent", agrees=True).status_code == 409
    north.post("undo")
    assert south.post("consent", agrees=True, revision=refused).status_code == 409
    asked = south.look()["revision"]
    assert [east.post("consent", agrees=True).status_code for _ in range(2)] == [200, 409]
    assert "4 to go" in north.look()["question"]
    for link in links:
        link.client = start()
    assert south.post("consent", agrees=True, revision=asked).status_code == 200
    assert position(north.look()) == before


def test_a_move_ends_a_request_for_an_undo(client):
    north, east, _ = deal(client, seats=["north", "east", 0])
    north.post("move", move="witch")
    north.post("undo")
    east.post("move", move="witch")
    assert east.post("consent", agrees=True).status_code == 409


@pytest.mark.parametrize("name", wc.games())
def test_alone_an_undo_goes_back_at_once_and_the_same_move_brings_the_same_cards(client, name):
    east, _ = deal(client, name, [0, "east", *[0] * (players_near(name, 3) - 2)])
    seen = [position(east.look())]
    while len(seen) < 8 and not seen[-1]["is_over"]:
        east.post("move", move=seen[-1]["moves"][0]["name"])
        seen.append(position(east.look()))
    for earlier in reversed(seen[:-1]):
        east.post("undo")
        assert position(east.look()) == earlier
    assert "no move of yours" in east.post("undo").json()["error"]
    east.post("move", move=seen[0]["moves"][0]["name"])
    assert position(east.look()) == seen[1]


def test_a_hint_has_numbers_for_every_move_and_changes_nothing(client):
    north, _ = deal(client, "tricks_and_wits")
    before, rows = north.look(), north.post("hint").json()
    assert {row["move"] for row in rows} == {move["label"] for move in before["moves"]}
    assert sum(row["weight"] for row in rows) == pytest.approx(1, abs=0.01)
    assert -1 <= rows[0]["value"] <= 1
    assert north.look() == before


def test_a_bot_that_fails_loses_nothing_and_gives_nothing_away(start, caplog, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    answers = ["secret"]
    north, _ = deal(start(bot=lambda view: answers.pop() if answers else view.legal_names()[0]))
    before = north.play(4)
    failure = north.post("move", move=before["moves"][0]["name"])
    (log,) = tmp_path.glob("*.log")
    assert failure.json() == {"error": "A bot failed, so nothing was done. The host's terminal says more."}
    assert (str(log) in caplog.text, "secret" in caplog.text, "secret" in log.read_text()) == (
        True,
        False,
        True,
    )
    assert north.look() == before
    assert north.post("move", move=before["moves"][0]["name"]).status_code == 200


def test_a_table_that_cannot_go_on_says_why_and_is_kept(start, tmp_path):
    def bot(view):
        return view.legal_names()[0]

    north, _ = deal(start(bot=bot))
    before, north.client = north.look(), start()
    assert "--bots must name again" in north.look()["error"]
    north.client = start(bot=bot)
    assert north.look() == before
    with closing(sqlite3.connect(tmp_path / "tables")) as database, database:
        database.execute("UPDATE tables SET match = substr(match, 1, 150)")
    north.client = start(bot=bot)
    assert "is damaged" in north.look()["error"]
    assert len(north.client.get("/api/menu").json()["open"]) == 1


def test_a_program_hears_the_game_again_after_an_undo_and_is_ended_with_it(start, tmp_path):
    program = """
import json, sys
with open(sys.argv[1], "w") as heard:
    for message in map(json.loads, sys.stdin):
        print(message["type"], len(message.get("events", ())), file=heard)
        if message["type"] == "move":
            print(message["legal"][0], flush=True)
"""
    bot = wc.bots.Process([sys.executable, "-c", program, str(tmp_path / "heard")], timeout=60)
    north, _ = deal(start(bot=bot), "tricks_and_wits", ["north", 0])
    north.play(1)
    north.post("undo")
    north.play()
    steps = wc.Record.from_json(north.get("record").text).steps
    north.client.post("/api/discard", json={"id": 1})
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
        ({"seats": ["north", ["bot.py:play"], 0]}, "place in the list"),
        ({"seats": ["north", -1, 0]}, "opponent"),
        ({"seats": ["north", 0]}, "has 3 seats"),
        ({"seats": [0, 0, 0]}, "a person's"),
        ({"seats": ["north", " North", 0]}, "mistaken"),
        ({"seats": ["north", "you", 0]}, "mistaken"),
        ({"seats": ["x" * 41, 0, 0]}, "1 to 40"),
        ({"seats": ["\x1b[2J", 0, 0]}, "printable"),
        ({"seed": "²"}, "seed"),
        ({"seed": "9" * 30}, "seed"),
    ],
)
def test_a_request_only_chooses_among_what_is_offered(client, changes, words):
    answer = client.post("/api/open", json={**request(), **changes})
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
        ('{"game": "\\ud800", "options": {}, "seats": []}', "application/json", 400),
        (json.dumps(request()) + " " * MAX_BODY_BYTES, "application/json", 413),
    ],
    ids=range(7),
)
def test_a_bad_body_is_refused(client, content, kind, status):
    assert client.post("/api/open", content=content, headers={"Content-Type": kind}).status_code == status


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
    assert client.post("/api/open", json=request(), headers=headers).status_code == status
    assert client.get("/api/menu", headers=headers).status_code == status
    assert len(client.get("/api/menu").json()["open"]) == (status == 200)


def test_only_the_pages_own_files_are_served(client):
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]
    for path in ("/app.py", "/static/play.js", "/%2e%2e/app.py", "/table/none/", "/api/menu"):
        assert client.get(ADDRESS + path).status_code == 404


def test_a_seats_link_opens_no_table(client):
    north, _ = deal(client)
    assert [north.call("open", **request()).status_code, north.get("menu").status_code] == [404, 404]


def test_an_open_server_takes_any_host_name_and_limits_the_rate(start, monkeypatch):
    monkeypatch.setattr(guard, "REQUESTS_A_SECOND", 0)
    client = start(is_open=True)
    headers = {"Host": "table.invalid", "Origin": "https://table.invalid"}
    assert client.get("/", headers={**headers, "Origin": "https://other.invalid"}).status_code == 403
    statuses = [client.get("/", headers=headers).status_code for _ in range(guard.BURST)]
    assert statuses == [200] * (guard.BURST - 1) + [429]
    monkeypatch.setattr(guard, "REQUESTS_A_SECOND", 10**9)
    assert client.get("/").status_code == 200


def test_tables_are_limited_and_none_in_progress_is_dropped(client):
    links = [deal(client, "schoko_hexe")[0] for _ in range(MAX_TABLES)]
    assert client.post("/api/open", json=request()).status_code == 429
    links[5].play()
    client.post("/api/discard", json={"id": 7})
    assert [client.post("/api/open", json=request()).status_code for _ in range(3)] == [200, 200, 429]
    assert [link.call("look").status_code for link in links[4:8]] == [200, 404, 404, 200]


def test_the_featured_game_keeps_its_cards_and_a_guest_keeps_its_name(start):
    client = start(wc.SchokoHexe(players=4, cards={"deck": {"witch": 1}}), **{"<b>&": wc.bots.Random()})
    seats = client.post("/api/seats", json={"game": "schoko_hexe", "options": {}}).json()
    assert [seats["opponents"][place] for place in seats["defaults"]] == ["<b>&"] * 4
    shown = deal(client, "schoko_hexe", ["", 0])[0].look()
    assert shown["setting"] == "2 players, custom cards"
    assert {"Seat 0 (you)", "Seat 1 (<b>&)"} < set(ElementTree.fromstring(shown["picture"]).itertext())
