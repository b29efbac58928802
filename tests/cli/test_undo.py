"""The word `undo` in `witchcore play`."""

import pytest

import witchcore as wc


def steps(path="game.json"):
    (record,) = wc.read_records(path)
    return record.steps


@pytest.mark.parametrize("name", wc.games())
def test_undo_leaves_no_trace_in_the_game(run, name):
    one, two, three = ("witch\n", "druid\n", "wizard\n") if name == "witchs_brew" else ["1\n"] * 3
    start = f"play {name} --seed 5 --seat 1 --bots random"
    run(f"{start} --save plain.json", typed=one + two + three)
    out = run(f"{start} --save game.json", typed=f"{one}2\nundo\n{two}{three}undo\nundo\n{two}{three}").out
    assert steps() == steps("plain.json")
    assert out.count("The game is back at your last choice.") == 3


def test_undo_passes_over_forced_moves_and_reaches_into_a_save(run):
    game = wc.WitchsBrew(players=3)
    state = game.new_state(1)
    choices = []
    while not (state.current_player == 0 and len(state.legal_names()) == 1):
        choices += [state.history()] * (state.current_player == 0)
        state.apply(state.legal_names()[0])
    wc.write_records("game.json", [state.record()])
    run("play --resume game.json", typed="undo\n")
    assert list(steps()) == choices[-1]


def test_undo_before_any_choice_changes_nothing(run):
    run("play brew_and_fool --seed 1 --seat 2 --save plain.json")
    out = run("play brew_and_fool --seed 1 --seat 2 --save game.json", typed="undo\n").out
    assert "no choice that could be taken back" in out
    assert steps() == steps("plain.json")


def test_the_log_forgets_what_was_taken_back(run):
    out = run("play witchs_brew --seed 1", typed="witch\ndruid\nundo\nwizard\nlog\n").out
    assert "picked witch, wizard" in out


@pytest.mark.parametrize("is_hidden", [False, True])
def test_undo_while_passing_the_keyboard_shows_nobody_a_hand(run, is_hidden):
    start = "play tricks_and_wits --seed 1 --humans 2 --save game.json"
    out = run(start, typed="\n1\n" + "\n" * is_hidden + "undo\n").out
    first = wc.TricksAndWits().new_state(1)
    assert list(steps()) == first.history()
    assert "seat 1> " not in out
    assert not any(f"play {number} " in out for number in first.table.hands[1])
    # Once the first person's cards are hidden, anyone may have typed it.
    assert (out.rindex("Pass the keyboard to seat 0") > out.rindex("seat 0> ")) == is_hidden


def test_a_person_is_told_when_another_takes_back_their_choice(run):
    out = run("play schoko_hexe --seed 4 --humans 2 --save game.json", typed="stop\nstop\nundo\nstop\n").out
    assert "Seat 0 has gone back to before your last choice." in out
    assert steps().count("stop") == 1
