"""`analyze` on each bot that has it, and `Expert`."""

import json
import pickle

import pytest

import witchcore as wc
from api.common import schoko_hexe
from support import HOOKS
from witchcore.bots import Expert, Mcts, Network, Perfect, names, networks

SMALL = schoko_hexe((2, 2, 2, 2, 2, 2), 4)
HIDDEN_CARDS = [name for name, hooks in HOOKS.items() if hooks.secret_steps]


def views(game, count=5):
    state, found = game.new_state(0, chance="manual"), []
    for step in wc.play(game, "heuristic", seed=2).history():
        if state.current_player >= 0:
            found.append(state.view())
        state.apply(step)
    return found[:: len(found) // count + 1] + [view for view in found if len(view.legal_names()) == 1][:1]


@pytest.mark.parametrize("name", [name for name in HIDDEN_CARDS if networks.shipped(wc.load(name))])
@pytest.mark.parametrize("bot", [Mcts(100, seed=1), Network(seed=1), Expert(seed=1)], ids=repr)
def test_an_analysis_covers_the_legal_moves_and_names_the_bots_choice(name, bot):
    for view in views(wc.load(name)):
        analysis = bot.analyze(view)
        weights = [row.weight for row in analysis.values()]
        assert sorted(analysis) == sorted(view.legal_names())
        assert sum(weights) == pytest.approx(1)
        assert weights == sorted(weights, reverse=True)
        assert analysis == bot.analyze(view)
        if isinstance(bot, Network):
            assert {row.value for row in analysis.values()} == {None}
        else:
            assert analysis.best == view.game.actions[bot(view)]
            assert -1 <= analysis[analysis.best].value <= 1
        if isinstance(bot, Expert):
            assert all(-1 <= row.value <= 1 for row in analysis.values())


@pytest.mark.parametrize("bot", [Perfect(), Expert()], ids=repr)
def test_a_solved_game_has_exact_values(bot):
    for view in views(SMALL):
        analysis = bot.analyze(view)
        assert {name: row.value for name, row in analysis.items()} == wc.solve(SMALL).action_values(view)
        assert (analysis.best, analysis[analysis.best].weight) == (SMALL.actions[bot(view)], 1)


def test_search_finds_values_near_the_exact_ones():
    for view in views(SMALL, 3):
        analysis = Mcts(5000, seed=1).analyze(view)
        exact = wc.solve(SMALL).action_values(view)[analysis.best]
        assert analysis[analysis.best].value == pytest.approx(exact, abs=0.1)


def test_a_move_that_search_never_tried_has_no_value():
    analysis = Mcts(1, seed=1).analyze(wc.WitchsBrew().new_state(1).view())
    assert [row.value is None for row in analysis.values()] == [False] + [True] * 11


def test_an_analysis_as_text_html_and_data():
    analysis = wc.bots.Analysis([("<draw>", 0.75, 0.25), ("stop", 0.25, None)])
    assert str(analysis).splitlines() == [
        "move    weight   value",
        "<draw>   75.0%  +0.250",
        "stop     25.0%       -",
    ]
    assert "<th>&lt;draw&gt;</th><td>75.0%</td>" in analysis._repr_html_()
    moves = {"<draw>": {"weight": 0.75, "value": 0.25}, "stop": {"weight": 0.25, "value": None}}
    assert json.loads(json.dumps(analysis.to_dict())) == {"best": "<draw>", "value": 0.25, "moves": moves}
    assert pickle.loads(pickle.dumps(analysis)) == analysis


@pytest.mark.parametrize("bot", [Mcts(10), Network(), Expert()], ids=repr)
def test_only_the_view_of_the_seat_to_move_can_be_analyzed(bot):
    state = wc.WitchsBrew().new_state(1)
    with pytest.raises(wc.IllegalActionError, match="not to move"):
        bot.analyze(state.view(1))
    with pytest.raises(TypeError, match="takes a View"):
        bot.analyze(state)


@pytest.mark.parametrize("name", HIDDEN_CARDS)
def test_the_expert_sees_no_hidden_card(name):
    view = views(wc.load(name))[2]
    assert Expert(seed=1).analyze(view.sample(3).view()) == Expert(seed=1).analyze(view)


def test_without_a_network_the_expert_says_that_it_is_mcts():
    view = wc.BrewAndFool(hand=4).new_state(1).view()
    with pytest.warns(UserWarning, match="expert plays as mcts"):
        assert Expert(seed=1).analyze(view) == Mcts(seed=1).analyze(view)


def test_the_expert_is_named_as_the_one_kind_that_plays_all_the_games():
    usual, other = wc.WitchsBrew(), wc.WitchsBrew(barred_roles=True)
    small = wc.SchokoHexe(cards={"deck": dict.fromkeys(wc.SchokoHexe().cards["deck"], 1)})
    for games, name in [
        ([usual], "expert"),
        ([other], "mcts"),
        ([usual, other], "mcts"),
        ([small], "perfect"),
    ]:
        played = names.as_played([Expert(), wc.bots.Mcts(7)], *games)
        assert list(map(names.name_of, played)) == [name, "mcts:7"]


def test_the_expert_searches_over_a_network_of_ones_own(tmp_path):
    game, path = wc.BrewAndFool(), tmp_path / "Mine.safetensors"
    Network().save(path, game)
    view, own = game.new_state(1).view(), pickle.loads(pickle.dumps(Expert(seed=1, network=path)))
    assert own.analyze(view) == Expert(seed=1).analyze(view)
    with pytest.raises(wc.OptionError, match="does not fit"):
        wc.bots.named(f"expert:{path}")(wc.WitchsBrew().new_state(1).view())


def test_search_corrects_a_network_that_would_miss_a_win():
    game = wc.BrewAndFool()
    # All moves look alike to this network, and all positions even.
    outputs = len(game.actions) + game.players
    blank = Network.from_layers([([[0] * outputs] * game.observation_size, [0] * outputs)])
    games = (wc.play(game, "heuristic", seed=seed).history() for seed in range(20))
    *steps, winning_move = next(steps for steps in games if steps[-1].startswith("deposit"))
    analysis = Expert(seed=1, network=blank).analyze(game.new_state(chance="manual", history=steps).view())
    assert analysis[analysis.best].value == analysis[winning_move].value == 1 > analysis["skip"].value
