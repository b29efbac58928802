import copy
import json
import pickle

import pytest

import witchcore as wc
from support import HOOKS


def test_each_name_loads_its_class_with_the_same_defaults():
    for name in wc.games():
        spelled = name.title().replace("_", "")
        game_type, table_type = getattr(wc, spelled), getattr(wc, f"{spelled}Table")
        game = wc.load(name)
        assert (type(game), game, game.name) == (game_type, game_type(), name)
        assert game.options == wc.reference.load(name).options
        assert type(game.new_state().table) is type(game.new_state().view().table) is table_type
    assert wc.load("Witch's Brew") == wc.WitchsBrew()
    assert wc.load("Brew & Fool", players=5) == wc.BrewAndFool(players=5)


def test_a_game_is_a_value(config, game):
    name, options = config
    twins = (wc.load(name, **options), type(game)(**game.options), game.replace(), copy.deepcopy(game))
    for twin in (*twins, pickle.loads(pickle.dumps(game)), game.replace(cards=game.cards)):
        assert (twin, hash(twin), repr(twin)) == (game, hash(game), repr(game))
        assert twin.cards == game.cards
    assert eval(repr(game), vars(wc)) == game
    assert game != name


def test_options_and_cards_tell_games_apart():
    custom = wc.SchokoHexe(cards={"deck": {"witch": 15}})
    assert len({wc.SchokoHexe(), wc.SchokoHexe(players=3), custom, custom.replace(players=3)}) == 4
    assert custom.replace(players=3).cards["deck"]["witch"] == 15
    assert custom.replace(cards=None) == wc.SchokoHexe()
    assert pickle.loads(pickle.dumps(custom)) == custom


def test_a_game_cannot_be_changed():
    game = wc.SchokoHexe()
    with pytest.raises(AttributeError):
        game.players = 3
    with pytest.raises(AttributeError):
        del game.players
    for mapping in (game.options, game.observation_layout, game.new_state().table.deck):
        with pytest.raises(TypeError):
            mapping["players"] = 3
    game.cards["deck"]["witch"] = 0
    assert game.cards["deck"]["witch"] == 20


def test_a_game_describes_itself(config, game):
    assert config[1].items() <= game.options.items()
    assert game.players == len(game.teams) == game.options["players"]
    assert len({*game.actions, *game.outcomes}) == len(game.actions) + len(game.outcomes)
    assert HOOKS[game.name].has_teams or game.teams == tuple(range(game.players))
    table = game.new_state(1).table.to_dict()
    assert json.loads(json.dumps(table)) == table


@pytest.mark.parametrize(
    ("options", "teams"),
    [({"players": 2}, (0, 1)), ({"players": 3}, (0, 0, 1)), ({"players": 3, "lone": "kids"}, (0, 1, 1))],
)
def test_the_kids_have_the_lower_seats(options, teams):
    assert wc.TricksAndWits(**options).teams == teams


@pytest.mark.parametrize("make", [wc.WitchsBrew, wc.WitchsBrew().replace])
def test_a_misspelled_option_gets_the_nearest(make):
    with pytest.raises(wc.OptionError, match="did you mean 'players'"):
        make(player=4)


def test_the_base_class_is_no_game():
    with pytest.raises(TypeError, match="load"):
        wc.Game()


@pytest.mark.parametrize("error", [wc.IllegalActionError, wc.OptionError, wc.CardFileError, wc.RecordError])
def test_errors_share_two_bases(error):
    assert issubclass(error, wc.WitchcoreError)
    assert issubclass(error, ValueError)
