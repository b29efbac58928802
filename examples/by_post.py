"""Matches by post, as a chat bot would hold them. Between two messages, all is in SQLite.

python by_post.py ada new witchs_brew ada ben bot
python by_post.py ada 1
python by_post.py ada 1 witch, druid
"""

import sqlite3
import sys
from contextlib import closing

import witchcore as wc


def reply(sender: str, message: str, path: str = "matches.sqlite") -> str:
    """Handle `new GAME PLAYER...`, or a match's number with any answer after it."""
    with closing(sqlite3.connect(path, timeout=60)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS matches (id INTEGER PRIMARY KEY, stored TEXT)")
        # Two sealed answers may arrive at once, and the second must start from what the first has stored.
        database.execute("BEGIN IMMEDIATE")
        try:
            with database:
                match message.split():
                    case ["new", game, *players]:
                        return start(database, game, players)
                    case [number, *answer]:
                        return go_on(database, number, sender, " ".join(answer))
        except wc.WitchcoreError as error:
            return str(error)
    return "Send 'new GAME PLAYER...', or a match's number and your answer."


def start(database: sqlite3.Connection, game: str, players: list[str]) -> str:
    """Store a new match."""
    seats = {name: "mcts:200" if name.startswith("bot") else None for name in players}
    match = wc.Match(wc.load(game, players=len(players)), seats)
    number = database.execute("INSERT INTO matches VALUES (NULL, ?)", [match.to_json()]).lastrowid
    return f"Match {number} has begun. {match.prompt(None).question}"


def go_on(database: sqlite3.Connection, number: str, sender: str, answer: str) -> str:
    """Load a match, store it with any answer, and give the sender's prompt."""
    row = database.execute("SELECT stored FROM matches WHERE id = ?", [number]).fetchone()
    if row is None:
        return "There is no match with that number."
    match = wc.Match.from_json(row[0])
    # Whoever is not one of its people looks on, and that goes for someone who takes a bot's name.
    name = sender if match.players.get(sender, "") is None else None
    if answer and name:
        match.answer(name, answer)
        database.execute("UPDATE matches SET stored = ? WHERE id = ?", [match.to_json(), number])
    return str(match.prompt(name))


if __name__ == "__main__":
    print(reply(sys.argv[1], " ".join(sys.argv[2:])))
