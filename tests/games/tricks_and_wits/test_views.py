"""What the table of Tricks & Wits shows, what each seat knows, and the odds of what it does not."""

import witchcore as wc
from games.tricks_and_wits.hunt import ANY, hunt, play_to
from support import faces
from support.odds import assert_odds
from support.positions import after
from support.script import Script, cards

# The stashes are broom, mop, trick and special, and row a is book, trick, special.


def stashes(state, seat):
    return [faces(stash) for stash in state.view(seat).table.stashes]


def row_a(state, seat):
    return faces(state.view(seat).table.center["a"])


def test_a_seat_starts_with_its_own_stash_and_deduces_nothing_by_counting():
    state = hunt()
    assert stashes(state, 1) == [ANY, "mop", ANY, ANY]


def test_a_peek_is_private_even_from_a_teammate_and_a_reveal_is_public():
    state = hunt("peek, center a1", "reveal, center a3")
    assert row_a(state, 0) == f"book {ANY} special"
    assert {row_a(state, seat) for seat in (1, 2, 3)} == {f"{ANY} {ANY} special"}


def test_a_taken_card_is_seen_only_once_it_has_a_place():
    state = hunt("take, center a1")
    assert not any("book" in faces([card]).split() for card in state.view(0).table.stashes[0])
    assert "is book" not in str(state.view(0).events())
    state.apply("left")
    assert (stashes(state, 0)[0], stashes(state, 1)[0]) == ("book broom", f"{ANY} {ANY}")


def test_a_known_card_is_followed_through_a_take_and_a_swap():
    state = hunt("peek, center a1", "take, center a1, right", "swap, center a1, center a2")
    assert stashes(state, 0)[1] == f"{ANY} book"
    play_to(state, 3, "swap, stash +2 2, center a1")
    assert row_a(state, 0) == f"book {ANY}"


def test_a_card_swapped_into_a_stash_is_seen_by_its_owner_alone():
    state = hunt("swap, stash +1 1, center a1")
    assert (stashes(state, 1)[1], row_a(state, 1)) == ("book", f"mop {ANY} {ANY}")
    assert stashes(state, 0)[1] == ANY


def test_moving_a_rivals_card_tells_everyone_whether_it_is_a_trick():
    no_trick = ANY.replace("trick|", "")
    state = hunt("swap, stash +2 1")
    assert stashes(state, 1)[2] == ANY
    state.apply("stash +3 1")
    assert stashes(state, 0)[2:] == stashes(state, 1)[2:] == [no_trick, "trick"]
    assert stashes(hunt("push, stash +2 1"), 1)[2] == "trick"
    assert stashes(hunt("push, stash +3 1"), 1)[3] == no_trick
    assert stashes(hunt("push, stash +1 1"), 2)[1] == ANY


def test_a_mix_leaves_each_card_the_union_of_the_kinds():
    turns = ("take, center a1, right", "reveal, stash +3 1", "reveal, stash +2 2", "skip")
    state = hunt(*turns, f"shuffle, {cards('book broom')}")
    assert stashes(state, 0)[0] == "book broom"
    assert stashes(state, 2)[0] == "book|broom book|broom"


def test_a_seat_knows_its_own_discards_and_only_the_played_cards_of_others():
    game = wc.TricksAndWits(players=2)
    deck = cards("book special special trick trick trick trick broom broom mop mop vacuum vacuum")
    state = after(game, f"{deck}, deal 1, deal 3, deal 5, deal 2, deal 4, deal 6, play 3")
    assert [state.view(seat).table.played for seat in (0, 1)] == [(3, None), (None, None)]
    state.apply("play 6")
    assert [state.view(seat).table.spent for seat in (0, 1)] == [(1, 3, 5, 6), (2, 3, 4, 6)]


def test_a_claim_is_public_and_teaches_nothing():
    state = hunt("say mop, center a1", talk=True)
    assert state.view(2).table.claims[0] == ("mop", "center a1")
    assert row_a(state, 2) == f"{ANY} {ANY} {ANY}"


def row_a_has(kind, place):
    return lambda table: table.center["a"][place].kinds == {kind}


def test_unseen_cards_are_even_over_the_rest_of_the_thirteen():
    view = hunt().view(0)
    for kind, left in {"book": 1, "special": 2, "trick": 4, "broom": 1}.items():
        assert_odds(view, row_a_has(kind, 0), left / 12)


def test_a_known_card_stays_among_those_that_it_was_mixed_with():
    state = hunt("peek, center a1", f"push, stash +0 1, row a, {cards('trick mop book special')}")
    view = state.view(0)
    for place in range(4):
        assert_odds(view, row_a_has("book", place), 1 / 4)
    assert_odds(view, lambda table: any(card.kinds == {"book"} for card in table.center["a"]), 1)
    assert_odds(view, row_a_has("trick", 0), 3 / 4 * 4 / 11)

    play_to(state, 2, "reveal, center a1")
    assert_odds(state.view(0), row_a_has("book", 1), 1 / 3)


def test_a_known_card_with_twins_makes_its_kind_likelier_after_a_mix():
    state = hunt("peek, center a2", f"push, stash +0 1, row a, {cards('trick mop book special')}")
    assert_odds(state.view(0), row_a_has("trick", 3), 1 / 4 + 3 / 4 * 3 / 11)
    assert_odds(state.view(0), lambda table: table.center["b"][0].kinds == {"trick"}, 3 / 11)


def test_a_card_that_is_no_trick_is_even_over_the_others():
    view = hunt("swap, stash +3 1, center a1").view(0)
    assert_odds(view, row_a_has("trick", 0), 0)
    assert_odds(view, row_a_has("book", 0), 1 / 8)
    assert_odds(view, row_a_has("trick", 1), 4 / 11)


def test_a_sealed_action_card_is_any_that_the_seat_has_not_seen():
    deck = cards("broom mop trick special book trick special trick trick broom mop vacuum vacuum")
    deals = ", ".join(f"deal {n}" for n in (1, 3, 5, 7, 9, 11, 2, 4, 6, 8, 10, 12))
    view = after(wc.TricksAndWits(), f"{deck}, {deals}, play 1").view(1)
    assert_odds(view, lambda table: table.played[0] == 1, 1 / 15)
    assert_odds(view, lambda table: 7 in table.hands[0], 0)
    assert_odds(view, lambda table: 2 in table.hands[2], 3 / 18)


def test_a_finished_sample_has_the_winners_that_its_cards_give():
    game = wc.TricksAndWits()
    for seed in range(40):
        state = wc.play(game, "random", seed=seed)
        for seat in range(4):
            sample = state.view(seat).sample(seed)
            kinds = [[min(card.kinds) for card in stash] for stash in sample.table.stashes]
            holders = [i for i in range(4) if kinds[i].count("special") == 2]
            holders = holders or [i for i in range(4) if "book" in kinds[i]]
            teams = {game.teams[holder] for holder in holders}
            assert sample.winners() == state.winners() == tuple(i for i in range(4) if game.teams[i] in teams)


def test_a_sample_fits_what_is_public_where_the_seats_own_memory_is_looser():
    """At step 180 of this audit, the first draw from a seat's memory is one that an onlooker can rule out."""
    game = wc.TricksAndWits(players=3, lone="kids", talk=True)
    assert game._engine.audit(5268009304320990400, 1) >= 180


def test_a_key_ignores_how_unknown_cards_came_to_their_places():
    swapped, idle = hunt("swap, center a1, center b2"), hunt("skip")
    assert swapped.view(1).key() == idle.view(1).key()


def test_a_key_holds_what_the_seat_remembers_beyond_the_table():
    mix = f"push, stash +0 1, row a, {cards('trick mop book special')}"
    saw_the_book, saw_a_trick = (hunt(f"peek, center {slot}", mix).view(0) for slot in ("a1", "a2"))
    assert saw_the_book.table == saw_a_trick.table
    assert saw_the_book.key() != saw_a_trick.key()


def test_the_table_shows_action_cards_claims_and_pairs():
    game = Script(wc.load("tricks_and_wits", talk=True))
    game.play(cards("mop book special special mop trick trick trick trick broom broom vacuum vacuum"))
    game.play(*(f"deal {n}" for n in (1, 3, 13, 5, 7, 29, 2, 4, 36, 6, 8, 30)))
    assert game.table.hands == ((1, 3, 13), (5, 7, 29), (2, 4, 36), (6, 8, 30))

    table = game.play("play 13, play 29, play 36, play 30", "say book, center a2, take").table
    assert (table.round, table.played, table.turn, table.verb) == (1, (13, 29, 36, 30), 0, "take")
    assert table.spent == (1, 2, 3, 4, 5, 6, 7, 8, 13, 29, 30, 36)
    assert table.claims == (("book", "center a2"), None, None, None)

    table = game.play("center a1, left, pair").table
    assert set(table.removed) == {"mop"}
    assert table.claims[0] == ("book", "center a1")

    game.play("roll 2, push, stash +1 1, row a", cards("trick book trick"))
    assert game.table.claims[0] is None
