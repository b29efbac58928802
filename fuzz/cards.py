"""Fuzz the card file reader: any bytes give a `CardFileError`, or a game that plays."""

from collections.abc import Iterator
from pathlib import Path

from harness import RULES, check_message, fuzz, sample_games, wc

KINDS = [*wc.games(), *RULES]
NAMES = [wc.tools.spec_of(kind).name for kind in KINDS]


def load_cards(data: bytes, path: Path) -> None:
    """Take the first byte as the choice of a game, and the rest as its card file."""
    if not data:
        return
    kind = KINDS[data[0] % len(KINDS)]
    path.write_bytes(data[1:])
    try:
        game = wc.load(kind, cards=path)
        end = game.playouts(2, seed=0, threads=1).replay(1)
    except wc.CardFileError as error:
        check_message(error)
        return
    except wc.RulesError:
        # Only its author knows which cards a class can play with, so it may fail on its own line.
        assert kind in RULES
        return
    assert end.is_terminal
    assert wc.load(kind, cards=game.cards) == game


def seeds() -> Iterator[bytes]:
    """Yield each game's card file, whole and a table at a time."""
    for game in sample_games():
        choice, text = bytes([NAMES.index(game.name)]), game.card_file()
        yield choice + text.replace("\n", "\r\n").encode("utf-16")
        # Mutations that fall in a comment are wasted.
        bare = "\n".join(line for line in text.splitlines() if not line.startswith("#"))
        yield from (choice + part.encode() for part in [bare, *bare.split("\n\n")])


if __name__ == "__main__":
    fuzz(load_cards, seeds())
