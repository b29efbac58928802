"""A script of Witch's Brew that names only the roles that a test is about."""

from support.script import Script

ROLES = [
    *("wolf_keeper", "snake_hunter", "herb_collector", "alchemist", "fortune_teller", "assistant"),
    *("wizard", "witch", "druid", "warlock", "cutpurse", "begging_monk"),
]


class Brewing(Script):
    def __init__(self, load, players=3, **options):
        super().__init__(load("witchs_brew", players=players, **options))
        self.players = players

    def pick(self, *hands, spell=None):
        """Start a set. Each hand is filled up with roles that no hand names."""
        if self.offers("spell"):
            self.play(f"spell {spell}" if spell else self.legal[0])
        wanted = [hand.split() for hand in hands] + [[]] * (self.players - len(hands))
        spare = [role for role in ROLES if not any(role in hand for hand in wanted)]
        for hand in wanted:
            self.play(*(f"pick {role}" for role in (hand + spare)[:5]))
        return self

    def idle(self):
        """Play out the set with nobody using anything."""
        while passive := [name for name in self.legal if name.startswith(("lead", "favor", "skip"))]:
            self.play(passive[0])
        return self

    def wealth(self, seat):
        """Give a seat's red, white, green, gold and points."""
        goods = self.table.goods[seat]
        return (*(goods[good] for good in ("red", "white", "green", "gold")), self.table.points[seat])

    @property
    def leader(self):
        """The seat that is asked to lead, or `None` at any other step."""
        return self.seat if self.offers("lead") else None


def cauldron(points=1, raven=False, **cost):
    return {"cost": cost, "points": points, "raven": raven}


def shelf(threshold, points=1, raven=False):
    return {"threshold": threshold, "points": points, "raven": raven}
