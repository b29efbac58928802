"""With `pairs_leave="last"`, a pair stays for its rolls. Faces: 1 peek, 2 push, 4 shuffle, 5 swap, 6 take."""

import json
import pickle

import pytest

import witchcore as wc
from games.tricks_and_wits.layouts import Hunt
from support import faces
from support.script import cards
from witchcore.rules.narration import News


def paired(load=wc.load, stashes=("mop mop", "book special"), center="broom broom vacuum", **options):
    """Give a game of two in which seat 0 has just shown its pair."""
    game = Hunt(load, list(stashes), center, pairs_leave="last", **options)
    return game.play("card first, skip, skip, pair")


def test_the_pair_stays_until_both_rolls_are_over(load):
    game = paired(load)
    assert game.play("roll 4").asks == (0, "shuffle, skip")
    assert game.play("skip, roll 1").stash(0) == "mop mop"
    assert game.play("skip").stash(0) == ""
    assert game.seat == 1


def test_the_pair_takes_up_room(load):
    game = paired(load).play("roll 6, take, center a1, right", "roll 6, take")
    assert game.asks == (0, "stash +0 1, stash +0 2, stash +0 3")
    game.play("stash +0 1, row a, center a1, left")
    assert (game.stash(0), game.row("a")) == ("broom broom", "vacuum")
    assert game.asks == (0, "pair, end")


def test_the_cards_leave_from_wherever_they_lie(load):
    game = paired(load).play("roll 5, swap, stash +0 1, stash +1 1", "roll 5, swap, stash +0 2, center a2")
    assert (game.stash(0), game.stash(1), game.row("a")) == ("book broom", "special", "broom vacuum")
    assert game.asks == (0, "end")


def test_the_pair_waits_for_a_mix_and_for_the_trick_that_its_last_roll_sets_off(load):
    game = paired(load, ["mop mop", "trick book"]).play("roll 1, skip", "roll 2, push, stash +1 1, row a")
    game.play(cards("trick broom broom vacuum"))
    assert game.play("roll 5").asks == (1, "swap, skip")
    assert game.stash(0) == "mop mop"
    game.play("swap, stash +1 1, center a1")
    assert (game.stash(0), game.row("a")) == ("trick", "broom broom vacuum")


def test_tokens_leave_with_the_pair_and_no_sooner(load):
    game = paired(load, rolls={"die": ["mark"] * 6}).play("roll 1, mark, stash +0 1")
    assert game.play("roll 1").stash(0) == "mop* mop"
    game.play("mark, center a1", "card first, peek")
    assert game.asks == (1, "center a1")


def test_everyone_sees_the_pair_and_where_it_leaves_from():
    game = paired()
    table = game.state.view(1).table
    assert (table.leaving, table.removed, faces(table.stashes[0])) == ("mop", (), "mop mop")
    assert "both mop cards" in str(table)

    game.play("roll 2, push, stash +0 2, row a", cards("broom mop vacuum broom"), "roll 1")
    view = game.state.view(1)
    places = set()
    for seed in range(40):
        sample = view.sample(seed).table
        assert sample.leaving == "mop"
        places.add(faces(sample.center["a"]).split().index("mop"))
    assert places == {0, 1, 2, 3}

    view = game.play("skip").state.view(1)
    assert view.events()[-1] == (0, "skip; center a2 is mop; seat 0 card 1 is mop")
    assert (view.table.leaving, view.table.removed) == (None, ("mop", "mop"))
    assert all("mop" not in faces(view.sample(seed).table.center["a"]) for seed in range(20))


def test_a_person_is_shown_the_waiting_pair_and_told_when_it_leaves():
    game = paired().play("roll 1, skip, roll 1")
    news = News(game.state, 1)
    assert "Both mop cards leave after the rolls" in game.state.view(1).svg()
    assert "left the game" not in str(news.lines())

    game.play("skip")
    assert "leave after the rolls" not in game.state.view(1).svg()
    assert news.lines()[-1][1].endswith("both mop cards left the game")


def test_the_waiting_pair_is_stored_and_is_part_of_the_key():
    state = paired().state
    view, table = pickle.loads(pickle.dumps((state.view(1), state.table)))
    assert view.table.leaving == table.leaving == table.to_dict()["leaving"] == "mop"
    assert view.key() == state.view(1).key()
    assert json.loads(state.record().to_json())["options"]["pairs_leave"] == "last"
    assert wc.Record.from_json(state.record().to_json()).game == state.game


@pytest.mark.parametrize("options", [{}, {"pairs_leave": "first"}])
def test_a_game_without_the_option_is_stored_as_it_was_released(options):
    state = wc.load("tricks_and_wits", **options).new_state(1)
    assert json.loads(state.record().to_json())["options"] == {"players": 4, "lone": "witches", "talk": False}
    assert b"pairs_leave" not in pickle.dumps(state)
    assert state.table.leaving is None
