"""The OpenSpiel adapter, under OpenSpiel's own test and algorithms."""

import pickle
import random
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts, outcome_sampling_mccfr

import witchcore as wc
from witchcore.adapters import openspiel

openspiel.register()

# The searches play many games each, and OpenSpiel's CFR recurses once for every step of one.
SHORT = {"witchs_brew": {"max_sets": 2}, "brew_and_fool": {"max_rounds": 4}}


@pytest.fixture
def short(config):
    """Each configuration in OpenSpiel, with the long games capped."""
    name, options = config
    return pyspiel.load_game(f"witchcore_{name}", options | SHORT.get(name, {}))


def walk(state, seed):
    """Play at random, yielding the state before each decision."""
    rng = random.Random(seed)
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        else:
            yield state
            state.apply_action(rng.choice(state.legal_actions()))


def choices(game, seed=0):
    """Give a copy of each position of a random game in which there is something to choose."""
    return [state.clone() for state in walk(game.new_initial_state(), seed) if len(state.legal_actions()) > 1]


def test_python_exits_cleanly_after_registering():
    code = "from witchcore.adapters import openspiel; openspiel.register(); openspiel.register()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_passes_the_random_simulation_test(short):
    pyspiel.random_sim_test(short, num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("name", SHORT)
def test_passes_it_without_a_cap(name):
    game = pyspiel.load_game(f"witchcore_{name}", {"players": 3})
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


def test_is_the_same_game(config, game):
    name, options = config
    spiel = pyspiel.load_game(f"witchcore_{name}", options)
    assert spiel.game == game
    assert (spiel.num_players(), spiel.num_distinct_actions()) == (game.players, len(game.actions))
    assert spiel.max_history_length() == game.max_decisions + game.max_chance_steps

    played = wc.play(game, "heuristic", seed=1)
    theirs, ours = spiel.new_initial_state(), game.new_state(chance="manual")
    for step in played.history():
        assert (theirs.current_player(), theirs.legal_actions()) == (
            ours.current_player,
            ours.legal_actions(),
        )
        theirs.apply_action(theirs.string_to_action(step))
        ours.apply(step)
    assert theirs.is_terminal()
    assert tuple(theirs.returns()) == played.returns()
    for seat in range(game.players):
        assert theirs.observation_tensor(seat) == played.view(seat).observation().tolist()


def test_information_states_have_perfect_recall(short):
    """A string settles what is legal, and the seat's previous string and move, in samples too."""
    known, sampler = {}, random.Random(0).random
    midway = choices(short)[3]
    samples = [midway.resample_from_infostate(midway.current_player(), sampler) for _ in range(3)]
    for seed, start in enumerate([short.new_initial_state() for _ in range(3)] + samples):
        # A sample's seats have made no move in it, so it is judged apart from whole games.
        last, steps, world = {}, {}, bool(start.game_state.view(0).events())
        for state in walk(start, seed):
            seat, text = state.current_player(), state.information_state_string()
            move = state.history()[steps[seat]] if seat in steps else None
            facts = state.legal_actions(), last.get(seat), move
            assert known.setdefault((world, text), facts) == facts
            assert text.startswith(last.get(seat, "").rpartition("\n")[0])
            assert text != last.get(seat)
            last[seat], steps[seat] = text, len(state.history())


def test_resampling_keeps_what_the_seat_knows(short):
    sampler = random.Random(0).random
    for state in choices(short)[::7]:
        for seat in range(short.num_players()):
            sample = state.resample_from_infostate(seat, sampler)
            assert sample.information_state_string(seat) == state.information_state_string(seat)
            assert sample.observation_tensor(seat) == state.observation_tensor(seat)
            assert sample.legal_actions(seat) == state.legal_actions(seat)


@pytest.mark.parametrize("name", ["witchs_brew", "tricks_and_wits", "brew_and_fool"])
def test_samples_vary_and_the_other_seats_know_their_own_cards(name):
    state = choices(pyspiel.load_game(f"witchcore_{name}"))[12 if name == "witchs_brew" else 0]
    seat, sampler = state.current_player(), random.Random(0).random
    other = (seat - 1) % 4
    samples = [state.resample_from_infostate(seat, sampler) for _ in range(20)]
    strings = {sample.information_state_string(other) for sample in samples}
    assert len(strings) == len({sample.game_state.view(other).table for sample in samples}) > 1


def test_a_sample_knows_how_far_the_game_has_got(short):
    def progress(state):
        return state.is_initial_state(), state.is_initial_non_chance_state(), state.move_number()

    def plainly(state):
        asks = pyspiel.State.is_initial_state, pyspiel.State.is_initial_non_chance_state
        return *(ask(state) for ask in asks), len(state.history())

    sampler, first = random.Random(0).random, next(walk(short.new_initial_state(), 0))
    for state in (short.new_initial_state(), first, choices(short)[3]):
        sample = state.resample_from_infostate(0, sampler)
        again = sample.resample_from_infostate(1, sampler)
        for each in (state, sample, again, sample.clone(), pickle.loads(pickle.dumps(sample))):
            assert progress(each) == plainly(state)
    assert progress(sample.child(sample.legal_actions()[0])) == (False, False, state.move_number() + 1)


def test_a_length_cap_is_terminal_and_pays_its_returns():
    state = pyspiel.load_game("witchcore_witchs_brew", {"max_sets": 2}).new_initial_state()
    list(walk(state, 0))
    assert state.game_state.is_truncated
    assert state.rewards() == state.returns() == list(state.game_state.returns()) != [0] * 4


def test_a_sample_clones_serializes_and_plays_on(short):
    state = choices(short)[3]
    sample = state.resample_from_infostate(state.current_player(), pyspiel.UniformProbabilitySampler(1, 0, 1))
    sample.apply_action(sample.legal_actions()[0])
    _, restored = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(short, sample))
    copies = [sample.clone(), restored, pickle.loads(pickle.dumps(sample)), sample]
    for copy in copies:
        list(walk(copy, 0))
    assert len({(str(copy), copy.history_str(), copy.information_state_string(0)) for copy in copies}) == 1


def test_mcts_runs(short):
    rng, state = np.random.RandomState(0), choices(short)[-1]
    in_python = mcts.MCTSBot(short, 2, 10, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    assert in_python.step(state) in state.legal_actions()


def test_ismcts_runs(short):
    rng, positions = np.random.RandomState(0), choices(short)
    bot = ismcts.ISMCTSBot(short, mcts.RandomRolloutEvaluator(1, rng), 2, 15, random_state=rng)
    sampler = random.Random(0).random
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, sampler))
    for state in (positions[0], positions[len(positions) // 2], positions[-1]):
        assert bot.step(state) in state.legal_actions()


def test_outcome_sampling_cfr_runs(short):
    np.random.seed(0)
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(short)
    solver.iteration()
    state = choices(short)[0]
    policy = solver.average_policy().action_probabilities(state)
    assert sorted(policy) == state.legal_actions()
    assert sum(policy.values()) == pytest.approx(1)


def test_the_rl_environment_plays_on_observation_tensors():
    env = rl_environment.Environment("witchcore_schoko_hexe", players=3)
    step = env.reset()
    while not step.last():
        assert len(step.observations["info_state"][0]) == env.game.game.observation_size
        step = env.step([step.observations["legal_actions"][step.current_player()][0]])
    assert sum(step.rewards) == pytest.approx(0)


def test_an_observer_names_the_fields_and_shows_one_seat_only():
    game = pyspiel.load_game("witchcore_schoko_hexe")
    observer = observation.make_observation(game)
    observer.set_from(game.new_initial_state(), 0)
    assert observer.dict["deck"].tolist() == list(game.game.cards["deck"].values())
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    assert observation.make_observation(game, public) is None
    with pytest.raises(wc.OptionError, match="no parameters"):
        observation.make_observation(game, params={"size": 1})


COPIES = {
    "pickled game": (pickle.dumps, pickle.loads),
    "pickled state": (
        lambda game: pickle.dumps(game.new_initial_state()),
        lambda data: pickle.loads(data).get_game(),
    ),
    "string": (str, pyspiel.load_game),
    "serialized state": (
        lambda game: pyspiel.serialize_game_and_state(game, game.new_initial_state()),
        lambda text: pyspiel.deserialize_game_and_state(text)[0],
    ),
}


@pytest.mark.parametrize(("store", "restore"), COPIES.values(), ids=COPIES)
@pytest.mark.parametrize("file_name", ["cards.toml", "few, (mine)=.toml"])
def test_a_stored_game_carries_its_cards(tmp_path, file_name, store, restore):
    path = tmp_path / file_name
    path.write_text("[deck]\nwitch = 5\n")
    stored = store(pyspiel.load_game("witchcore_schoko_hexe", {"cards": str(path), "players": 3}))
    path.write_text("[deck]\nwitch = 9\n")
    assert restore(stored).game == wc.SchokoHexe(players=3, cards={"deck": {"witch": 5}})
    path.unlink()
    assert restore(stored).game.cards["deck"]["witch"] == 5


def test_a_pickled_state_opens_in_a_new_process():
    state = choices(pyspiel.load_game("witchcore_schoko_hexe"))[0]
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).history_str())"
    run = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True, check=True
    )
    assert run.stdout.decode().strip() == state.history_str()


def test_built_in_cards_stay_out_of_a_games_string():
    assert str(pyspiel.load_game("witchcore_schoko_hexe")) == "witchcore_schoko_hexe(players=2,trading=False)"


@pytest.mark.parametrize("cards", ["", "e", "e30x", "WzFd", "é"])
def test_damaged_cards_in_a_games_string_are_refused(cards):
    with pytest.raises(wc.CardFileError, match="damaged"):
        pyspiel.load_game(f"witchcore_schoko_hexe(cards=inline:{cards})")


def test_there_is_no_information_state_tensor_to_train_on():
    game = pyspiel.load_game("witchcore_schoko_hexe")
    state = choices(game)[0]
    wrapped = pyspiel.load_game("misere(game=witchcore_schoko_hexe())")
    for ask in (
        state.information_state_tensor,
        lambda: state.clone().information_state_tensor(0),
        game.information_state_tensor_shape,
        game.information_state_tensor_size,
        lambda: wrapped.new_initial_state().information_state_tensor(0),
        wrapped.information_state_tensor_shape,
    ):
        with pytest.raises(pyspiel.SpielError, match="use observation_tensor"):
            ask()


def test_a_game_names_its_actions_and_outcomes():
    game = pyspiel.load_game("witchcore_schoko_hexe")
    assert game.action_to_string(0, 1) == game.game.actions[1]
    assert game.action_to_string(pyspiel.PlayerId.CHANCE, 1) == game.game.outcomes[1]


def test_openspiel_can_write_a_playthrough():
    assert "IsTerminal() = True" in generate_playthrough.playthrough("witchcore_schoko_hexe", None, seed=1)


def test_bad_options_and_moves_are_refused():
    with pytest.raises(wc.OptionError, match="players"):
        pyspiel.load_game("witchcore_witchs_brew(players=2)")
    state = choices(pyspiel.load_game("witchcore_schoko_hexe"))[0]
    before = state.history(), str(state)
    with pytest.raises(wc.IllegalActionError):
        state.apply_action(7)
    assert (state.history(), str(state)) == before
