"""Tricks & Wits in words."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from witchcore._core import View
from witchcore._games.tricks_and_wits.table import KINDS, Card, TricksAndWitsTable
from witchcore.core.game import Game
from witchcore.rules.guide import Guide, Remark, Step, kind_of

TEAMS = ("Kids", "Witches")
_VERBS = {
    "mark": "put a token on a card, which the Witches must then choose before others",
    "peek": "look at any card",
    "reveal": "show any card to everyone",
    "shuffle": "mix your own stash",
    "push": "move a card from any stash into a row, and mix that row",
    "swap": "exchange any two cards",
    "take": "move a center card into your stash",
}
_MEANINGS = {
    **_VERBS,
    "skip": "do nothing",
    "pair": "give up two matching broom, mop or vacuum cards for two rolls of the die",
    "end": "end your turn",
}
#: How a choice of card is told, by the kind of decision or else by its verb.
_CHOICES = {
    "point": " of",
    "second_slot": " with",
    "put_back": "put back",
    "mark": "marked",
    "peek": "peeked at",
    "reveal": "revealed",
    "push": "pushed",
    "swap": "swapped",
    "take": "took",
}
_PAST = {
    "shuffle": "mixed the stash",
    "pair": "called a pair",
    "left": "put it on the left",
    "right": "put it on the right",
}


class TricksAndWitsGuide(Guide):
    """The guide to Tricks & Wits."""

    rules = (
        "The Kids play against the Witches for six rounds. Thirteen cards lie face down, in three center "
        "rows and in each seat's stash. At the end, one stash with both special cards wins for its team; "
        "failing that, the stash with the book does."
    )
    details = (
        "In each round, everyone secretly plays one of three numbered action cards. Turns run from the "
        "lowest number up, and on yours you may use one of your card's verbs. A stash holds three cards, or "
        "two on the larger team of three players. A seat with no teammate also gets the round's shadow "
        "verb. To end your turn, you may cash in a pair of broom, mop or vacuum for two rolls of the die, "
        "each of which gives a verb."
    )
    endings: ClassVar[Mapping[str, str]] = {
        "specials": "One stash had both special cards.",
        "book": "One stash had the book.",
        "no_prize": "No stash had the book, or both special cards.",
    }
    colors: ClassVar[Mapping[str, str]] = {
        "book": "bold yellow",
        "special": "bold bright_cyan",
        "trick": "red",
        "Kids": "green",
        "Witches": "magenta",
    }
    decisions: ClassVar[Mapping[str, tuple[str, str]]] = {
        "play": (
            "Play an action card.",
            "all choose in secret. Low numbers act first, with one of their verbs.",
        ),
        "say": ("Tell everyone about a card?", "you may claim, truly or not, what one card is."),
        "point": ("Which card do you mean?", "choose the card that your claim is about."),
        "order": (
            "Which action first?",
            "a seat with no teammate has the round's shadow verb and its card's.",
        ),
        "verb": (
            "Choose an action.",
            "use one verb from your card, the shadow action or the die, or skip it.",
        ),
        "slot": ("Which card?", "choose the card to act on. A Witch must choose a marked card if she can."),
        "second_slot": ("Swap it with which card?", "the two cards change places, face down."),
        "put_back": ("Your stash is full. Put which card back?", "it goes to the right end of a row."),
        "row": ("Into which row?", "a pushed card is mixed into the row; one that you put back is not."),
        "side": ("At which end of your stash?", "you see the card once it is there."),
        "pair": ("Cash in a pair?", "you are asked even with no pair, so that asking gives nothing away."),
    }

    def __init__(self, game: Game[Any]) -> None:
        super().__init__(game)
        cards = game.cards
        self._trick_checks = 0
        #: Whether the last step showed a card, which comes between a push and its row.
        self._was_interrupted = False
        self._rolls: dict[str, list[str]] = cards["rolls"]
        self._verbs = {card["number"]: card["verbs"] for deck in cards["actions"].values() for card in deck}

    def team(self, seat: int) -> str:
        """Give "Kids" or "Witches"."""
        return TEAMS[self.game.teams[seat]]

    def public(self, tables: Sequence[TricksAndWitsTable]) -> Any:
        """Show only the backs of the cards, since each seat follows them with knowledge of its own."""

        def backs(cards: Sequence[Card]) -> tuple[Card, ...]:
            return tuple(Card(frozenset(KINDS), card.marked) for card in cards)

        common = super().public(tables)
        center = {row: backs(cards) for row, cards in tables[0].center.items()}
        stashes = tuple(map(backs, tables[0].stashes))
        return dataclasses.replace(common, center=center, stashes=stashes)

    def question(self, view: View[TricksAndWitsTable]) -> str:
        """Name the verb that a card is chosen for."""
        return (
            f"Choose a card for your {view.table.verb}."
            if kind_of(view) == "slot"
            else super().question(view)
        )

    def label(self, view: View[TricksAndWitsTable], name: str) -> str:
        """Call a card in a stash as the table does, by its seat's own number."""
        return self._place(name, view.seat, view.seat) if name.startswith("stash") else name

    def essentials(self, view: View[TricksAndWitsTable]) -> Iterator[tuple[str, str]]:
        """Explain the verbs that the menu names and does not explain itself."""
        if kind_of(view) in ("play", "order"):
            named = {word for name in view.legal_names() for word in self.meaning(view, name).split()}
            yield from ((verb, meaning) for verb, meaning in _VERBS.items() if verb in named)

    def meaning(self, view: View[TricksAndWitsTable], name: str) -> str:
        """Give an action card's verbs, or what is known of a face-down card."""
        table = view.table
        match name.split():
            case ["play", number]:
                return self._verbs_of(int(number))
            case ["center", place]:
                return str(table.center[place[0]][int(place[1:]) - 1])
            case ["stash", offset, place]:
                return str(table.stashes[self._owner(offset, view.seat)][int(place) - 1])
            case ["shadow", "first"]:
                return self._rolls["shadow"][table.round - 1]
            case ["card", "first"]:
                return self._verbs_of(table.played[view.seat] or 0)
            case ["pair"] if self.game.options["pairs_leave"] == "last":
                return "show two matching broom, mop or vacuum cards and roll twice; then they leave the game"
        return _MEANINGS.get(name, "")

    def reminders(self, view: View[TricksAndWitsTable]) -> Iterator[tuple[str, str]]:
        """Give the verbs of the cards that have been played, and of the shadow action."""
        table = view.table
        yield "key", "[?] is a card that you do not know, and * is a token"
        if played := sorted(filter(None, table.played)):
            yield "played", "; ".join(f"{number}: {self._verbs_of(number)}" for number in played)
        if self.game.players < 4:
            yield "shadow", f"{self._rolls['shadow'][table.round - 1]}, for a seat with no teammate"

    def glossary(self) -> Iterator[tuple[str, str]]:
        """List the verbs, and how to read a card."""
        yield from _VERBS.items()
        yield "[book/mop]", "what a card may be, as far as you could follow it; [?] is anything, * a token"
        yield "trick", "if an opponent pushes or swaps one in your stash, you roll the die for a free action"
        yield "stash", "the face-down cards in front of a seat, counted from the left; you see your own"

    def tell(self, step: Step) -> Iterator[Remark]:
        """Tell each action as one phrase, and leave out the dealing."""
        verb, _, rest = step.name.partition(" ")
        kind, table = kind_of(step.before), step.before.table
        if verb == "roll":
            yield None, f"the die gave {self._rolls['die'][int(rest) - 1]}"
        elif verb in ("center", "stash"):
            place = self._place(step.name, step.actor, None if step.for_onlooker else step.before.seat)
            yield step.actor, f"{_CHOICES.get(kind) or _CHOICES.get(table.verb, 'chose')} {place}"
            if verb == "stash" and table.verb in ("push", "swap"):
                owner = self._owner(rest.split()[0], step.actor)
                self._trick_checks += self.game.teams[owner] != self.game.teams[step.actor]
        elif verb == "play" and rest != "?":
            yield step.actor, f"played {rest}"
        elif verb == "say":
            yield step.actor, f'said "{rest}"'
        elif verb == "row":
            yield step.actor, f"{'put it' * self._was_interrupted} into row {rest}"
        elif verb == "skip" and kind == "verb":
            yield step.actor, "skipped an action"
        elif verb in _PAST:
            yield step.actor, _PAST[verb]
        self._was_interrupted = bool(step.notes)
        for note in step.notes:
            # A check for a Trick comes first, and is of the card that has since moved away.
            yield None, note.replace(" is ", " was ") if self._trick_checks else note
            self._trick_checks = max(0, self._trick_checks - 1)
        if table.leaving and not step.after.table.leaving:
            yield None, f"both {table.leaving} cards left the game"
        if step.after.table.round > max(table.round, 1):
            yield None, f"round {step.after.table.round} began"

    def _verbs_of(self, number: int) -> str:
        return " or ".join(self._verbs[number])

    def _owner(self, offset: str, actor: int) -> int:
        return (actor + int(offset)) % self.game.players

    def _place(self, name: str, actor: int, viewer: int | None) -> str:
        area, *where = name.split()
        if area == "center":
            return name
        owner = self._owner(where[0], actor)
        return f"{'your' if owner == viewer else f'seat {owner}'} card {where[1]}"
