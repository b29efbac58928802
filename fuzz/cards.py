"""Fuzz the card file reader: any bytes give a `CardFileError`, or a game that plays."""

from collections.abc import Iterator
from pathlib import Path

from harness import check_message, fuzz, sample_games, wc

NAMES = wc.games()


def load_cards(data: bytes, path: Path) -> None:
    """Take the first byte as the choice of a game, and the rest as its card file."""
    if not data:
        return
    name = NAMES[data[0] % len(NAMES)]
    path.write_bytes(data[1:])
    try:
        game = wc.load(name, cards=path)
    except wc.CardFileError as error:
        check_message(error)
        return
    assert game.playouts(2, seed=0, threads=1).replay(1).is_terminal
    assert wc.load(name, cards=game.cards) == game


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
