import pytest

from support import CHANCE, counts
from support.script import Script, cards

INGREDIENTS = ["amber", "brimstone", "coral", "dew", "ember", "fern", "garnet", "hemlock"]
SPELLS = ["steal", "spoil", "scry", "conjure"]
EIGHT_CARDS = {"deck": dict.fromkeys(INGREDIENTS, 1) | dict.fromkeys(SPELLS, 0)}


def first_round(load, *hands, **options):
    """Give a game in which seat 0 is the Royal, and every seat has just drawn its only cards."""
    draws = len(hands[0].split())
    game = Script(load("brew_and_fool", players=len(hands), hand=0, draws=draws, **options))
    return game.play("emblem 0", *map(cards, hands))


def hand(game, seat):
    held = game.table.hands[seat]
    return " ".join(kind for kind in INGREDIENTS + SPELLS for _ in range(held[kind]))


def test_hands_are_dealt_from_seat_0_and_a_round_s_cards_from_the_royal(load):
    game = Script(load("brew_and_fool", players=3, hand=2, draws=1))
    assert list(game.odds.values()) == pytest.approx([10 / 96] * 8 + [4 / 96] * 4)
    game.play(cards("amber amber coral coral dew dew"))
    assert game.odds == {f"emblem {seat}": pytest.approx(1 / 3) for seat in range(3)}
    game.play("emblem 2", cards("fern garnet hemlock"))
    assert [hand(game, seat) for seat in range(3)] == [
        "amber amber garnet",
        "coral coral hemlock",
        "dew dew fern",
    ]
    assert game.asks == (0, "play amber, play garnet, play sabotage")


def test_the_emblem_can_rotate_until_the_round_cap(load):
    game = Script(load("brew_and_fool", players=3, emblem="rotate", hand=0, draws=1, max_rounds=4))
    for royal in (0, 1, 2, 0):
        game.play(cards("amber coral dew"))
        assert (game.table.royal, game.seat) == (royal, (royal + 1) % 3)
        while game.seat >= 0:
            game.play(game.legal[-1])
    assert game.state.is_terminal
    assert game.state.is_truncated
    assert (game.state.winners(), game.state.returns()) == ((), (0, 0, 0))


# The three outcomes of a round


def test_all_ingredients_are_discarded(load):
    game = first_round(load, "amber amber", "coral dew", "coral fern").play("play coral, play coral")
    assert [hand(game, seat) for seat in range(3)] == ["amber amber", "dew", "fern"]
    assert counts(game.table.discards) == {"coral": 2}


def test_half_ingredients_go_to_the_royal_and_nobody_is_fined(load):
    game = first_round(load, "amber amber", "coral dew", "coral fern").play("play coral, play sabotage")
    assert [hand(game, seat) for seat in range(3)] == ["amber amber coral", "dew", "coral fern"]
    assert game.asks == (0, "deposit amber, deposit coral, skip")


def test_fewer_than_half_fines_the_fools_two_cards_and_spells_are_still_cast(load):
    game = first_round(load, "amber amber amber", "coral dew steal", "fern fern fern", "scry dew dew")
    game.play("play sabotage, play fern, play scry")
    assert game.asks == (1, "give coral, give dew, give steal")
    game.play("give steal, give coral")
    assert game.asks == (3, "give dew")
    game.play("give dew, give dew")
    assert hand(game, 0) == "amber amber amber coral dew dew fern steal"
    assert game.asks == (3, "target +1, target +2, target +3")


def test_a_fine_takes_what_there_is_and_the_sabotage_card_is_never_lost(load):
    game = first_round(load, "amber", "coral", "conjure").play("play sabotage, play conjure, give coral")
    game.play(cards("dew dew"), "skip, skip", "emblem 0", cards("amber fern fern"))
    assert game.asks == (1, "play fern, play sabotage")


# Spells


def test_steal_takes_a_random_card_from_any_other_hand(load):
    game = first_round(load, "amber amber", "steal dew", "coral fern").play("play steal, play coral")
    assert game.asks == (1, "target +1, target +2")
    assert game.play("target +2").odds == pytest.approx({"card amber": 2 / 3, "card coral": 1 / 3})
    game.play("card coral")
    assert (hand(game, 0), hand(game, 1)) == ("amber amber", "coral dew")
    assert counts(game.table.discards) == {"steal": 1}


@pytest.mark.parametrize("spell", ["steal", "scry"])
def test_an_empty_hand_is_no_target(load, spell):
    game = first_round(load, "amber", spell, "coral").play(f"play {spell}, play coral")
    assert game.asks == (1, "target +2")


def test_scry_moves_no_card(load):
    game = first_round(load, "amber", "scry", "coral").play("play scry, play coral, target +2")
    assert [hand(game, seat) for seat in range(3)] == ["amber coral", "", ""]
    assert counts(game.table.discards) == {"scry": 1}


def test_spoil_discards_an_ingredient_from_another_cauldron(load):
    game = first_round(load, "amber coral", "dew dew", "fern fern").play("play dew, play fern")
    game.play("deposit amber, deposit coral, deposit dew, skip", "emblem 0")
    game.play(cards("amber amber spoil dew fern fern"), "play spoil, play fern")
    assert game.asks == (1, "target +2")
    assert game.play("target +2").asks == (1, "spoil amber, spoil coral")
    game.play("spoil coral")
    assert counts(game.table.cauldrons[0]) == {"amber": 1}
    assert counts(game.table.discards) == {"coral": 1, "dew": 1, "fern": 1, "spoil": 1}


def test_a_spell_with_no_target_has_no_step(load):
    game = first_round(load, "amber", "spoil", "coral").play("play spoil, play coral")
    assert game.asks == (0, "deposit amber, deposit coral, skip")
    assert counts(game.table.discards) == {"spoil": 1}


def test_conjure_draws_two(load):
    game = first_round(load, "amber", "conjure", "coral").play("play conjure, play coral", cards("dew scry"))
    assert hand(game, 1) == "dew scry"
    assert game.seat == 0


def test_spells_are_cast_in_turn_and_each_is_discarded_after_its_effect(load):
    deck = {"deck": EIGHT_CARDS["deck"] | {"conjure": 2}}
    hands = ["amber brimstone", "conjure coral", "conjure dew", "ember fern", "garnet hemlock"]
    game = first_round(load, *hands, cards=deck).play("play conjure, play conjure, play ember, play garnet")
    assert game.odds == {"card conjure": 1}
    game.play("card conjure")
    assert (game.seat, hand(game, 1), hand(game, 2)) == (0, "coral", "dew conjure")


# The deck


def test_the_discards_become_the_deck_and_with_neither_there_is_no_draw(load):
    game = first_round(load, "amber brimstone", "coral dew", "ember fern", cards=EIGHT_CARDS)
    game.play("play coral, play ember", "skip, skip, skip", "emblem 0")
    assert game.play(cards("garnet hemlock")).odds == {"card coral": 0.5, "card ember": 0.5}
    assert game.play(cards("ember coral")).asks == (1, "play coral, play dew, play ember, play sabotage")
    assert hand(game, 2) == "fern"


def test_the_deck_can_run_out_in_the_deal(load):
    game = Script(load("brew_and_fool", players=3, cards=EIGHT_CARDS)).play(*map(cards, INGREDIENTS))
    assert game.play("emblem 1").asks == (2, "play sabotage")


# Deposits and winning


def test_deposits_end_at_the_limit_on_a_skip_or_with_an_empty_hand(load):
    game = first_round(load, "amber amber amber", "coral coral coral", "dew dew dew", "fern fern fern")
    game.play("play coral, play sabotage, play sabotage", "give dew, give dew, give fern, give fern")
    assert game.play("deposit amber, deposit dew").seat == 1
    assert game.play("skip").seat == 2
    assert game.play("deposit dew").seat == 3
    assert counts(game.table.cauldrons[0]) == {"amber": 1, "dew": 1}


def test_a_hand_of_spells_is_asked_all_the_same(load):
    game = first_round(load, "scry", "coral", "dew").play("play coral, play dew")
    assert game.asks == (0, "skip")
    assert game.play("skip").seat == CHANCE


def depositing(load, kinds, royal):
    """Let seat 0 deposit all of `kinds`, nine or ten cards, in the first round."""
    *dealt, drawn = kinds.split()
    game = Script(load("brew_and_fool", players=3, hand=len(dealt), draws=1, deposits=10))
    game.play(*map(cards, dealt), *["card garnet"] * len(dealt), *["card hemlock"] * len(dealt))
    if royal:
        game.play("emblem 0", cards(f"{drawn} scry scry"), "play garnet, play hemlock")
    else:
        game.play("emblem 2", cards(f"scry {drawn} scry"), "play sabotage, play garnet, skip")
    for kind in kinds.split():
        if not game.state.is_terminal:
            game.play(f"deposit {kind}")
    return game


POTION = "amber amber amber amber amber brimstone coral dew ember fern"


@pytest.mark.parametrize("royal", [True, False])
def test_seven_of_a_kind_win_at_once_for_any_seat(load, royal):
    game = depositing(load, "amber " * 7 + "coral coral", royal)
    assert game.result == (0,)
    assert counts(game.table.cauldrons[0]) == {"amber": 7}


def test_ten_ingredients_of_six_kinds_win_at_once_for_the_royal(load):
    game = depositing(load, POTION, royal=True)
    assert game.result == (0,)
    assert game.state.returns() == (1, -0.5, -0.5)


@pytest.mark.parametrize("kinds", [POTION.removeprefix("amber"), POTION.replace("fern", "amber")])
def test_nine_ingredients_or_five_kinds_do_not_win(load, kinds):
    assert depositing(load, kinds, royal=True).seat == 1


def test_any_other_seat_wins_with_them_when_it_gets_the_emblem(load):
    game = depositing(load, POTION, royal=False).play("skip")
    assert game.play("emblem 0").result == (0,)
