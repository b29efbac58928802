"""What the table of Witch's Brew shows, what each seat knows, and the odds of what it does not."""

import witchcore as wc
from games.witchs_brew.brewing import Brewing
from support.odds import assert_odds
from support.positions import after
from support.views import field


def test_a_lead_shows_who_lacks_the_role_and_who_has_it():
    script = Brewing(wc.load, players=4).pick("wizard", "druid", "wizard", "witch").play("lead wizard")
    for seat in range(4):
        table = script.state.view(seat).table
        assert table.played == (("wizard",), (), ("wizard",), ())
        assert table.hand_sizes == (4, 5, 4, 5)
        # Seat 3 has not had to answer yet.
        assert [("wizard" in passed) for passed in table.passed] == [False, True, False, False]
    assert "wizard" in script.play("favor, skip").state.view(1).table.passed[3]


def test_a_new_set_forgets_the_passes():
    script = Brewing(wc.load).pick("wizard", "druid", "witch").idle().pick()
    assert script.state.view(0).table.passed == script.state.view(0).table.played == ((), (), ())


def test_hidden_roles_are_even_over_those_not_ruled_out():
    script = Brewing(wc.load, players=4).pick("wizard", "druid", "wizard", "witch").play("lead wizard")
    view = script.state.view(0)
    # Seat 1 has passed, seat 2 has shown the role, and seat 3 has yet to answer.
    for seat, wizard, druid in ((1, 0, 5 / 11), (2, 0, 4 / 11), (3, 5 / 12, 5 / 12)):
        assert_odds(view, lambda table, seat=seat: "wizard" in table.hands[seat], wizard)
        assert_odds(view, lambda table, seat=seat: "druid" in table.hands[seat], druid)
    assert_odds(view, lambda table: "druid" in table.hands[1] and "druid" in table.hands[3], 25 / 132)


def test_nobody_is_sampled_with_a_barred_role():
    script = Brewing(wc.load, barred_roles=True).play("spell copia, bar cutpurse, bar begging_monk").pick()
    assert_odds(script.state.view(0), lambda table: "cutpurse" in table.hands[1], 0)
    assert_odds(script.state.view(0), lambda table: "druid" in table.hands[1], 5 / 10)


def test_counts_stop_at_255():
    def hoard_red(view):
        names = view.legal_names()
        if "use" in names:
            return "use" if field(view, "role")[0] else "skip"
        return names[0]

    view = wc.play(wc.WitchsBrew(players=3, max_sets=260), hoard_red, seed=1).view(0)
    richest = max(range(3), key=lambda seat: view.table.goods[seat]["red"])
    assert view.table.goods[richest]["red"] > 255
    assert (field(view, "goods")[richest][0], field(view, "set_number")) == (255, [255])


def test_remaining_counts_down():
    state = after(wc.WitchsBrew(), "spell copia")
    for remaining in (5, 4, 3, 2, 1, 5):
        assert state.view(2).decision == wc.Decision("pick", remaining)
        state.apply(state.legal_actions()[0])


def test_the_table_shows_the_set_and_the_round():
    game = Brewing(wc.load, players=4).pick("cutpurse", "cutpurse", "", "cutpurse", spell="strix")
    table = game.play("lead cutpurse, favor, use, claim").table
    assert (table.set_number, table.spell, table.spells_seen) == (1, "strix", ("strix",))
    assert (table.role, table.leader, table.holder, table.eased) == ("cutpurse", 0, 3, (1,))
    assert table.hand_sizes == (4, 4, 5, 4)
    assert table.played == (("cutpurse",), ("cutpurse",), (), ("cutpurse",))
    assert table.passed == ((), (), ("cutpurse",), ())

    table = game.play("skip").table
    assert (table.role, table.leader, table.eased) == (None, 3, ())

    table = game.idle().play("spell copia").table
    assert (table.set_number, table.spell, set(table.spells_seen)) == (2, "copia", {"strix", "copia"})
    assert table.played == table.passed == ((),) * 4


def test_the_table_shows_the_barred_roles():
    game = Brewing(wc.load, barred_roles=True).play("spell copia, bar witch, bar druid")
    assert game.table.barred == ("witch", "druid")
