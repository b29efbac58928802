"""A rule-based Witch's Brew bot: it prices every role in points, and claims when few rivals can take it."""

import witchcore as wc

View = wc.View[wc.WitchsBrewTable]

COLORS = ("red", "white", "green")
GATHERERS = {"wolf_keeper": "red", "snake_hunter": "white", "herb_collector": "green"}
BREWERS = {"wizard": "copper", "witch": "iron", "druid": "silver"}
VIAL_SPELLS = {"lupus": "red", "serpens": "white", "herba": "green"}
CAULDRON_SPELLS = {"magus": "copper", "strix": "iron", "sanatio": "silver"}
#: What one ingredient and one gold are worth in points.
INGREDIENT, GOLD = 0.55, 0.3


def brewing(table: wc.WitchsBrewTable, seat: int, metal: str, gold: int = 0) -> float:
    """Give the profit of buying the top cauldron of `metal`, or 0 if the seat cannot."""
    goods, stack = table.goods[seat], table.cauldrons[metal]
    if not stack or goods["gold"] < gold or any(goods[color] < stack[0].cost[color] for color in COLORS):
        return 0.0
    return stack[0].points + 0.5 - INGREDIENT * sum(stack[0].cost.values()) - GOLD * gold


def casting(table: wc.WitchsBrewTable, seat: int, ingredients: int) -> float:
    """Give the profit of this set's spell."""
    if table.spell in VIAL_SPELLS:
        return 2 - INGREDIENT if table.goods[seat][VIAL_SPELLS[table.spell]] else 0.0
    if table.spell in CAULDRON_SPELLS:
        stack = table.cauldrons[CAULDRON_SPELLS[table.spell]]
        cost = sum(stack[0].cost.values()) if stack else ingredients + 1
        return stack[0].points - INGREDIENT * cost if cost <= ingredients else 0.0
    if table.spell == "optio":
        return max(brewing(table, seat, metal) for metal in BREWERS.values())
    return 3 * INGREDIENT


def worth(table: wc.WitchsBrewTable, seat: int, role: str, full: bool = True) -> float:
    """Give what the full action or the favor of `role` would bring the seat, in points."""
    goods = table.goods[seat]
    ingredients = goods["red"] + goods["white"] + goods["green"]
    if role in GATHERERS:
        return (3 if full else 1) * INGREDIENT / (1 + goods[GATHERERS[role]] / 4)
    if role in BREWERS:
        return brewing(table, seat, BREWERS[role], gold=0 if full else 2)
    if role == "alchemist":
        return (5 if full else 2) * GOLD * (1.5 if goods["gold"] < 3 else 0.5) - INGREDIENT * bool(
            ingredients
        )
    if role == "fortune_teller":
        return (2 if full else 1) - GOLD if goods["gold"] else 0.0
    if role == "assistant":
        return (3.3 if full else 1.1) * INGREDIENT - GOLD if goods["gold"] else 0.0
    if role == "warlock":
        return casting(table, seat, ingredients) if full else GOLD
    if not full or not table.shelves[role]:
        return 0.1
    shelf, means = table.shelves[role][0], goods["gold"] if role == "cutpurse" else ingredients
    lacking = max(0, shelf.threshold - table.piles[role] - 1)
    return shelf.points - lacking * (GOLD if role == "cutpurse" else INGREDIENT) if lacking <= means else 0.0


def chance_to_keep(table: wc.WitchsBrewTable, seat: int) -> float:
    """Give the chance that no seat that has yet to answer holds the role."""
    players, chance = len(table.points), 1.0
    for places in range(1, (table.leader - seat) % players):
        rival = (seat + places) % players
        unseen = 12 - len(table.played[rival]) - len(table.passed[rival]) - len(table.barred)
        chance *= 1 - table.hand_sizes[rival] / max(1, unseen)
    return chance


def need(table: wc.WitchsBrewTable, seat: int, color: str) -> int:
    """Give how many more of `color` the dearest top cauldron takes."""
    costs = [stack[0].cost[color] for stack in table.cauldrons.values() if stack]
    return max(costs, default=0) - table.goods[seat][color]


def brewer(view: View) -> str:
    """Choose a move."""
    table, seat, names = view.table, view.seat, view.legal_names()
    kind = view.decision.kind if view.decision else None
    if kind == "pick":
        return max(names, key=lambda name: worth(table, seat, name[5:]))
    if kind == "lead":
        # The leader is the likeliest to lose its role, so it leads the one that matters least.
        return min(names, key=lambda name: worth(table, seat, name[5:]))
    if kind == "claim" and table.role:
        gamble = worth(table, seat, table.role) * chance_to_keep(table, seat)
        return "claim" if gamble >= worth(table, seat, table.role, full=False) else "favor"
    if kind == "pay":
        return min((name for name in names if name != "skip"), key=lambda name: need(table, seat, name[4:]))
    if kind == "take":
        return max(names, key=lambda name: need(table, seat, name[5:]))
    if kind == "buy":
        return max(names, key=lambda name: brewing(table, seat, name[4:]))
    return "use" if kind == "use" else "top up"


if __name__ == "__main__":
    print(wc.tournament(wc.WitchsBrew(), {"brewer": brewer, "random": "random"}, games=120, seed=1))
