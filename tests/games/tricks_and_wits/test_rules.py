import pytest

from games.tricks_and_wits.layouts import DECK, Hunt
from support import CHANCE, faces
from support.script import Script, cards


def four(load, stashes="broom mop vacuum special", center="book trick special", **options):
    """Give a game of four: seats 0 and 1 are the Kids. Rows b and c hold the remaining cards."""
    return Hunt(load, stashes.split(), center, **options)


def built_in_round(load):
    game = Script(load("tricks_and_wits")).play(*map(cards, DECK))
    return game.play(*(f"deal {n}" for n in (1, 3, 29, 5, 7, 9, 2, 4, 36, 6, 8, 10)))


# Setup and rounds


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({"players": 2}, [2, 2]),
        ({"players": 3}, [1, 1, 2]),
        ({"players": 3, "lone": "kids"}, [2, 1, 1]),
        ({"players": 4}, [1, 1, 1, 1]),
    ],
)
def test_setup_deals_the_stashes_and_then_the_rows(load, options, sizes):
    game = Script(load("tricks_and_wits", **options))
    assert list(game.odds.values()) == pytest.approx([n / 13 for n in (1, 2, 4, 2, 2, 2)])
    game.play(*map(cards, DECK))
    places = [*game.table.stashes, *(game.table.center[row] for row in "abc")]
    assert [len(place) for place in places] == [*sizes, 3, 3, 3]
    assert " ".join(map(faces, places)).split() == DECK


def test_turns_go_by_rising_number_with_the_card_s_verbs(load):
    game = built_in_round(load)
    assert game.asks == (0, "play 1, play 3, play 29")
    game.play("play 29, play 7, play 36, play 6")
    for turn in [(3, "peek, skip"), (1, "mark, peek, skip"), (0, "swap, skip"), (2, "swap, skip")]:
        assert game.asks == turn
        game.play("skip")
    assert game.offers("deal")


def test_whole_hands_are_discarded_and_come_back_only_when_the_deck_is_empty(load):
    game = built_in_round(load)
    sizes = []
    while not game.state.is_terminal:
        if game.offers("deal") and int(game.legal[0].split()[1]) % 2:
            sizes.append(len(game.legal))
        game.play(game.legal[-1] if game.seat != CHANCE else game.legal[0])
    assert sizes == [*range(12, 0, -1), *range(18, 0, -1)]


def test_a_deck_is_refilled_in_the_middle_of_a_hand(load):
    kids = [{"number": number, "verbs": ["peek"]} for number in range(1, 15, 2)]
    game = Script(load("tricks_and_wits", cards={"actions": {"kids": kids}})).play(*map(cards, DECK))
    game.play(*(f"deal {n}" for n in (1, 3, 5, 7, 9, 11, 2, 4, 6, 8, 10, 12)))
    game.play("play 1, play 7, play 2, play 8", *["skip"] * 4)
    assert game.odds == {"deal 13": 1}
    assert game.play("deal 13").legal == [f"deal {n}" for n in (1, 3, 5, 7, 9, 11)]


@pytest.mark.parametrize(
    ("stashes", "winners"),
    [
        (["book broom", "special mop"], (0,)),
        (["book broom", "special special"], (1,)),
        (["special", "special", "book", "mop"], (2, 3)),
        (["special", "special", "trick", "mop"], ()),
        (["mop", "book", "special broom"], (0, 1)),
    ],
)
def test_both_specials_in_one_stash_beat_the_book(load, stashes, winners):
    game = Hunt(load, stashes).skip_to_the_end()
    assert game.result == winners
    assert sum(name.startswith("play") for name in game.state.history()) == 6 * len(stashes)


def test_a_seat_alone_has_each_round_s_shadow_action_first_or_last(load):
    game = Hunt(load, ["mop", "broom", "book special"])
    assert "shadow first" not in game.legal
    for number, verb in enumerate(["peek", "peek", "take", "reveal", "push", "swap"]):
        assert game.skip_to(2).asks == (2, "shadow first, card first")
        game.play("shadow first" if number % 2 else "card first, skip")
        assert game.asks == (2, f"{verb}, skip")
        game.play("skip, skip" if number % 2 else "skip", "end")
    assert game.result == (2,)


def test_a_seat_with_a_teammate_may_make_one_claim_true_or_not(load):
    game = Hunt(load, ["mop", "broom", "book special"], talk=True)
    assert game.legal == ["skip", *(f"say {kind}" for kind in dict.fromkeys(DECK))]
    assert len(game.play("say book").legal) == 13
    assert not game.play("stash +0 1").offers("say")
    assert game.skip_to(2).asks == (2, "shadow first, card first")


def test_talk_ignores_tokens(load):
    game = four(load, talk=True).play("skip, mark, center a1").skip_to(2).play("say mop")
    assert len(game.legal) == 13
    assert game.play("center a1").row("a") == "book* trick special"


# Verbs


def test_only_possible_verbs_are_offered(load):
    game = four(load)
    assert game.asks == (0, "mark, peek, reveal, push, swap, take, skip")
    assert game.skip_to(2).asks == (2, "peek, reveal, push, swap, take, skip")


@pytest.mark.parametrize("verb", ["peek", "reveal"])
def test_looking_at_any_card_moves_nothing(load, verb):
    game = four(load).play(verb)
    rows = [f"center {row}{n}" for row in "abc" for n in (1, 2, 3)]
    assert game.legal == [*rows, *(f"stash +{k} 1" for k in range(4))]
    assert game.play("center a1").row("a") == "book trick special"
    assert game.seat == 1


def test_shuffle_deals_the_stash_back_without_its_tokens(load):
    game = Hunt(load, ["book mop", "broom special"], rolls={"shadow": ["mark"] * 6})
    game.play("shadow first, mark, stash +0 1, shuffle")
    assert game.odds == {"card book": 0.5, "card mop": 0.5}
    assert game.play("card mop").odds == {"card book": 1}
    assert game.play("card book").stash(0) == "mop book"


def test_push_mixes_a_stash_s_card_into_a_row(load):
    game = four(load).play("mark, center a1", "push")
    assert game.legal == [f"stash +{k} 1" for k in range(4)]
    assert game.play("stash +2 1").asks == (1, "row a, row b, row c")
    assert game.play("row a").odds == {"card book": 0.25, "card special": 0.5, "card trick": 0.25}
    game.play(cards("special special book trick"))
    assert (game.stash(3), game.row("a")) == ("", "special special book trick")


def mix(game):
    while game.offers("card "):
        game.play(game.legal[0])
    return game


def test_a_row_holds_five_cards_and_a_push_needs_a_card_in_a_stash(load):
    game = four(load)
    for row in "aabb":
        game.play("push, stash +0 1")
        assert ("row a" in game.legal) == (row == "a")
        mix(game.play(f"row {row}"))
    assert "push" not in game.skip_to(0).legal


def test_swap_exchanges_any_two_cards(load):
    game = four(load).play("swap, center a1")
    assert len(game.legal) == 12
    assert "center a1" not in game.legal
    game.play("stash +3 1")
    assert (game.stash(3), game.row("a")) == ("book", "special trick special")


@pytest.mark.parametrize(("side", "stash"), [("left", "trick broom"), ("right", "broom trick")])
def test_take_adds_a_center_card_at_either_end_and_the_row_closes_up(load, side, stash):
    game = four(load).play("take")
    assert not game.offers("stash")
    assert game.play("center a2").asks == (0, "left, right")
    game.play(side)
    assert (game.stash(0), game.row("a")) == (stash, "book special")


def test_an_empty_stash_has_no_ends_to_choose_from(load):
    game = mix(four(load).play("push, stash +1 1, row c")).play("take, center a1")
    assert (game.seat, game.stash(1)) == (2, "book")


def test_a_full_stash_first_puts_a_card_back_and_may_take_it_again(load):
    game = Hunt(load, ["mop broom", "trick trick"], "book special special", rolls={"shadow": ["take"] * 6})
    game.play("card first, take, center a1, right", "take")
    assert game.asks == (0, "stash +0 1, stash +0 2, stash +0 3")
    game.play("stash +0 1, row a")
    assert game.row("a") == "special special mop"
    assert game.play("center a3, right").stash(0) == "broom book mop"


def test_a_team_of_two_against_one_has_stashes_of_two(load):
    game = Hunt(load, ["mop", "broom", "trick trick"]).play("take, center a1, left, end").skip_to(2)
    assert len(game.play("card first, take, center a1, left").table.stashes[2]) == 3
    assert game.skip_to(0).play("take").asks == (0, "stash +0 1, stash +0 2")


def test_take_needs_a_card_in_the_center(load):
    game = four(load, center="broom", rolls={"die": ["take"] * 6})
    game.play("take, center a1, left, pair")
    while any(game.table.center.values()):
        game.play("take" if "take" in game.legal else "end" if "end" in game.legal else game.legal[0])
    while not game.offers("peek"):
        game.play("end" if "end" in game.legal else game.legal[0])
    assert "take" not in game.legal


# Tokens


def test_the_kids_have_four_tokens_one_to_a_card(load):
    game = four(load).play("mark, center a1", "mark")
    assert "center a1" not in game.legal
    game.play("center a2").skip_to(0).play("mark, center a3", "mark, stash +0 1")
    assert "mark" not in game.skip_to(0).legal
    assert "mark" in game.skip_to(2).play("peek, center a1").skip_to(0).legal


@pytest.mark.parametrize(
    ("verb", "slots"),
    [
        ("peek", "center a1, stash +2 1"),
        ("reveal", "center a1, stash +2 1"),
        ("swap", "center a1, stash +2 1"),
        ("push", "stash +2 1"),
        ("take", "center a1"),
    ],
)
def test_a_witch_must_choose_a_marked_card(load, verb, slots):
    game = four(load).play("mark, center a1", "mark, stash +3 1")
    assert game.play(verb).asks == (2, slots)


@pytest.mark.parametrize(("steps", "place"), [("peek", ""), ("reveal", ""), ("take", "left")])
def test_a_witch_s_choice_removes_the_token(load, steps, place):
    game = four(load).play("mark, center a1", "mark, center a2", steps, "center a1", place)
    assert "book*" not in game.row("a") + game.stash(2)
    assert "trick*" in game.row("a")


def test_a_token_out_of_a_verb_s_reach_does_not_bind(load):
    game = four(load).play("mark, center a1", "skip", "push")
    assert len(game.legal) == 4


def test_the_second_card_of_a_witch_s_swap_is_free_but_loses_its_token(load):
    game = four(load).play("mark, center a1", "mark, center a3", "swap, center a1")
    assert len(game.legal) == 12
    assert game.play("center a3").row("a") == "special trick book"


def test_the_card_that_a_witch_puts_back_is_free_and_keeps_its_token(load):
    game = Hunt(load, ["book broom", "mop vacuum"], "trick special special", rolls={"shadow": ["mark"] * 6})
    game.skip_to(1).play("card first, take, center a1, right").skip_to(0)
    game.play("shadow first, mark, stash +1 1, mark, center a1, end", "card first, take")
    assert len(game.legal) == 3
    assert game.play("stash +0 1, row a").row("a") == "special* special mop*"
    assert game.legal == ["center a1", "center a3"]


def test_a_kid_is_not_bound_and_moves_a_token_with_its_card(load):
    game = four(load).play("mark, center a1", "swap")
    assert len(game.legal) == 13
    game.play("center a1, center a3").skip_to(0).play("peek, center a3", "take, center a3, left")
    assert game.stash(1) == "book* mop"


# Pairs


@pytest.mark.parametrize("kind", ["broom", "mop", "vacuum"])
def test_a_pair_leaves_at_once_and_rolls_twice(load, kind):
    game = four(load, f"{kind} book trick special", kind).play("take, center a1, left")
    assert game.asks == (0, "pair, end")
    assert game.play("pair").stash(0) == ""
    assert game.odds == {f"roll {face}": pytest.approx(1 / 6) for face in range(1, 7)}
    assert game.play("roll 5").asks == (0, "swap, skip")
    assert game.play("skip, roll 4").asks == (0, "skip")
    assert game.play("skip").seat == 1


@pytest.mark.parametrize("stash", ["special special", "trick trick", "mop broom"])
def test_other_cards_do_not_pair_but_the_seat_is_asked_all_the_same(load, stash):
    game = Hunt(load, [stash, "book vacuum"]).play("card first, skip, skip")
    assert game.asks == (0, "end")


def test_a_pair_s_rolls_can_make_another_pair(load):
    game = Hunt(load, ["mop mop", "book trick"], "broom broom").play("card first, skip, skip, pair")
    game.play("roll 6, take, center a1", "roll 6, take, center a1, left")
    assert game.asks == (0, "pair, end")


def test_a_pair_s_tokens_return_to_the_kids(load):
    game = Hunt(load, ["mop mop", "book trick"], rolls={"shadow": ["mark"] * 6, "die": ["mark"] * 6})
    game.play("card first, mark, center a1, mark, center a2, end").skip_to(0)
    game.play("card first, mark, stash +0 1, mark, stash +0 2, pair, roll 1")
    assert game.asks == (0, "mark, skip")


# Tricks


def test_a_pushed_trick_lets_its_owner_roll_after_the_mix(load):
    game = mix(four(load, "broom mop trick special").play("push, stash +2 1, row a"))
    assert game.play("roll 1").asks == (2, "peek, skip")
    assert game.play("skip").seat == 1


@pytest.mark.parametrize("slots", ["stash +3 1, center a1", "center a1, stash +3 1"])
def test_a_swapped_trick_lets_its_former_owner_roll(load, slots):
    game = four(load, "broom mop special trick").play("swap", slots, "roll 3")
    assert game.asks == (3, "reveal, skip")


def test_a_swap_within_one_stash_sets_off_its_trick(load):
    game = Hunt(load, ["book mop", "trick broom"]).play("card first, swap, stash +1 1, stash +1 2")
    assert game.offers("roll")


@pytest.mark.parametrize(
    "steps",
    [
        "swap, stash +0 1, center a1",
        "swap, stash +1 1, center a1",
        "swap, center a2, stash +3 1",
        "peek, stash +2 1",
        "reveal, stash +2 1",
    ],
)
def test_a_trick_is_quiet_unless_an_opponent_moves_it_from_a_stash(load, steps):
    assert four(load, "trick trick trick mop").play(steps).seat == 1


def test_tricks_roll_in_the_order_chosen_and_a_new_one_goes_first(load):
    game = four(load, "mop trick trick trick").play("swap, stash +3 1, stash +2 1")
    assert game.play("roll 5").seat == 3
    assert game.play("swap, stash +2 1, center a1", "roll 1").seat == 1
    assert game.play("skip, roll 1").seat == 2
    assert game.play("skip").asks == (1, "mark, peek, reveal, push, swap, take, skip")


def trade_tricks(game, times):
    """Swap the Tricks of seats 0 and 2 back and forth, as each of the two rolls in turn."""
    for _ in range(times):
        game.play("roll 5, swap, stash +0 1, stash +2 1")
    return game


def test_a_turn_has_at_most_eight_trick_rolls_and_the_next_has_eight_more(load):
    game = four(load, "trick mop trick broom").play("swap, stash +0 1, stash +2 1")
    assert trade_tricks(game, 8).seat == 1
    game.play("skip", "swap, stash +0 1, stash +2 1")
    assert trade_tricks(game, 8).seat == 3


def test_a_trick_still_waiting_at_the_eighth_roll_is_dropped(load):
    game = four(load, "trick mop trick trick").play("swap, stash +2 1, stash +3 1")
    assert trade_tricks(game, 7).play("roll 1, skip").seat == 1


def test_a_pair_s_rolls_are_not_trick_rolls(load):
    game = Hunt(load, ["mop mop", "trick trick"], "trick", rolls={"shadow": ["take"] * 6})
    game.play("shadow first, take, center a1, left", "swap, stash +0 1, stash +1 1")
    game.play(*["roll 5, swap, stash +0 1, stash +1 1"] * 8)
    assert game.play("pair", "roll 1, skip", "roll 1").asks == (0, "peek, skip")
