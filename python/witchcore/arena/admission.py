"""What is found out about an entrant before a tournament begins."""

import contextlib
from typing import Any

from witchcore._base.errors import BotError
from witchcore.bots.isolation import Isolated
from witchcore.core.game import Game
from witchcore.core.players import Player


def admitted(game: Game[Any], player: Player) -> Player:
    """Give the built-in bot that an isolated file names, or else `player`."""
    with contextlib.suppress(BotError):
        return (isinstance(player, Isolated) and player.as_built_in(game)) or player
    return player
