"""Scripted games of Tricks & Wits from a chosen layout, on either back end."""

from support import faces
from support.script import Script, cards

VERBS = ["mark", "peek", "reveal", "shuffle", "push", "swap", "take"]
DECK = ["book", *["special"] * 2, *["trick"] * 4, *["broom", "mop", "vacuum"] * 2]

# Every card offers every verb, and the Kids' numbers are the lower ones.
ANY_VERB = {
    team: [{"number": number, "verbs": VERBS} for number in numbers]
    for team, numbers in {"kids": range(1, 7), "witches": range(7, 13)}.items()
}


class Hunt(Script):
    """A game from a chosen layout, in which the seats take their turns in order and may use any verb."""

    def __init__(self, load, stashes, center="", rolls=None, **options):
        changes = {"actions": ANY_VERB, "rolls": rolls or {}}
        super().__init__(load("tricks_and_wits", players=len(stashes), cards=changes, **options))
        rest = list(DECK)
        for kind in " ".join([*stashes, center]).split():
            rest.remove(kind)
        self.play(*map(cards, [*stashes, center, *rest]))
        self.skip_to(0)

    def skip_to(self, seat):
        """Do nothing until `seat` starts a turn, or the game ends."""
        while not self.state.is_terminal:
            if self.seat == seat and not self.offers(("play", "end")):
                break
            self.play("skip" if "skip" in self.legal else "end" if "end" in self.legal else self.legal[0])
        return self

    def skip_to_the_end(self):
        return self.skip_to(None)

    def stash(self, seat):
        return faces(self.table.stashes[seat])

    def row(self, row):
        return faces(self.table.center[row])
