"""The options and cards of Hocus Pocus: Tricks & Wits."""

from collections.abc import Iterator, Mapping
from operator import itemgetter
from pathlib import Path
from typing import Any

from witchcore.core.specs.options import Choice, Flag, Integer, Needs
from witchcore.core.specs.shapes import List, Number, Table, Word
from witchcore.core.specs.spec import Spec

TEAMS = ("kids", "witches")
VERBS = ("mark", "peek", "push", "reveal", "shuffle", "swap", "take")
HIGHEST_NUMBER = 36
# Two teammates are dealt three cards each.
SMALLEST_DECK = 6

_VERB = Word(VERBS)
_ACTION = Table({"number": Number(1, HIGHEST_NUMBER), "verbs": List(_VERB, 1, len(VERBS), identity=str)})
_DECK = List(_ACTION, SMALLEST_DECK, HIGHEST_NUMBER - SMALLEST_DECK, identity=itemgetter("number"))


def _shared_numbers(cards: Mapping[str, Any], options: Mapping[str, Any]) -> Iterator[str]:
    kids, witches = ({card["number"] for card in cards["actions"][team]} for team in TEAMS)
    for number in sorted(kids & witches):
        yield f"actions: kids and witches both have a card with the number {number}"


SPEC = Spec(
    name="tricks_and_wits",
    title="Hocus Pocus: Tricks & Wits",
    summary="Kids against Witches: track a book through face-down cards for six rounds.",
    turn_name="round",
    rules_version=1,
    options=(
        Integer("players", "the number of seats", 2, 4, default=4),
        Choice("lone", "the team that has one seat when three play", ("witches", "kids"), default="witches"),
        Flag("talk", "let a seat with a teammate make one public claim a turn"),
        Choice(
            "pairs_leave",
            "whether a matching pair leaves the game before its two rolls or after them",
            ("first", "last"),
            default="first",
        ),
    ),
    later_options=("pairs_leave",),
    needs=(Needs("lone", "kids", players=(3,)), Needs("talk", True, players=(3, 4))),
    cards={
        "actions": Table(
            dict.fromkeys(TEAMS, _DECK),
            help=f"Each team's action cards, {SMALLEST_DECK} or more. Numbers go from 1 to {HIGHEST_NUMBER}, "
            f"and no two cards share one. The verbs are {', '.join(VERBS)}.",
        ),
        "rolls": Table(
            dict.fromkeys(("die", "shadow"), List(_VERB, 6, 6)),
            help="The verb on each of the die's six faces, and the shadow action of each of the six rounds.",
        ),
    },
    card_file=Path(__file__).with_name("cards.toml"),
    card_faults=_shared_numbers,
)
