"""The sets, rounds and ending of Witch's Brew. Wealth is written (red, white, green, gold, points)."""

import pytest

from games.witchs_brew.brewing import ROLES, Brewing, cauldron
from support import CHANCE

SPELLS = ["copia", "optio", "lupus", "serpens", "herba", "magus", "strix", "sanatio"]


def test_the_rulebook_s_example(load):
    me, barb, carl, daniel, emma = range(5)
    game = Brewing(load, players=5).pick("warlock", "warlock", "warlock", "warlock alchemist", spell="lupus")
    assert game.play("lead warlock").asks == (barb, "claim, favor")
    assert game.play("favor, use").asks == (carl, "claim, favor")
    assert game.play("claim").asks == (daniel, "claim, favor")
    assert game.play("claim").asks == (daniel, "use, skip")
    game.play("use")
    assert game.wealth(barb) == (1, 1, 1, 3, 0)
    assert game.wealth(daniel) == (0, 1, 1, 2, 2)
    assert game.wealth(me) == game.wealth(carl) == game.wealth(emma) == (1, 1, 1, 2, 0)
    assert game.leader == daniel
    assert "lead alchemist" in game.legal


def test_each_seat_picks_five_different_roles(load):
    game = Brewing(load).play("spell copia")
    for seat in range(3):
        for picked, role in enumerate(ROLES[:5]):
            assert game.asks == (seat, ", ".join(f"pick {role}" for role in ROLES[picked:]))
            game.play(f"pick {role}")
    assert game.asks == (0, ", ".join(f"lead {role}" for role in ROLES[:5]))


def test_the_holder_leads_next_even_after_a_skip(load):
    game = Brewing(load).pick("witch", "", "witch").play("lead witch, claim, skip")
    assert game.leader == 2
    assert "lead witch" not in game.legal


def test_followers_are_asked_clockwise_from_the_leader(load):
    game = Brewing(load).pick("witch druid", "witch druid", "druid").play("lead witch, claim, skip")
    assert game.play("lead druid").seat == 2
    assert game.play("claim").asks == (0, "claim, favor")


def test_the_lead_passes_on_from_an_empty_hand_and_carries_into_the_next_set(load):
    hand = " ".join(ROLES[:5])
    game = Brewing(load).pick(hand, hand, " ".join(ROLES[5:10]))
    game.play(*(f"lead {role}, favor, skip, skip" for role in ROLES[:5]))
    assert game.leader == 2
    assert game.idle().pick().leader == 2


def test_the_first_eight_sets_draw_the_spells_and_later_ones_repeat_them(load):
    game = Brewing(load)
    for left in range(8, 0, -1):
        assert game.odds == {f"spell {spell}": pytest.approx(1 / left) for spell in SPELLS[:left]}
        game.pick(spell=SPELLS[left - 1]).idle()
    for spell in [*reversed(SPELLS), SPELLS[-1]]:
        assert game.offers("pick")
        assert game.pick().table.spell == spell
        game.idle()


@pytest.mark.parametrize("players", [3, 4])
def test_barred_roles_come_from_a_deck_that_is_refilled_when_empty(load, players):
    game = Brewing(load, players=players, barred_roles=True)
    for first in [*range(0, 12, 5 - players), 0]:
        if game.offers("spell"):
            game.play(game.legal[0])
        barred = ROLES[first : first + 5 - players]
        for role in barred:
            assert game.asks == (CHANCE, ", ".join(f"bar {left}" for left in ROLES[ROLES.index(role) :]))
            game.play(f"bar {role}")
        assert game.legal == [f"pick {role}" for role in ROLES if role not in barred]
        while game.offers("pick"):
            game.play(game.legal[0])
        game.idle()


def raven_race(load, **options):
    """Seats 0 and 1 hold the three brewers, and every cauldron is free, worth 1, and shows a raven."""
    stacks = {metal: [cauldron(raven=True)] * 3 for metal in ("copper", "iron", "silver")}
    game = Brewing(load, cards={"cauldrons": stacks}, **options)
    return game.pick("wizard witch druid", "wizard witch druid")


def test_three_ravens_do_not_end_the_game(load):
    game = raven_race(load)
    game.play(*(f"lead {role}, favor, skip, use, skip" for role in ("wizard", "witch", "druid"))).idle()
    assert game.table.ravens == 3
    assert game.offers("spell")


@pytest.mark.parametrize("max_sets", [1, 100])
def test_the_set_is_played_out_after_the_fourth_raven(load, max_sets):
    game = raven_race(load, max_sets=max_sets)
    game.play("lead wizard, favor, use, skip, use, skip")
    game.play("lead witch, favor, use, skip", "lead druid, favor, use, skip")
    assert game.table.ravens == 4
    assert game.leader == 0
    assert game.idle().result == (0,)


def scored(load, steps):
    """Give the winners of one set in which seats 0 and 1 share three roles and take these steps."""
    game = Brewing(load, max_sets=1).pick(*["fortune_teller alchemist wolf_keeper"] * 2).play(steps).idle()
    assert game.state.is_terminal
    assert game.state.is_truncated
    return game.state.winners(), game.state.returns()


def test_points_come_before_goods(load):
    steps = "lead fortune_teller, favor, use, skip, lead alchemist, favor, skip, use, pay red"
    assert scored(load, steps) == ((1,), (-0.5, 1, -0.5))


def test_ingredients_plus_gold_break_a_tie(load):
    steps = "lead alchemist, favor, use, pay red, skip, lead wolf_keeper, favor, skip, use"
    assert scored(load, steps) == ((0,), (1, -0.5, -0.5))
    assert scored(load, "lead alchemist, favor, use, pay red, skip") == ((1,), (-0.5, 1, -0.5))


def test_a_full_tie_is_shared(load):
    steps = "lead alchemist, favor, use, pay red, use, pay red, lead wolf_keeper, claim, use"
    assert scored(load, steps) == ((0, 1), (0.5, 0.5, -1))


def test_nobody_gains_when_everyone_wins(load):
    assert scored(load, "") == ((0, 1, 2), (0, 0, 0))


def test_the_supply_never_runs_out(load):
    game = Brewing(load, max_sets=90)
    hand = " ".join(ROLES[:5])
    while not game.state.is_terminal:
        game.pick(hand, hand, hand).play("lead wolf_keeper, favor, skip, favor, skip, use").idle()
    assert game.wealth(0) == (271, 1, 1, 2, 0)
