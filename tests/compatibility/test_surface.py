"""Programs written against a release must keep working: a line of `surface.txt` may only be extended."""

import functools
import re
from pathlib import Path

import witchcore as wc
from compatibility import surface
from support.manual import PAGES
from witchcore.adapters import gymnasium, pettingzoo


def test_names_signatures_ids_layouts_and_seeded_games_are_as_pinned():
    assert surface.lines() == surface.PINNED.read_text().splitlines()


def test_every_name_that_the_manual_spells_out_exists_and_is_pinned():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    pinned = set(re.findall(r"^(?:class )?(wc[\w.]+)", surface.PINNED.read_text(), re.MULTILINE))
    spelled = set(re.findall(r"\bwc(?:\.\w+)+", text))
    assert len(spelled) > 40
    assert spelled - pinned == set()
    for name in spelled:
        functools.reduce(getattr, name.split(".")[1:], wc)


def test_objects_have_the_shown_members_that_no_exported_class_declares():
    game = wc.SchokoHexe()
    plain = wc.reference.load(game.name)
    study = wc.study(game, bots="heuristic", games=4, seed=1)
    single, every_seat = gymnasium.env(game), pettingzoo.env(game)
    single.reset(seed=1)
    every_seat.reset(seed=1)
    shown = [
        (game.guide(), "goal"),
        (game.spec.options[0], "name help default allowed"),
        (game.observation_layout["deck"], "slice shape"),
        (plain, "name players options cards actions outcomes rules new_state playouts"),
        (plain.new_state(1), "position"),
        (plain.playouts(1, seed=1), "returns winners decisions truncated seed"),
        (wc.simulate(game, 1, seed=1, moves=True).moves["draw"], "offered chosen mean_return"),
        (study.worth, "finding by_bot"),
        (study.worth["stop"], "mean low high"),
        (wc.bots.Mcts(), "iterations analyze"),
        (wc.bots.Expert(), "network analyze"),
        (wc.bots.Perfect(), "analyze"),
        (wc.bots.Compiled(lambda observation, mask, rng: 0), "function"),
        (single, "action_masks game_state"),
        (every_seat, "state game_state"),
    ]
    assert [name for value, names in shown for name in names.split() if not hasattr(value, name)] == []


def test_the_extension_uses_the_stable_abi_of_python_3_11():
    assert ".abi3." in Path(wc._core.__file__).name
