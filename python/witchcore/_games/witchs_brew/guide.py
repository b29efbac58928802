"""Witch's Brew in words."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from witchcore._base.text import counted, joined
from witchcore._core import View
from witchcore._games.witchs_brew.table import WitchsBrewTable
from witchcore.rules.guide import Guide, Remark, Step, kind_of

_METALS = {"wizard": "copper", "witch": "iron", "druid": "silver"}
#: Each role's full action and its favor.
ROLES = {
    "wolf_keeper": ("get 3 red", "get 1 red"),
    "snake_hunter": ("get 3 white", "get 1 white"),
    "herb_collector": ("get 3 green", "get 1 green"),
    "alchemist": ("sell an ingredient for 5 gold", "sell an ingredient for 2 gold"),
    "fortune_teller": ("pay 1 gold for 2 points", "pay 1 gold for 1 point"),
    "assistant": ("pay 1 gold for any 3 ingredients", "pay 1 gold for any 1 ingredient"),
    **{
        role: (f"buy the {metal} cauldron", f"buy the {metal} cauldron for 2 gold extra")
        for role, metal in _METALS.items()
    },
    "warlock": ("cast the spell", "get 1 gold"),
    "cutpurse": ("collect a third of the others' gold toward its shelf", "owe the cutpurse 1 less"),
    "begging_monk": ("collect a quarter of the others' ingredients toward its shelf", "owe the monk 1 less"),
}
#: For a role or a spell that house rules add.
_UNKNOWN = "as the house rules say"
UNKNOWN_ROLE = (_UNKNOWN, _UNKNOWN)
SPELLS = {
    "copia": "get any 3 ingredients",
    "optio": "buy any cauldron at its cost",
    "lupus": "pay 1 red for 2 points",
    "serpens": "pay 1 white for 2 points",
    "herba": "pay 1 green for 2 points",
    "magus": "buy the copper cauldron with ingredients of any colors",
    "strix": "buy the iron cauldron with ingredients of any colors",
    "sanatio": "buy the silver cauldron with ingredients of any colors",
}
#: A role on one line of 80 columns, where its full action and its favor in full would take two.
_BRIEFS = {
    "alchemist": ("sell an ingredient for 5 gold", "for 2 gold"),
    "assistant": ("pay 1 gold for any 3 ingredients", "for any 1"),
    **{role: (f"buy the {metal} cauldron", "pay 2 gold extra") for role, metal in _METALS.items()},
    "cutpurse": ("collect a third of others' gold", "owe 1 less"),
    "begging_monk": ("collect a quarter of others' ingredients", "owe 1 less"),
}
_PAST = {"pick": "picked {}", "lead": "led {}", "claim": "claimed it", "favor": "took the favor"}


class WitchsBrewGuide(Guide):
    """The guide to Witch's Brew."""

    rules = (
        "Score the most points: gather red, white and green ingredients and gold, and spend them on "
        "cauldrons. In each set, everyone secretly picks five roles. When one is led, the others who hold "
        "it either claim it or take its small, safe favor, and only the last to claim gets its full action. "
        "The game ends with the set in which raven number {ravens_to_end} is won."
    )
    details = (
        "A leader names a role from its hand, and the others answer clockwise. The last to claim leads "
        "next, and the set ends when all hands are empty. The wizard, witch and druid buy the top cauldron "
        "of their metal. The cutpurse and the begging monk take their shares, rounded down, onto a pile, "
        "and may make up the rest themselves. Each set has one spell, which the warlock casts. Some "
        "cauldrons and shelves show a raven. Ties go to the most ingredients and gold together."
    )
    colors: ClassVar[Mapping[str, str]] = {
        "red": "red",
        "white": "bold",
        "green": "green",
        "gold": "yellow",
        "raven": "magenta",
        "points": "bright_blue",
        "point": "bright_blue",
    }
    decisions: ClassVar[Mapping[str, tuple[str, str]]] = {
        "pick": ("Pick your roles for this set.", "pick five different roles; nobody else sees which."),
        "lead": ("Lead a role.", "you get its full action, unless another seat holds it too and claims it."),
        "claim": (
            "Claim the role, or take its favor?",
            "a favor is certain; a later claim leaves you nothing.",
        ),
        "use": ("Use it?", "you may carry out the action that you got, or decline it."),
        "pay": ("Pay an ingredient.", "choose which color to part with."),
        "take": ("Take an ingredient.", "choose a color; the table shows what each cauldron costs."),
        "buy": ("Buy which cauldron?", "the spell lets you buy any top cauldron that you can pay for."),
        "top_up": (
            "Fill the pile yourself?",
            "pay what the pile lacks and win its shelf, or leave the pile.",
        ),
    }

    def reason(self, view: View[WitchsBrewTable]) -> str:
        """Give the winning score, and what broke a tie."""
        points = view.table.points
        best, second = sorted(points, reverse=True)[:2]
        when = "the last set" if view.is_truncated else f"{self.game.options['ravens_to_end']} ravens"
        if best > second:
            return f"After {when}, {best} points beat {second}."
        is_broken = len(view.winners()) < points.count(best)
        return f"After {when}, {best} points tied{', and the most goods decided' * is_broken}."

    def question(self, view: View[WitchsBrewTable]) -> str:
        """Name the role that the decision is about."""
        table, kind = view.table, kind_of(view)
        if kind == "claim":
            return (
                f"Seat {table.holder} has the {table.role}, and you hold it too. Claim it, or take the favor?"
            )
        if kind == "pay" and "skip" in view.legal_names():
            return "Pay one more ingredient for a vial, worth 1 point?"
        if kind == "pay":
            return f"Pay an ingredient for the {table.role}."
        if kind == "use":
            return f"Use the {table.role}'s {'full action' if table.holder == view.seat else 'favor'}?"
        return super().question(view)

    def menu(self, view: View[WitchsBrewTable]) -> list[str]:
        """Give each role the same number in every pick."""
        picks = [name for name in self.game.actions if name.startswith("pick ")]
        return picks if kind_of(view) == "pick" else super().menu(view)

    def label(self, view: View[WitchsBrewTable], name: str) -> str:
        """Leave out the verb of a pick, to make room for the favor."""
        return name.removeprefix("pick ")

    def essentials(self, view: View[WitchsBrewTable]) -> Iterator[tuple[str, str]]:
        """Keep what there is to win, and what the seat has, beside the twelve roles."""
        if kind_of(view) == "pick":
            table = view.table
            yield from (line for line in table.lines() if line[0].endswith(("cauldron", "shelf")))
            yield from self.reminders(view)
            ravens = f"{table.ravens} of {self.game.options['ravens_to_end']}"
            yield "you have", f"{counted(table.goods[view.seat])}; ravens won by all: {ravens}"

    def meaning(self, view: View[WitchsBrewTable], name: str) -> str:
        """Give what a role does."""
        table = view.table
        verb, _, rest = name.partition(" ")
        if verb == "pick" and name not in view.legal_names():
            return "(barred)" if rest in table.barred else "(picked)"
        if verb == "pick":
            return "; favor: ".join(_BRIEFS.get(rest, ROLES[rest]))
        if verb == "lead":
            return _full_action(rest, table)
        if verb == "buy":
            return f"{counted(table.cauldrons[rest][0].cost)} for {table.cauldrons[rest][0].points} points"
        if verb == "pay" or verb == "take":
            return f"you have {table.goods[view.seat][rest]}"
        if table.role is None or verb == "skip":
            return ""
        if verb == "claim":
            return f"{_full_action(table.role, table)}, unless a later seat claims it"
        if name == "top up":
            shelf = table.shelves[table.role][0]
            return f"pay {shelf.threshold - table.piles[table.role]} for {shelf.points} points"
        is_full = verb == "use" and table.holder == view.seat
        return _full_action(table.role, table) if is_full else ROLES.get(table.role, UNKNOWN_ROLE)[1]

    def reminders(self, view: View[WitchsBrewTable]) -> Iterator[tuple[str, str]]:
        """Give this set's spell."""
        if spell := view.table.spell:
            yield "spell", f"{spell}: {SPELLS.get(spell, _UNKNOWN)}"

    def glossary(self) -> Iterator[tuple[str, str]]:
        """List the roles."""
        for role, (full, favor) in ROLES.items():
            yield role, f"{full}; favor: {favor}"
        yield "passed", "the roles that a seat has shown it does not hold, so it cannot claim them after you"
        yield "shelf", "points for the collector who brings its pile up to the number shown"
        yield "vial", "1 point; after buying a cauldron with a role, one more ingredient buys one"

    def tell(self, step: Step) -> Iterator[Remark]:
        """Tell the roles, and what each seat gained or paid."""
        verb, _, rest = step.name.partition(" ")
        before, after = step.before.table, step.after.table
        if verb == "spell":
            yield None, f"set {after.set_number} began, with the spell {rest}"
        elif verb == "bar":
            yield None, f"{rest} is barred"
        elif verb in _PAST:
            yield step.actor, _PAST[verb].format("a role" if rest == "?" else rest)
        elif verb == "skip":
            yield (
                step.actor,
                {"pay": "bought no vial", "top_up": "left the pile"}.get(kind_of(step.before), "declined"),
            )
        for seat in range(self.game.players):
            change = {kind: count - before.goods[seat][kind] for kind, count in after.goods[seat].items()}
            points = after.points[seat] - before.points[seat]
            prize = _prize(before, after, points)
            change["point" if points == 1 else "points"] = 0 if prize else points
            for word, sign in (("paid", -1), ("got", 1)):
                if moved := {kind: sign * count for kind, count in change.items() if sign * count > 0}:
                    yield seat, f"{word} {counted(moved)}"
            if prize:
                yield seat, f"{prize}, worth {points} point{'s' * (points != 1)}"
        yield from _passes(before, after, None if step.for_onlooker else step.before.seat)
        if after.ravens > before.ravens:
            yield None, f"that won raven number {after.ravens}"
        if after.spell and after.set_number > before.set_number and kind_of(step.after) != "spell" != verb:
            yield None, f"set {after.set_number} began, with the spell {after.spell}"


def _prize(before: WitchsBrewTable, after: WitchsBrewTable, points: int) -> str:
    """Say what a seat has bought or won, if it has just gained `points`."""
    if points <= 0:
        return ""
    metals = [metal for metal, left in after.cauldrons.items() if len(left) < len(before.cauldrons[metal])]
    roles = [role for role, left in after.shelves.items() if len(left) < len(before.shelves[role])]
    prizes = [f"bought the {metal} cauldron" for metal in metals] + [
        f"won the {role} shelf" for role in roles
    ]
    return prizes[0] if prizes else f"bought {'a vial' if points == 1 else f'{points} vials'}"


def _passes(before: WitchsBrewTable, after: WitchsBrewTable, viewer: int | None) -> Iterator[Remark]:
    """Tell who has just passed. A seat with no cards left has nothing to give away."""
    seats = range(len(after.passed))
    for role in ROLES:
        passers = [
            "you" if seat == viewer else f"seat {seat}"
            for seat in (*seats[before.leader :], *seats[: before.leader])
            if after.hand_sizes[seat] and role in after.passed[seat] and role not in before.passed[seat]
        ]
        if passers:
            yield None, f"{joined(passers)} passed on {role}"


def _full_action(role: str, table: WitchsBrewTable) -> str:
    action = ROLES.get(role, UNKNOWN_ROLE)[0]
    if role == "warlock" and table.spell:
        return f"cast {table.spell}: {SPELLS.get(table.spell, _UNKNOWN)}"
    if role in _METALS:
        stack = table.cauldrons[_METALS[role]]
        return (
            f"{action}: {counted(stack[0].cost)} for {stack[0].points} points"
            if stack
            else f"{action}: none left"
        )
    return action
