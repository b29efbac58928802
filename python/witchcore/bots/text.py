"""`Text`: a bot that reads and writes, such as a language model."""

from collections.abc import Callable
from typing import Any, SupportsIndex

from witchcore._base import checks, hooks
from witchcore._base.errors import BotError, IllegalActionError
from witchcore._base.exports import pickled_from
from witchcore._core import View
from witchcore.core.players import as_player

_REQUEST = "You may reason first. End with a line that holds nothing but your choice."


@pickled_from("witchcore.bots")
class Text:
    """Gives `function` the rules and the prompt as one text, and plays the move in its reply's last line.

    After a reply that names no move, it says why and asks again, up to `retries` times. An only move is
    played without asking.
    """

    def __init__(self, function: Callable[[str], str], *, retries: SupportsIndex = 2) -> None:
        if not callable(function):
            raise TypeError(f"Text takes a function from str to str, not {checks.shown(function)}")
        # A conversation is a memory like any other, and must not cross seats and games.
        self.function: Any = as_player(function)
        self.retries = checks.at_least("retries", retries, 0)

    @property
    def reset(self) -> Any:
        """That of the function, if it has one."""
        return self.function.reset

    def __call__(self, view: View[Any]) -> str:
        """Give the name of the move for the seat of `view`, which must be the one to move."""
        if not (legal := view.legal_names()):
            raise IllegalActionError(f"it is not the turn of seat {view.seat}")
        if len(legal) == 1:
            return legal[0]
        prompt = hooks.prompt_of(view)
        text = f"{view.game.rules_text}\n\nYou play {view.game.guide().seat_name(view.seat)}.\n\n{prompt}"
        for _ in range(1 + self.retries):
            text += _REQUEST
            if not isinstance(reply := self.function(text), str):
                raise TypeError(f"the function of a Text must give a string, not {checks.shown(reply)}")
            try:
                return hooks.move_in(reply, prompt)
            except IllegalActionError as error:
                text += f"\n\nYou replied:\n{reply}\n\n{error}\n"
        ending = checks.shown(reply[-60:])
        raise BotError(f"the bot named no move in {1 + self.retries} replies; the last one ended {ending}")

    def __repr__(self) -> str:
        return f"Text({self.function!r}, retries={self.retries})"
