"""Each role and spell of Witch's Brew. Wealth is written (red, white, green, gold, points)."""

import pytest

from games.witchs_brew.brewing import ROLES, Brewing, cauldron, shelf

START = (1, 1, 1, 2, 0)
BREWERS = [("wizard", "copper"), ("witch", "iron"), ("druid", "silver")]
COLLECTORS = ["cutpurse", "begging_monk"]
CAULDRON_SPELLS = [("magus", "copper"), ("strix", "iron"), ("sanatio", "silver")]

# Its first card takes all of a seat's starting ingredients.
COSTLY_COPPER = {"cauldrons": {"copper": [cauldron(red=1, white=1, green=1)]}}


@pytest.mark.parametrize(
    ("role", "steps", "wealth"),
    [
        ("wolf_keeper", "", (4, 1, 1, 2, 0)),
        ("snake_hunter", "", (1, 4, 1, 2, 0)),
        ("herb_collector", "", (1, 1, 4, 2, 0)),
        ("alchemist", "pay white", (1, 0, 1, 7, 0)),
        ("fortune_teller", "", (1, 1, 1, 1, 2)),
        ("assistant", "take red, take green, take red", (3, 1, 2, 1, 0)),
        ("wizard", "skip", (1, 0, 1, 2, 2)),
        ("witch", "skip", (0, 1, 1, 2, 2)),
        ("druid", "skip", (1, 1, 0, 2, 2)),
    ],
)
def test_full_action(load, role, steps, wealth):
    game = Brewing(load).pick(role).play(f"lead {role}")
    assert game.asks == (0, "use, skip")
    game.play("use", steps)
    assert [game.wealth(seat) for seat in range(3)] == [wealth, START, START]
    assert game.leader == 0


@pytest.mark.parametrize(
    ("role", "steps", "wealth"),
    [
        ("wolf_keeper", "", (2, 1, 1, 2, 0)),
        ("snake_hunter", "", (1, 2, 1, 2, 0)),
        ("herb_collector", "", (1, 1, 2, 2, 0)),
        ("alchemist", "pay green", (1, 1, 0, 4, 0)),
        ("fortune_teller", "", (1, 1, 1, 1, 1)),
        ("assistant", "take white", (1, 2, 1, 1, 0)),
        ("wizard", "skip", (1, 0, 1, 0, 2)),
        ("witch", "pay white", (0, 0, 1, 0, 3)),
        ("druid", "skip", (1, 1, 0, 0, 2)),
        ("warlock", "", (1, 1, 1, 3, 0)),
    ],
)
def test_favor(load, role, steps, wealth):
    game = Brewing(load).pick(role, role).play(f"lead {role}, favor")
    assert game.asks == (1, "use, skip")
    game.play("use", steps)
    assert [game.wealth(seat) for seat in range(3)] == [START, wealth, START]
    assert game.asks == (0, "use, skip")


@pytest.mark.parametrize("role", ROLES)
def test_any_action_or_favor_may_be_skipped(load, role):
    game = Brewing(load).pick(role, role).play(f"lead {role}, favor, skip, skip")
    assert game.wealth(0) == game.wealth(1) == START
    assert game.leader == 0


def test_the_alchemist_needs_an_ingredient(load):
    game = Brewing(load, cards=COSTLY_COPPER).pick("wizard alchemist").play("lead wizard, use")
    assert game.play("lead alchemist").leader == 0


@pytest.mark.parametrize("role", ["fortune_teller", "assistant"])
@pytest.mark.parametrize(("choice", "next_step"), [("claim", "lead"), ("favor", "use")])
def test_a_role_that_costs_gold_is_skipped_without_any(load, role, choice, next_step):
    game = Brewing(load).pick(f"wizard {role}", f"wizard {role}").play("lead wizard, favor, use, skip, skip")
    game.play(f"lead {role}", choice)
    assert game.seat == (1 if choice == "claim" else 0)
    assert game.offers(next_step)


@pytest.mark.parametrize(("role", "metal"), BREWERS)
def test_a_cauldron_needs_its_exact_colors(load, role, metal):
    game = Brewing(load, cards={"cauldrons": {metal: [cauldron(red=2)]}}).pick(role)
    assert game.play(f"lead {role}").leader == 0


@pytest.mark.parametrize(("role", "metal"), BREWERS)
def test_a_favor_can_take_a_stack_s_last_cauldron_from_the_holder(load, role, metal):
    game = Brewing(load, cards={"cauldrons": {metal: [cauldron(red=1)]}}).pick(role, role)
    game.play(f"lead {role}, favor, use, skip")
    assert not game.table.cauldrons[metal]
    assert game.leader == 0


def test_the_favor_of_a_cauldron_needs_two_gold(load):
    game = Brewing(load).pick("fortune_teller wizard", "fortune_teller wizard")
    game.play("lead fortune_teller, favor, use, skip", "lead wizard, favor")
    assert game.asks == (0, "use, skip")


def test_a_cauldron_offers_one_vial_for_one_more_ingredient(load):
    game = Brewing(load).pick("wizard").play("lead wizard, use")
    assert game.asks == (0, "skip, pay red, pay green")
    assert game.play("pay green").wealth(0) == (1, 0, 0, 2, 3)
    assert game.leader == 0


def test_no_vial_is_offered_without_an_ingredient(load):
    game = Brewing(load, cards=COSTLY_COPPER).pick("wizard").play("lead wizard, use")
    assert game.wealth(0) == (0, 0, 0, 2, 1)
    assert game.leader == 0


def robbery(load, threshold):
    """Seat 0 has 2 gold and holds the cutpurse, seat 1 has 7, and seat 2 has 4."""
    game = Brewing(load, cards={"shelves": {"cutpurse": [shelf(threshold, points=3), shelf(9)]}})
    game.pick("alchemist cutpurse warlock", "alchemist cutpurse warlock", "alchemist cutpurse")
    game.play("lead alchemist, claim, favor, use, pay red, use, pay red", "lead warlock, claim, skip")
    return game.play("lead cutpurse")


def gold(game):
    return [game.wealth(seat)[3] for seat in range(3)]


@pytest.mark.parametrize("threshold", [0, 2, 3])
def test_the_cutpurse_takes_a_third_and_a_full_pile_wins_the_shelf(load, threshold):
    game = robbery(load, threshold).play("favor, skip, favor, skip, use")
    assert gold(game) == [2, 5, 3]
    assert (game.table.points[0], game.table.piles["cutpurse"]) == (3, 0)
    assert game.leader == 0


def test_the_cutpurse_s_favor_saves_one_gold(load):
    game = robbery(load, 9).play("favor, use, favor, use, use")
    assert gold(game) == [2, 6, 4]


def test_the_cutpurse_may_top_up_the_exact_shortfall(load):
    game = robbery(load, 5).play("favor, skip, favor, skip, use")
    assert game.asks == (0, "skip, top up")
    game.play("top up")
    assert game.wealth(0) == (1, 1, 1, 0, 3)
    assert game.table.piles["cutpurse"] == 0


@pytest.mark.parametrize(("threshold", "steps"), [(5, "skip"), (6, "")], ids=["declined", "too dear"])
def test_a_short_pile_stays_for_the_next_collector(load, threshold, steps):
    game = robbery(load, threshold).play("favor, skip, favor, skip, use", steps)
    assert game.leader == 0
    assert game.idle().table.piles["cutpurse"] == 3
    assert game.table.points[0] == 0
    game.pick(*["cutpurse"] * 3)
    collector = game.leader
    game.play("lead cutpurse, favor, skip, favor, skip, use")
    if game.offers("top up"):
        game.play("top up")
    assert game.table.points[collector] == 3


def test_nobody_owes_less_than_nothing(load):
    game = Brewing(load).pick("cutpurse", "cutpurse").play("lead cutpurse, favor, use, use")
    assert gold(game) == [2, 2, 2]
    assert game.table.piles["cutpurse"] == 0


def test_a_favor_eases_only_its_own_round(load):
    game = Brewing(load).pick("begging_monk warlock cutpurse", "begging_monk warlock")
    game.play("lead warlock, favor, use, skip", "lead begging_monk, favor, use, skip", "lead cutpurse, use")
    assert gold(game) == [2, 2, 2]


def begging(load):
    """Seat 0 has 3 ingredients and holds the begging monk, and the other seats have 4 each."""
    game = Brewing(load).pick(*["wolf_keeper begging_monk"] * 3)
    return game.play("lead wolf_keeper, favor, use, favor, use, skip", "lead begging_monk")


def test_the_monk_takes_a_quarter_in_colors_that_each_payer_chooses(load):
    game = begging(load).play("favor, skip, favor, skip, use")
    assert game.asks == (1, "pay red, pay white, pay green")
    assert game.play("pay white").asks == (2, "pay red, pay white, pay green")
    game.play("pay red, skip")
    assert [game.wealth(seat) for seat in range(3)] == [START, (2, 0, 1, 2, 0), START]
    assert game.table.piles["begging_monk"] == 2


def test_the_monk_s_favor_saves_one_ingredient_and_the_monk_may_top_up(load):
    game = begging(load).play("favor, use, favor, skip, use")
    assert game.seat == 2
    game.play("pay red, top up, pay red")
    assert game.asks == (0, "pay white, pay green")
    game.play("pay green")
    assert [game.wealth(seat) for seat in range(3)] == [(0, 1, 0, 2, 2), (2, 1, 1, 2, 0), START]
    assert game.table.piles["begging_monk"] == 0


@pytest.mark.parametrize("role", COLLECTORS)
def test_a_collector_has_no_action_or_favor_once_its_shelves_are_gone(load, role):
    game = Brewing(load, cards={"shelves": {role: [shelf(0)]}}).pick(role).play(f"lead {role}, use")
    assert not game.table.shelves[role]
    game.idle().pick(role, role, role).play(f"lead {role}, favor, favor")
    assert game.leader is not None


@pytest.mark.parametrize(
    ("spell", "steps", "wealth"),
    [
        ("copia", "take green, take green, take white", (1, 2, 3, 2, 0)),
        ("optio", "buy iron", (0, 1, 1, 2, 2)),
        ("lupus", "", (0, 1, 1, 2, 2)),
        ("serpens", "", (1, 0, 1, 2, 2)),
        ("herba", "", (1, 1, 0, 2, 2)),
    ],
)
def test_spell(load, spell, steps, wealth):
    game = Brewing(load).pick("warlock", spell=spell).play("lead warlock, use", steps)
    assert game.wealth(0) == wealth
    assert game.leader == 0


@pytest.mark.parametrize(("spell", "metal"), CAULDRON_SPELLS)
def test_a_cauldron_spell_takes_any_colors_and_offers_no_vial(load, spell, metal):
    game = Brewing(load, cards={"cauldrons": {metal: [cauldron(points=5, red=2)]}})
    game.pick("warlock", spell=spell).play("lead warlock, use, pay white, pay green")
    assert game.wealth(0) == (1, 0, 0, 2, 5)
    assert not game.table.cauldrons[metal]
    assert game.leader == 0


@pytest.mark.parametrize(("spell", "metal"), CAULDRON_SPELLS)
@pytest.mark.parametrize("stack", [[], [cauldron(red=4)]], ids=["empty", "too dear"])
def test_a_cauldron_spell_needs_a_cauldron_within_reach(load, spell, metal, stack):
    game = Brewing(load, cards={"cauldrons": {metal: stack}}).pick("warlock", spell=spell)
    assert game.play("lead warlock").leader == 0


def test_optio_offers_only_the_cauldrons_that_the_seat_can_pay_for(load):
    game = Brewing(load, cards={"cauldrons": {"copper": [], "iron": [cauldron(red=2)]}})
    assert game.pick("warlock", spell="optio").play("lead warlock, use").asks == (0, "buy silver")


@pytest.mark.parametrize("spell", ["optio", "lupus", "serpens", "herba"])
def test_a_spell_is_skipped_without_its_ingredients(load, spell):
    game = Brewing(load, cards=COSTLY_COPPER).pick("wizard warlock", spell=spell)
    assert game.play("lead wizard, use", "lead warlock").leader == 0


def test_the_warlock_s_favor_does_not_depend_on_the_spell(load):
    game = Brewing(load, cards={"cauldrons": {"copper": []}}).pick("warlock", "warlock", spell="magus")
    assert game.play("lead warlock, favor, use").wealth(1) == (1, 1, 1, 3, 0)
