"""`witchcore cards`."""

import argparse
from collections.abc import Iterator, Mapping
from typing import Any

from witchcore import load
from witchcore.cli import flags
from witchcore.cli.screen import Screen

SUMMARY = "show a game's cards and where each table comes from"
EXAMPLES = ("cards witchs_brew", "cards schoko_hexe --toml > deck.toml")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("game", metavar="GAME", help=flags.GAME_HELP)
    flags.add_cards(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--toml", action="store_true", help="print a card file to edit")
    flags.add_json(form)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Show the cards in force."""
    game = load(flags.loadable(args.game), cards=args.cards)
    cards = game.cards
    sources = cards.pop("sources")
    if args.toml:
        screen.write(game.card_file())
    elif args.json:
        screen.json({"game": game.name, "cards": cards, "sources": sources, "notes": game.card_notes})
    else:
        screen.say(game.title, "bold")
        if not cards:
            screen.plain("Its class has no tables of cards.")
        for name, table in cards.items():
            label = sources[name]
            screen.plain()
            if label == "stand-in":
                screen.say(f"{name}: STAND-IN", "bold yellow")
            else:
                screen.say(f"{name}: {label}", "bold")
            screen.plain(game.card_notes[name])
            screen.pairs(_rows(table), "cyan")


def _rows(table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        is_stack = isinstance(value, list) and any(isinstance(entry, dict) for entry in value)
        for place, entry in enumerate(value if is_stack else [value]):
            yield "" if place else f"  {key}", _card(entry) if is_stack else _value(entry)


def _card(card: Mapping[str, Any]) -> str:
    fields = {key: value for key, value in card.items() if value is not False}
    return "; ".join(key if value is True else f"{key} {_value(value)}" for key, value in fields.items())


def _value(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{count} {kind}" for kind, count in value.items() if count]
    return ", ".join(map(str, value)) or "-" if isinstance(value, list) else str(value)
