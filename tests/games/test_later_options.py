"""`ravens_to_end` and `alike_to_win`."""

import pickle

import pytest

import witchcore as wc
from support import lock_step

OPTIONS = [("witchs_brew", "ravens_to_end", 2), ("brew_and_fool", "alike_to_win", 3)]


@pytest.mark.parametrize("ravens", [1, 6])
def test_the_game_ends_with_the_set_in_which_enough_ravens_are_won(ravens):
    state = wc.play(wc.WitchsBrew(ravens_to_end=ravens), "heuristic", seed=1)
    replay, sets = state.game.new_state(chance="manual"), set()
    for step in state.history():
        replay.apply(step)
        sets |= {replay.table.set_number} if replay.table.ravens >= ravens else set()
    assert (state.ending, sets) == ("ravens", {state.table.set_number})


def test_the_cards_need_as_many_ravens_as_end_the_game(load):
    load("witchs_brew", ravens_to_end=10)
    with pytest.raises(wc.CardFileError, match="at least 11 ravens to end a game, not 10"):
        load("witchs_brew", ravens_to_end=11)


def test_a_cauldron_wins_with_so_many_alike():
    state = wc.play(wc.BrewAndFool(alike_to_win=3), "random", seed=1)
    most = [max(cauldron.values()) for cauldron in state.table.cauldrons]
    assert state.ending == "seven_of_a_kind"
    assert [seat for seat, count in enumerate(most) if count >= 3] == [*state.winners()]


@pytest.mark.parametrize(("name", "option", "value"), OPTIONS)
def test_lanes_the_scalar_rules_and_the_reference_agree(name, option, value):
    playouts = wc.load(name, **{option: value}).playouts(70, seed=1)
    assert [playouts.replay(row).returns() for row in range(70)] == pytest.approx(playouts.returns)
    lock_step(name, {option: value}, 1)


@pytest.mark.parametrize(("name", "option", "value"), OPTIONS)
def test_only_a_changed_value_is_stored(name, option, value):
    usual, changed = (wc.load(name, **options).new_state(1) for options in ({}, {option: value}))
    assert option not in usual.record().to_json()
    assert option.encode() not in pickle.dumps(usual)
    assert wc.Record.from_json(changed.record().to_json()).game.options[option] == value


@pytest.mark.parametrize(("name", "option", "value"), OPTIONS)
def test_the_words_picture_and_network_know_of_it(name, option, value):
    game = wc.load(name, **{option: value})
    assert f" {value} " in game.guide().goal
    assert any(words in game.new_state(1).svg() for words in (f"of {value} ravens", f"/{value} alike"))
    with pytest.raises(wc.OptionError, match="witchcore train"):
        wc.play(game, "network", seed=1)
