"""How much does a made-up action card help the Kids in Tricks & Wits? The search takes a minute."""

import witchcore as wc

OTHERS = [card for card in wc.reference.TricksAndWits.cards["actions"]["kids"] if card["number"] != 5]


class Lantern(wc.reference.TricksAndWits):
    """The Kids' card 5 is the lantern: look at every card in the center."""

    cards = {"actions": {"kids": [*OTHERS, {"number": 5, "verbs": ["lantern"]}]}}

    async def carry_out(self, seat: int, verb: str) -> None:
        if verb != "lantern":
            return await super().carry_out(seat, verb)
        for slot in self.slots(self.center.values()):
            self.show(self.card[slot], to=seat)


if __name__ == "__main__":
    for rules in (wc.reference.TricksAndWits, Lantern):
        print(wc.simulate(wc.load(rules, players=2), 200, bots="mcts:30", seed=1))
