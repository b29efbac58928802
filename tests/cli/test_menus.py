"""What a person at the keyboard is shown is enough to decide by, and means what it seems to."""

import re
from collections import Counter

import pytest

import witchcore as wc
from support import finish, preferring
from witchcore.rules.narration import News


def steps():
    return next(wc.read_records("game.json")).steps


def resume(run, game, history, typed="", seat=0):
    wc.write_records("game.json", [wc.Record(game, history)])
    return run(f"play --resume game.json --seat {seat}", typed=typed).out


def told(state, seat=0):
    return "\n".join(f"{who} {text}" for who, text in News(state, seat).lines())


def test_a_listed_number_means_its_line(run):
    assert "3) play 31" in run("play tricks_and_wits --seed 3 --save game.json", typed="3\n").out
    assert "play 31" in steps()


def test_the_roles_keep_their_numbers(run):
    out = run("play witchs_brew --seed 1 --save game.json", typed="1\n1\n2\n12 8\n").out
    assert steps()[1:] == ("pick wolf_keeper", "pick snake_hunter", "pick begging_monk", "pick witch")
    assert "'wolf_keeper' is not a choice now" in out
    assert re.search(r" 8\) witch +\(picked\)", out)


@pytest.mark.parametrize("players", [3, 5])
def test_every_pick_has_the_cauldrons_and_the_favors_within_80_by_24(run, monkeypatch, players):
    monkeypatch.setenv("COLUMNS", "80")
    game = wc.WitchsBrew(
        players=players, cards={"cauldrons": {"iron": wc.WitchsBrew().cards["cauldrons"]["iron"][-1:]}}
    )
    *screens, _ = resume(run, game, ["spell sanatio"], typed="1\n2\n3\n4\n").split("seat 0> ")
    assert len(screens) == 5
    for picked, screen in enumerate(screens):
        visible = "\n".join(screen.split("\n")[-24:])
        assert len(re.findall(r"^\w+ (cauldron|shelf) .* left\)$", visible, re.MULTILINE)) == 5
        assert visible.count("; favor: ") == 12 - picked
        assert "1 red, 1 white, 1 green, 2 gold" in visible


def test_passes_are_on_the_table_and_in_the_log(run):
    roles = ("wizard", "alchemist", "warlock", "cutpurse")
    picks = [f"pick {role}" for own in ("witch", "druid", "witch") for role in (own, *roles)]
    out = resume(run, wc.WitchsBrew(players=3), ["spell copia", *picks, "lead witch"], seat=2)
    assert re.search(r"seat 1 .*\n.*hidden.*\n +passed on: witch\n", out)
    assert "seat 1 passed on witch" in out


def test_the_first_menu_of_tricks_and_wits_explains_its_verbs(run):
    screen = run("play tricks_and_wits --seed 3").out.split("What led to this")[1]
    assert re.findall(r"^(\w+)  ", screen, re.MULTILINE) == ["mark", "peek", "push", "take"]
    assert "look at any card" in screen


def test_a_card_in_a_stash_is_listed_and_chosen_by_its_seat(run):
    out = run("play tricks_and_wits --seed 3 --save game.json", typed="1\npeek\nseat 2 card 1\n").out
    assert "stash: card 1 [special]" in out
    assert re.search(r"\) your card 1 +\[special\]\n.*\) seat 1 card 1 +\[\?\]", out)
    assert "stash +" not in out
    assert "stash +2 1" in steps()


def test_an_onlooker_owns_no_card_and_every_line_has_its_verb():
    states = [wc.play(wc.TricksAndWits(), "random", seed=seed) for seed in range(1, 5)]
    log = "\n".join(map(told, states))
    assert "your card" in log
    assert not re.search(r"^(you|seat \d) into", log, re.MULTILINE)
    assert not any("your card" in told(state, None) for state in states)


def test_the_fine_s_menu_casts_no_spell(run):
    game = wc.BrewAndFool(players=3, emblem="rotate", hand=0)
    draws = [f"card {kind}" for kind in ("dew", "dew", "steal", "fern", "amber", "amber")]
    out = resume(run, game, [*draws, "play sabotage", "play sabotage"], seat=1)
    assert re.search(r"give steal +1 in your hand; the Royal gets the spell", out)
    assert "take a random card" not in out


def test_every_aimed_spell_is_told_as_aimed_or_as_wasted():
    deck = dict.fromkeys(wc.BrewAndFool().cards["deck"], 1) | {"steal": 3, "spoil": 3, "scry": 3}
    game = wc.BrewAndFool(hand=0, draws=1, max_rounds=8, cards={"deck": deck})
    wasted = Counter()
    for seed in range(12):
        state = finish(game.new_state(seed), preferring("play sp", "play st", "play sc", "deposit"), seed)
        log = told(state)
        for spell in ("steal", "spoil", "scry"):
            lost = log.count(f"no target for {spell}")
            assert lost + log.count(f"{spell} at seat") == state.history().count(f"play {spell}"), log
            wasted[spell] += lost
    assert wasted["spoil"] > 0
