"""Does Schoko-Hexe get shorter, and the first seat's edge smaller, if the witches are kinder?"""

import witchcore as wc
from witchcore.rules import named


class KindWitch(wc.reference.SchokoHexe):
    """A player who meets a witch keeps one held card of their choice."""

    def setup(self) -> None:
        super().setup()
        self.actions += named("keep", self.ingredients)

    async def meet_witch(self, seat: int) -> None:
        if self.held:
            await self.choose_card(seat, "keep", self.held, self.safe[seat])
        await super().meet_witch(seat)


if __name__ == "__main__":
    for rules in (wc.reference.SchokoHexe, KindWitch):
        print(wc.simulate(wc.load(rules), 1000, bots="mcts:20", seed=1))
