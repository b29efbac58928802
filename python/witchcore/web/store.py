"""The tables in SQLite. Each change is one transaction, so a killed server loses no answer."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from witchcore import RecordError
from witchcore.tools import shown_path

_APPLICATION_ID = int.from_bytes(b"wtch")
_VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT, caption TEXT, bots TEXT,
    match TEXT, is_over INTEGER, revision INTEGER, undos INTEGER, request TEXT
);
CREATE TABLE links (key TEXT PRIMARY KEY, id INTEGER REFERENCES tables ON DELETE CASCADE, name TEXT);
CREATE TABLE server (port INTEGER);
INSERT INTO server VALUES (0);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {_VERSION};
COMMIT;
"""


class Row(NamedTuple):
    """What changes as a table plays."""

    match: str
    is_over: bool
    #: Rises with every change, and `undos` with every undo.
    revision: int = 0
    undos: int = 0
    #: For an undo that awaits consent: who asked for it, and then who has agreed.
    request: Sequence[str] = ()


class Link(NamedTuple):
    """Whose link a key is. An onlooker has no name."""

    table: int
    name: str | None
    #: The table's revision now.
    revision: int


class Store:
    """One file of tables, which several threads and servers may share."""

    def __init__(self, path: str) -> None:
        self._lock = threading.Lock()
        try:
            # It holds every hidden card and every link.
            Path(path).touch(0o600)
            self._database = sqlite3.connect(Path(path).absolute(), check_same_thread=False)
            if not self._run("SELECT 1 FROM sqlite_master"):
                self._database.executescript(_SCHEMA)
            marks = self._run("SELECT * FROM pragma_application_id, pragma_user_version")
            self._run("PRAGMA foreign_keys = ON")
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise RecordError(f"{shown_path(path)}: cannot hold the tables: {cause}") from None
        if marks != [(_APPLICATION_ID, _VERSION)]:
            raise RecordError(
                f"{shown_path(path)}: is a database of another program, or of a later witchcore"
            )

    @property
    def port(self) -> int:
        """The port that the links were last given out for, or 0."""
        return int(self._run("SELECT port FROM server")[0][0])

    @port.setter
    def port(self, port: int) -> None:
        self._run("UPDATE server SET port = ?", port)

    def add(self, caption: str, bots: dict[str, str], row: Row, people: Sequence[str]) -> int:
        """Keep a new table, with a link for each of the people and one for onlookers. Give its id."""
        with self._lock, self._database as database:
            values = (caption, json.dumps(bots), *_columns(row))
            table = database.execute(
                "INSERT INTO tables VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values
            ).lastrowid
            links = [(secrets.token_urlsafe(16), table, name) for name in (*people, None)]
            database.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
        assert table is not None
        return table

    def link(self, key: str) -> Link | None:
        """Look up a key."""
        found = self._run("SELECT id, name, revision FROM links JOIN tables USING (id) WHERE key = ?", key)
        return Link(*found[0]) if found else None

    def read(self, table: int) -> tuple[Row, dict[str, str]] | None:
        """Give a table, and for each of its bots' names the opponent that was chosen."""
        query = "SELECT match, is_over, revision, undos, request, bots FROM tables WHERE id = ?"
        for match, is_over, revision, undos, request, bots in self._run(query, table):
            return Row(match, bool(is_over), revision, undos, json.loads(request)), json.loads(bots)
        return None

    def write(self, table: int, row: Row) -> bool:
        """Store the next revision, unless the table has changed or gone meanwhile. Tell whether it did."""
        query = """UPDATE tables SET match = ?, is_over = ?, revision = ?, undos = ?, request = ?
            WHERE id = ? AND revision = ?"""
        with self._lock, self._database as database:
            return database.execute(query, (*_columns(row), table, row.revision - 1)).rowcount == 1

    def remove(self, table: int) -> None:
        """Forget a table and its links."""
        self._run("DELETE FROM tables WHERE id = ?", table)

    def listing(self) -> list[dict[str, Any]]:
        """Give every table with its links, the newest first."""
        links = self._run("SELECT id, name, key FROM links ORDER BY rowid")
        return [
            {
                "id": table,
                "caption": caption,
                "is_over": bool(is_over),
                "links": [{"name": name, "key": key} for of, name, key in links if of == table],
            }
            for table, caption, is_over in self._run(
                "SELECT id, caption, is_over FROM tables ORDER BY id DESC"
            )
        ]

    def close(self) -> None:
        """Close the file."""
        self._database.close()

    def _run(self, query: str, *values: object) -> list[Any]:
        with self._lock, self._database as database:
            return database.execute(query, values).fetchall()


def _columns(row: Row) -> tuple[object, ...]:
    return (*row[:-1], json.dumps(row.request))
