"""What the shared suites need to know about Witch's Brew. `support.hooks` explains each field."""

from hypothesis import strategies as st

from games.witchs_brew.brewing import ROLES
from support.hooks import Hooks, Odds
from support.playing import counts, preferring, table_of
from support.strategies import up_to
from support.views import assert_own_hand_alone, flags, named
from witchcore._games.witchs_brew import spec


def amounts(table, legal):
    # Part-way through an action, the rules do not say which of its payments come first.
    if not legal[0].startswith(("lead", "claim")):
        return None
    stacks = {name: len(stack) for name, stack in {**table.cauldrons, **table.shelves}.items()}
    goods = [counts(goods) for goods in table.goods]
    hands = [set(hand) for hand in table.hands]
    return goods, hands, list(table.points), stacks, dict(table.piles), table.ravens, table.spell


def conserves(game, states):
    collected = {"cutpurse": ["gold"], "begging_monk": ["red", "white", "green"]}
    all_cards = game.cards["cauldrons"] | game.cards["shelves"]
    before = None
    for state in states:
        if not (state.is_terminal or state.legal_names()[0].startswith("lead")):
            continue
        table = table_of(state)
        left = {name: len(stack) for name, stack in {**table.cauldrons, **table.shelves}.items()}
        won = [card for name, stack in all_cards.items() for card in stack[: len(stack) - left[name]]]
        assert table.ravens == sum(card["raven"] for card in won)
        assert sum(table.points) >= sum(card["points"] for card in won)
        assert all(n >= 0 for goods in table.goods for n in goods.values())

        # The supply is endless, but a collector's round only moves goods until a shelf takes the pile.
        totals = {
            role: table.piles[role] + sum(goods[good] for goods in table.goods for good in kinds)
            for role, kinds in collected.items()
        }
        role = next((step[5:] for step in reversed(state.history()) if step.startswith("lead")), None)
        if role in collected:
            totals_before, left_before = before
            if left[role] == left_before[role]:
                assert totals == totals_before
            else:
                assert table.piles[role] == 0
                assert totals_before[role] - totals[role] >= all_cards[role][-left_before[role]]["threshold"]
        before = totals, left


def observed(view, table, seats):
    yield "goods", [[min(255, count) for count in table.goods[seat].values()] for seat in seats]
    for name in ("points", "hand_sizes"):
        yield name, [getattr(table, name)[seat] for seat in seats]
    for name in ("played", "passed"):
        yield name, [flags(ROLES, *getattr(table, name)[seat]) for seat in seats]
    yield "hand", flags(ROLES, *table.hands[view.seat])
    yield (
        "cauldrons",
        [
            [len(left), *left[0].cost.values(), *left[0][1:]] if left else [0] * 6
            for left in table.cauldrons.values()
        ],
    )
    yield "shelves", [[len(left), *left[0]] if left else [0] * 4 for left in table.shelves.values()]
    yield "piles", list(table.piles.values())
    yield from (("ravens", [table.ravens]), ("set_number", [table.set_number]))
    spells, order = named(view.game, "spell"), {spell: i for i, spell in enumerate(table.spells_seen, 1)}
    yield "spell", flags(spells, table.spell)
    yield "spells_seen", [order.get(spell, 0) for spell in spells]
    yield "role", flags(ROLES, table.role)
    yield from (("leader", flags(seats, table.leader)), ("holder", flags(seats, table.holder)))
    yield "eased", flags(seats, *table.eased)
    if view.game.options["barred_roles"]:
        yield "barred", flags(ROLES, *table.barred)


@st.composite
def potion_cards(draw):
    number = up_to(15)
    prize = {"points": number, "raven": st.booleans()}
    cost = st.dictionaries(st.sampled_from(spec.COLORS), number)

    def stack(card):
        size = draw(up_to(16))
        return draw(st.lists(st.fixed_dictionaries(card | prize), min_size=size, max_size=size))

    cauldrons = {metal: stack({"cost": cost}) for metal in spec.METALS}
    shelves = {role: stack({"threshold": number}) for role in spec.COLLECTORS}
    if sum(card["raven"] for cards in (cauldrons | shelves).values() for card in cards) < 4:
        cauldrons["iron"][-4:] = [{"cost": draw(cost), "points": 1, "raven": True}] * 4
    return {"cauldrons": cauldrons, "shelves": shelves}


def sight(seat, before, step, after):
    # A seat that has to answer a lead shows that it holds the role.
    return after.current_player if "claim" in after.legal_names() else None


def fits(view, table, truth):
    assert_own_hand_alone(view, truth)
    for hand, size, passed in zip(truth.hands, table.hand_sizes, table.passed, strict=True):
        assert len(hand) == size
        assert not set(hand) & {*passed, *table.barred}


def complete(game, table):
    for hand, played in zip(table.hands, table.played, strict=True):
        assert len({*hand, *played}) == len(hand) + len(played) <= 5


HOOKS = Hooks(
    configs=[*({"players": n} for n in (3, 4, 5)), *({"players": n, "barred_roles": True} for n in (3, 4))],
    defaults={"players": 4, "barred_roles": False, "max_sets": 100, "ravens_to_end": 4},
    extremes=[{"players": 5, "max_sets": 1}, {"players": 3, "max_sets": 1000, "barred_roles": True}],
    typical_steps=800,
    short={"max_sets": 2},
    medium={"max_sets": 10},
    compared_games=40,
    amounts=amounts,
    conserves=conserves,
    rarely_edited={"eased"},
    observed=observed,
    seekers=[
        preferring("use", "top up", "pick begging", "pick cutpurse", "pick wolf", "pick alchemist", "favor"),
        preferring("use", "pick warlock", "pick herb", "pick snake", "pick wolf", "pick assistant"),
    ],
    changes={"cards": potion_cards(), "max_sets": st.integers(1, 10), "ravens_to_end": st.integers(1, 4)},
    odds=Odds({"players": 3, "barred_roles": True, "max_sets": 2}, 150, {"deck spell", "deck bar"}),
    stalling=[
        ({"max_sets": 20}, preferring("skip", "favor", "pick w", "pick a")),
        ({"max_sets": 20}, preferring("pick a", "pick warlock", "pick begging", "pick wolf", "favor", "use")),
    ],
    longest=(
        {"players": 5, "max_sets": 1000},
        preferring("pick wolf", "pick snake", "pick herb", "pick a", "favor", "use", "take red"),
    ),
    secret_steps=("pick",),
    sealed="pick",
    partly_hidden={"hands"},
    sight=sight,
    fits=fits,
    complete=complete,
)
