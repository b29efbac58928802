"""The picture of a position: what it shows, what it hides, and its size."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import witchcore as wc
from support import HOOKS, finish, specs
from support.positions import after, some_views, spread, until, whole_game
from witchcore import pictures
from witchcore.pictures import layout, scene
from witchcore.rules.drawing.panel import Panel
from witchcore.rules.drawing.picture import Picture


def words(markup):
    return [element.text for element in ElementTree.fromstring(markup).iterfind(".//{*}text")]


def words_of_panel(position, number):
    return words(f"<g>{''.join(scene.panels(position)[number])}</g>")


def moves(position):
    root = ElementTree.fromstring(pictures.svg(position))
    return {element.get("data-move") for element in root.iterfind(".//*[@data-move]")}


def test_every_picture_of_a_game_is_xml_of_one_even_size(game):
    roots = [ElementTree.fromstring(pictures.svg(each)) for pair in some_views(game, 8) for each in pair]
    ((width, height),) = {(int(root.get("width")), int(root.get("height"))) for root in roots}
    assert width % 2 == height % 2 == 0


def test_games_that_look_the_same_to_a_seat_give_it_the_same_picture(game):
    differed = False
    for state, view in some_views(game, 8):
        twin = view.sample(1, chance="manual")
        assert pictures.svg(twin.view(view.seat)) == pictures.svg(view)
        differed |= pictures.svg(twin) != pictures.svg(state)
    assert differed == bool(HOOKS[game.name].secret_steps)


def test_only_legal_moves_are_outlined(game):
    for state in spread([each for each in whole_game(game, 0) if each.current_player >= 0], 6):
        assert moves(state.view()) <= set(state.legal_names())
        assert not moves(state.view((state.current_player + 1) % game.players))


@pytest.mark.parametrize(
    ("name", "kind", "buttons"),
    [
        ("schoko_hexe", "draw", set()),
        ("witchs_brew", "pick", set()),
        ("witchs_brew", "lead", set()),
        ("witchs_brew", "claim", {"favor"}),
        ("witchs_brew", "take", set()),
        ("tricks_and_wits", "play", set()),
        ("tricks_and_wits", "slot", set()),
        ("tricks_and_wits", "row", set()),
        ("brew_and_fool", "play", set()),
        ("brew_and_fool", "target", set()),
        ("brew_and_fool", "deposit", {"skip"}),
    ],
)
def test_a_move_that_is_a_card_is_outlined(name, kind, buttons):
    view = until(wc.load(name).new_state(1), kind).view()
    assert set(view.legal_names()) - moves(view) == buttons


def test_a_stash_card_stands_for_the_move_that_counts_from_the_viewer():
    state = wc.TricksAndWits().new_state(1)
    while not (state.current_player == 2 and "stash +1 1" in state.legal_names()):
        state.apply("peek" if "peek" in state.legal_names() else state.legal_names()[0])
    assert 'data-move="stash +1 1"' in "".join(scene.panels(state.view())[layout.FIRST_SEAT + 3])


def test_schoko_hexe_shows_the_cards_at_risk_and_whose_move_it_is():
    state = after(wc.SchokoHexe(), "card cocoa, stop, card milk, draw, card sugar")
    assert words_of_panel(state, layout.RIGHT)[2:] == ["sugar", "milk"]
    assert "35% of it is witches" in words_of_panel(state, layout.LEFT)
    assert words_of_panel(state, layout.FIRST_SEAT)[:3] == ["Seat 0", "1 of 6 safe", "cocoa"]
    assert words_of_panel(state, layout.FIRST_SEAT + 1)[:3] == ["Seat 1", "0 of 6 safe", "to move"]


def test_a_hand_is_face_up_only_for_its_own_seat():
    state = after(wc.WitchsBrew(), "spell copia, pick druid")
    shows = [
        "druid" in words_of_panel(each, layout.FIRST_SEAT) for each in (state, state.view(0), state.view(1))
    ]
    assert shows == [True, True, False]


def test_a_picked_role_is_marked_for_its_own_seat():
    state = after(wc.WitchsBrew(), "spell copia, pick druid")
    assert [words_of_panel(state.view(seat), layout.RIGHT).count("picked") for seat in (0, 1)] == [1, 0]


def test_the_winner_of_schoko_hexe_has_all_six():
    state = wc.play(wc.SchokoHexe(), "heuristic", seed=1)
    (winner,) = state.winners()
    assert "6 of 6 safe" in words_of_panel(state, layout.FIRST_SEAT + winner)
    assert "6 of 6 safe" not in words_of_panel(state, layout.FIRST_SEAT + 1 - winner)


def test_the_end_names_the_winners():
    state = wc.play(wc.WitchsBrew(), "heuristic", seed=1)
    (winner,) = state.winners()
    assert f"Won by seat {winner}" in words(pictures.svg(state))
    assert "winner" in words_of_panel(state, layout.FIRST_SEAT + winner)


def test_stand_in_and_custom_cards_are_marked(game):
    text = " ".join(words(pictures.svg(game.new_state(1))))
    assert ("stand-in" in text) == ("stand-in" in specs.resolve(game.name).sources.values())
    assert "custom cards" not in text
    assert "custom cards" in pictures.svg(wc.SchokoHexe(cards={"deck": {"witch": 1}}).new_state(1))


def test_empty_stacks_are_drawn():
    potion = {"cost": {}, "points": 1, "raven": True}
    cards = {"cauldrons": {"copper": [], "iron": [potion] * 4}, "shelves": {"cutpurse": []}}
    state = finish(wc.WitchsBrew(cards=cards, max_sets=1).new_state(1))
    assert words_of_panel(state, layout.LEFT).count("0 left") == 2


def test_a_name_stays_text():
    state, names = wc.SchokoHexe().new_state(1), ["<b>&\"'</b>", "a\x00\ud800"]
    drawn = words(layout.filled(layout.in_column(state.game), scene.panels(state, names)))
    assert {"Seat 0 (<b>&\"'</b>)", r"Seat 1 (a\x00\ud800)"} <= set(drawn)


def test_a_game_without_a_picture_of_its_own_gets_its_lines():
    state = after(wc.SchokoHexe(), "card cocoa, stop")
    plain, left, right, seat = Picture(state.table, {}, (0, 1), None), Panel(), Panel(), Panel()
    plain.draw_middle(left, right)
    plain.draw_seat(seat, 0)
    written = [words(f"<g>{''.join(panel.parts)}</g>") for panel in (left, right, seat)]
    assert [line.split(",")[0].split(";")[0] for line, *_ in written] == [
        "deck: 59 cards: 6 cocoa",
        "held: -",
        "safe: 1 cocoa",
    ]


def test_only_a_position_is_drawn():
    with pytest.raises(TypeError, match="State or a View"):
        pictures.svg(wc.SchokoHexe())


def test_pixels_have_the_size_of_the_picture_and_show_its_text():
    view = wc.SchokoHexe().new_state(1).view(0)
    root, image = ElementTree.fromstring(pictures.svg(view)), pictures.pixels(view)
    assert image.shape == (int(root.get("height")), int(root.get("width")), 3)
    assert image.dtype == np.uint8
    # Only the title is this light in the top left corner, and the machine's own fonts are never read.
    assert (image[22:46, 30:200].min(axis=2) > 200).sum() > 300


def test_pixels_name_their_extra():
    code = "import sys, witchcore.pictures as p, witchcore as wc; sys.modules['resvg_py'] = None; "
    code += "p.pixels(wc.SchokoHexe().new_state(1))"
    assert (
        '".[render]"' in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
