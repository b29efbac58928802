"""One table: its match, kept in step with the store, and the consent to an undo."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from witchcore import IllegalActionError, Match, Record
from witchcore.web import pages
from witchcore.web.refusals import NO_SUCH_LINK, Refusal
from witchcore.web.store import Row, Store

_MOVED_ON = "The game had already moved on, so nothing was done."


class Table:
    """Table `number` of `store`. `revive` makes its match from the stored text and the chosen opponents."""

    def __init__(self, store: Store, number: int, revive: Callable[[str, dict[str, str]], Match]) -> None:
        self._store, self._number, self._revive = store, number, revive
        self._lock = threading.Lock()
        # The match is kept between requests so that its bots stay seated. The store has the last word.
        self._match: Match | None = None
        self._row = Row("", False)

    def show(self, name: str | None, seen: pages.Seen) -> dict[str, Any]:
        """Give what the page of that person, or of an onlooker, lacks."""
        with self._opened() as match:
            return pages.page(match, self._row, name, seen)

    def move(self, name: str, serial: int, move: str) -> None:
        """Answer the question that has `serial`. Any request for an undo lapses."""
        with self._opened() as match:
            match.answer(name, move, serial=serial)
            self._keep(match, request=())

    def undo(self, name: str, serial: int) -> None:
        """Ask to go back to the person's last choice, which happens when all the people have agreed."""
        with self._opened() as match:
            if serial != match.prompt(name).serial:
                raise Refusal(_MOVED_ON, HTTPStatus.CONFLICT)
            if self._row.request:
                raise Refusal("An undo has already been asked for.", HTTPStatus.CONFLICT)
            if not match.can_undo(name):
                raise Refusal("There is no move of yours to take back.")
            self._agree(match, [name])

    def consent(self, name: str, revision: int, agrees: bool) -> None:
        """Agree to the undo that was pending at `revision`, or end the request."""
        with self._opened() as match:
            request = self._row.request
            # Each consent is a revision, so the request has stood for this many.
            if not 0 <= self._row.revision - revision < len(request) or (agrees and name in request):
                raise Refusal(_MOVED_ON, HTTPStatus.CONFLICT)
            if agrees:
                self._agree(match, [*request, name])
            else:
                self._keep(match, request=())

    def hint(self, name: str) -> list[dict[str, Any]]:
        """Give what a strong bot thinks of each of the person's moves."""
        with self._opened() as match:
            return pages.hint(match, name)

    def record(self) -> Record:
        """Give the record of the finished game."""
        with self._opened() as match:
            if not match.is_over:
                message = "The record shows every hidden card, so it comes at the end of the game."
                raise Refusal(message, HTTPStatus.CONFLICT)
            return match.record()

    def close(self) -> None:
        """Let go of the bots."""
        with self._lock:
            self._drop()

    def _agree(self, match: Match, agreed: list[str]) -> None:
        if len(agreed) < len(pages.people(match)):
            self._keep(match, request=agreed)
        else:
            match.undo(agreed[0])
            self._keep(match, request=(), undos=self._row.undos + 1)

    def _keep(self, match: Match, **changes: Any) -> None:
        revision = self._row.revision + 1
        row = self._row._replace(match=match.to_json(), is_over=match.is_over, revision=revision, **changes)
        if not self._store.write(self._number, row):
            self._drop()
            raise Refusal(_MOVED_ON, HTTPStatus.CONFLICT)
        self._row = row

    @contextmanager
    def _opened(self) -> Iterator[Match]:
        with self._lock:
            if (stored := self._store.read(self._number)) is None:
                raise Refusal(NO_SUCH_LINK, HTTPStatus.NOT_FOUND)
            row, bots = stored
            if self._match is None or row.revision != self._row.revision:
                self._drop()
                self._match, self._row = self._revive(row.match, bots), row
            try:
                yield self._match
            except IllegalActionError as error:
                raise Refusal(str(error), HTTPStatus.CONFLICT) from None
            except Refusal:
                raise
            except Exception:
                # The match may be ahead of the store, as after a bot has failed.
                self._drop()
                raise

    def _drop(self) -> None:
        if self._match:
            self._match.close()
        self._match = None
