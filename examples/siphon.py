"""Do random games of Brew & Fool last longer with a spell that robs cauldrons?"""

import witchcore as wc
from witchcore.rules import named


class Siphon(wc.reference.BrewAndFool):
    """Four cards are the spell siphon: take an ingredient from another cauldron into your hand."""

    cards = {"deck": {"siphon": 4}}

    def setup(self) -> None:
        super().setup()
        self.actions += named("siphon", self.ingredients)

    async def cast(self, seat: int, spell: str) -> None:
        if spell != "siphon":
            await super().cast(seat, spell)
        elif (target := await self.aim(seat, self.cauldrons)) is not None:
            await self.choose_card(seat, "siphon", self.cauldrons[target], self.hands[seat])


if __name__ == "__main__":
    for rules in (wc.reference.BrewAndFool, Siphon):
        print(wc.simulate(wc.load(rules), 20_000, bots="random", seed=1))
