"""`wc.search` and `Search`: what they find, what they may depend on, and what they refuse."""

import json
import pickle
import random
import signal

import numpy as np
import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, name_of, rows, schoko_hexe
from support.own_games import Hearts, KuhnPoker

KUHN = wc.load(KuhnPoker)
TRICKS = wc.TricksAndWits(players=2)
each_game = pytest.mark.parametrize("game", [*ONE_OF_EACH, KUHN, wc.load(Hearts)], ids=name_of)


def idle(game):
    return lambda observations, masks: (np.ones(masks.shape), np.zeros((len(masks), game.players)))


def arbitrary(game):
    """Give a model whose every number depends on its row's observation, and on nothing else."""

    def evaluate(observations, masks):
        total = observations.astype(np.int64) @ np.arange(1, observations.shape[1] + 1)[:, None]
        priors = 1.0 + total * np.arange(1, masks.shape[1] + 1) % 7
        return priors, (total * np.arange(1, game.players + 1) % 11 - 5) / 10

    return evaluate


def positions(game, count):
    """Give states from all stages of random games, each with a choice to make."""
    rng, states = random.Random(1), []
    for seed in range(count):
        state, met = game.new_state(seed), []
        while not state.is_terminal and len(met) < 100:
            met += [state.clone()] * (len(state.legal_actions()) > 1)
            state.apply(rng.choice(state.legal_actions()))
        states += rng.sample(met, min(1, len(met)))
    return states


def views_of(game, count):
    return [state.view() for state in positions(game, count)]


@each_game
@pytest.mark.parametrize("simulations", [1, 2, 3, 40])
def test_it_gives_a_policy_over_the_legal_moves_within_its_budget(game, simulations):
    views = views_of(game, 6)
    found = wc.search(views, arbitrary(game), simulations=simulations, seed=1)
    masks, (low, high) = np.array([view.legal_mask() for view in views]), game.return_range
    assert found.weights.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert not any(table[~masks].any() for table in (found.weights, found.values, found.visits))
    assert ((low <= found.values) & (found.values <= high)).all()
    assert set(found.visits.sum(axis=1)) <= {simulations - 1, simulations}
    assert (found.visits[range(len(found)), found.actions] == found.visits.max(axis=1)).all()


@each_game
def test_a_search_depends_on_its_seed_and_not_on_its_batches(game):
    views, sizes = views_of(game, 8), []

    def run(views, size, seed=1):
        def evaluate(observations, masks):
            sizes.append(len(masks))
            return arbitrary(game)(observations, masks)

        sizes.clear()
        return wc.search(views, evaluate, simulations=16, seed=seed, size=size).to_dict()

    whole = run(views, 512)
    assert run(views, 3) == whole
    assert max(sizes) == 3
    assert run(views[:2], 1)["values"] == whole["values"][:2]
    assert run(views, 512, seed=2)["values"] != whole["values"]


@each_game
def test_the_first_leaves_are_the_views_and_hidden_cards_change_nothing(game):
    views, asked = views_of(game, 6), []

    def evaluate(observations, masks):
        asked.append((observations, masks))
        return arbitrary(game)(observations, masks)

    found = wc.search(views, evaluate, simulations=8, seed=1)
    assert (asked[0][0][: len(views)] == [view.observation() for view in views]).all()
    assert (asked[0][1][: len(views)] == [view.legal_mask() for view in views]).all()
    others = [view.sample(seed=9).view() for view in views]
    assert wc.search(others, evaluate, simulations=8, seed=1).to_dict() == found.to_dict()


def test_values_are_counted_clockwise_from_the_mover():
    """Each seat is worth its safe cards, so stopping with one in hand is worth exactly one."""
    game = wc.SchokoHexe(players=3)
    state = next(each for each in map(game.new_state, range(99)) if each.current_player == 1)

    def evaluate(observations, masks):
        return np.ones(masks.shape), game.unpack(observations)["safe"].sum(axis=2) / 10

    found = wc.search([state.view()], evaluate, simulations=2, seed=1)
    assert found.values[0, game.actions.index("stop")] == pytest.approx(0.1)


def test_a_move_with_no_prior_is_never_tried_and_ties_are_drawn_by_the_priors():
    def evaluate(observations, masks):
        return np.tile(priors, (len(masks), 1)), np.zeros((len(masks), 2))

    views, priors = [wc.SchokoHexe(players=2).new_state(1).view()] * 2000, [0.0, 5.0]
    found = wc.search(views[:1], evaluate, simulations=8, seed=1)
    assert (found.weights.tolist(), found.visits.tolist()) == ([[0, 1]], [[0, 8]])
    priors = [3.0, 1.0]
    found = wc.search(views, evaluate, simulations=2, seed=1)
    assert found.weights == pytest.approx(np.tile([0.75, 0.25], (2000, 1)))
    assert found.actions.mean() == pytest.approx(0.25, abs=0.04)


def test_its_choices_approach_the_exact_solution():
    game = schoko_hexe([2, 2, 2, 2, 2, 2], 3)
    views, solution = views_of(game, 150), wc.solve(game)
    exact = np.array([list(solution.action_values(view).values()) for view in views])

    def loss(simulations):
        chosen = wc.search(views, idle(game), simulations=simulations, seed=1).actions
        return (exact.max(axis=1) - exact[range(len(views)), chosen]).mean()

    few, some, many = map(loss, (4, 64, 4096))
    assert few > some > many
    assert many < few / 10


def test_it_calls_with_the_king_and_folds_the_jack_in_the_units_of_the_payoffs():
    for own, other, best, values in (("king", "jack", "bet", [-1, 2]), ("jack", "king", "pass", [-1, -2])):
        state = KUHN.new_state(chance="manual")
        for card in (other, own):
            state.apply(next(name for name in state.legal_names() if card in name))
        state.apply("bet")
        found = wc.search([state.view()], idle(KUHN), simulations=8, seed=1)
        assert (KUHN.actions[found.actions[0]], found.values[0].tolist()) == (best, values)


def test_a_move_that_is_made_in_secret_is_valued_by_what_comes_of_it():
    views = [state.view() for state in map(wc.TricksAndWits().new_state, range(4))]
    assert all(view.decision.kind == "play" for view in views)
    found = wc.search(views, wc.bots.Network().evaluate, simulations=16, seed=1)
    for values, visits in zip(found.values, found.visits, strict=True):
        assert np.ptp(values[visits > 0]) > 1e-3


def test_a_few_simulations_improve_on_the_priors():
    game, network = wc.BrewAndFool(), wc.bots.Network()

    def only_values(observations, masks):
        return np.ones(masks.shape), network.evaluate(observations, masks)[1]

    entrants = {"search": wc.bots.Search(only_values, simulations=8), "priors": "random"}
    assert wc.tournament(game, entrants, games=150, seed=1).difference("search", "priors").low > 0


@each_game
def test_the_bot_plays_the_same_games_in_batches_and_view_by_view(game):
    game = game.replace(max_sets=1) if game.name == "witchs_brew" else game

    class OneByOne(wc.bots.Search):
        def __call__(self, view):
            move = super().__call__(view)
            assert self.analyze(view).best == game.actions[move]
            return move

    def play(kind, size):
        bots = [kind(arbitrary(game), simulations=4, seed=3, size=size), *["random"] * (game.players - 1)]
        return game.playouts(4, seed=1, bots=bots).trajectories().actions.tolist()

    assert play(wc.bots.Search, 512) == play(wc.bots.Search, 3) == play(OneByOne, 512)


def test_the_bot_is_an_opponent_in_lanes_and_pickles():
    bot = wc.bots.Search(wc.bots.Network().evaluate, simulations=4, size=5)
    twin = pickle.loads(pickle.dumps(bot))
    twin.size, ends = 512, []
    for opponent in (bot, twin):
        envs = wc.VecEnv(wc.BrewAndFool(), 6, seed=1, opponents=opponent)
        batch = envs.reset()
        for _ in range(5):
            batch = envs.step(batch.masks.argmax(axis=1))
        ends.append([envs.state(lane).history() for lane in range(6)])
    assert ends[0] == ends[1]
    assert repr(twin) == "Search(evaluate, simulations=4)"


@pytest.mark.parametrize("game", [wc.SchokoHexe(), wc.WitchsBrew(max_sets=1), TRICKS], ids=name_of)
def test_a_tournament_keeps_its_batches_full(game):
    sizes = []

    def evaluate(observations, masks):
        sizes.append(len(masks))
        return idle(game)(observations, masks)

    bot = wc.bots.Search(evaluate, simulations=8, size=32)
    wc.tournament(game, {"search": bot, "random": "random"}, games=256, seed=1)
    assert max(sizes) == 32
    assert np.mean(sizes) > 0.8 * 32


def test_a_result_prints_and_is_plain_data():
    found = wc.search(views_of(TRICKS, 12), idle(TRICKS), simulations=4, seed=5)
    title, header, first, *rest = repr(found).splitlines()
    assert title == "Searches with seed 5: 12, of which the first 10 are shown"
    assert (header.split(), len(rest)) == (["view", "move", "weight", "value"], 9)
    assert TRICKS.actions[found.actions[0]] in first
    assert json.loads(json.dumps(found.to_dict())) == pickle.loads(pickle.dumps(found)).to_dict()


def interrupt(priors, values):
    signal.raise_signal(signal.SIGINT)


FAULTS = [
    (lambda p, v: p, TypeError, "must return a pair"),
    (
        lambda p, v: (p[:, 1:], v),
        wc.IllegalActionError,
        "priors, one for each action, as floats of the shape",
    ),
    (lambda p, v: (p, v[:, 0]), wc.IllegalActionError, "values, one for each seat, as floats of the shape"),
    (lambda p, v: (p.astype(int), v), TypeError, "not int64 of the shape"),
    (lambda p, v: (p, None), TypeError, "not None"),
    (lambda p, v: (p * np.nan, v), wc.IllegalActionError, "action 0 has NaN"),
    (lambda p, v: (-p, v), wc.IllegalActionError, "not negative"),
    (lambda p, v: (p * 1e300, v), wc.IllegalActionError, "must be finite"),
    (lambda p, v: (p, v + np.nan), wc.IllegalActionError, "values must be finite"),
    (lambda p, v: (0 * p, v), wc.IllegalActionError, "no weight to any legal move"),
    (lambda p, v: 1 / 0, ZeroDivisionError, "division"),
    (interrupt, KeyboardInterrupt, None),
]


@pytest.mark.parametrize(("spoil", "error", "cause"), FAULTS)
def test_a_fault_stops_the_call_with_its_cause_and_leaves_the_lanes_usable(spoil, error, cause):
    sound_calls = [np.inf]

    def evaluate(observations, masks):
        sound_calls[0] -= 1
        answer = arbitrary(TRICKS)(observations, masks)
        return answer if sound_calls[0] >= 0 else spoil(*answer)

    bot = wc.bots.Search(evaluate, simulations=8)
    envs, twin = (wc.VecEnv(TRICKS, 8, seed=1, opponents=bot) for _ in range(2))
    actions, _ = envs.reset().masks.argmax(axis=1), twin.reset()
    for call in (
        lambda: wc.search(envs.views(), evaluate, simulations=8),
        lambda: envs.step(actions),
        lambda: TRICKS.playouts(4, bots=bot),
        lambda: bot(views_of(TRICKS, 1)[0]),
    ):
        sound_calls[0] = 1
        with pytest.raises(error, match=cause):
            call()
    sound_calls[0] = np.inf
    assert (envs.step(actions).observations == twin.step(actions).observations).all()


@pytest.mark.parametrize("raises", [False, True])
def test_a_fault_that_is_forgiven_costs_only_its_own_game(raises):
    game = wc.SchokoHexe()

    def evaluate(observations, masks):
        priors, values = arbitrary(game)(observations, masks)
        is_hard = game.unpack(observations)["held"].sum(axis=1) == 4
        assert not (raises and is_hard.any())
        return np.where(is_hard[:, None], np.nan, priors), values

    def play(size):
        entrants = {"search": wc.bots.Search(evaluate, simulations=4, size=size), "random": "random"}
        return wc.tournament(game, entrants, games=40, seed=1, on_error="random")

    alone, together = play(1), play(64)
    assert alone["search"] == together["search"]
    assert alone.faults["search"] == together.faults["search"] > 0


def test_bad_arguments_are_refused():
    state, evaluate = TRICKS.new_state(1), idle(TRICKS)
    view = state.view()
    for views, error, cause in (
        (view, TypeError, "must be a list"),
        ([], wc.OptionError, "is empty"),
        ([view, state], TypeError, r"views\[1\] must be a View"),
        ([view, KUHN.new_state(1).view()], wc.OptionError, r"views\[1\] is of"),
        ([state.view(1 - view.seat)], wc.IllegalActionError, "is not to move"),
        ([wc.play(TRICKS, "random", seed=1).view(0)], wc.IllegalActionError, "its game is over"),
    ):
        with pytest.raises(error, match=cause):
            wc.search(views, evaluate, simulations=4)
    with pytest.raises(TypeError, match="evaluate must be a function"):
        wc.search([view], "network", simulations=4)
    for arguments in ({"simulations": 0}, {"simulations": 10**6}, {"simulations": 1, "size": 0}):
        with pytest.raises(wc.OptionError, match="must be from 1"):
            wc.search([view], evaluate, **arguments)
        with pytest.raises(wc.OptionError, match="must be from 1"):
            wc.bots.Search(evaluate, **arguments)


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
@pytest.mark.parametrize("temperature", [None, 3])
def test_a_network_evaluates_as_it_plays(game, temperature):
    network, view = wc.bots.Network(temperature=temperature), views_of(game, 1)[0]
    (priors,), (values,) = network.evaluate([view.observation()], [view.legal_mask()])
    analysis = network.analyze(view)
    assert priors == pytest.approx([analysis.get(name, [0])[0] for name in game.actions], abs=1e-6)
    assert (len(values), values[0]) == (game.players, analysis.value)


def test_a_networks_values_are_in_the_units_of_the_payoffs_and_its_temperature_is_saved(tmp_path):
    layer = (np.zeros((KUHN.observation_size, 4)), [np.log(9), 0, 0.25, -5])
    wc.bots.Network.from_layers([layer], game=KUHN).save(tmp_path / "cold")
    wc.bots.Network(tmp_path / "cold", temperature=2).save(tmp_path / "warm")
    batch = wc.VecEnv(KUHN, 1).reset()
    for name, wanted in (("cold", [0.9, 0.1]), ("warm", [0.75, 0.25])):
        priors, values = wc.bots.Network(tmp_path / name).evaluate(batch.observations, batch.masks)
        assert (priors[0].tolist(), values.tolist()) == (pytest.approx(wanted), [[0.5, -2]])
    with pytest.raises(wc.OptionError, match="does not fit"):
        wc.search(views_of(TRICKS, 1), wc.bots.Network(tmp_path / "cold").evaluate, simulations=2)
    with pytest.raises(wc.OptionError, match="does not fit observations"):
        wc.bots.Network(tmp_path / "cold").evaluate(batch.observations[:, 1:], batch.masks)
    with pytest.raises(TypeError, match="uint8 observations"):
        wc.bots.Network().evaluate(batch.observations / 2, batch.masks)
    for temperature, error in ((0, wc.OptionError), (np.nan, wc.OptionError), ("1", TypeError)):
        with pytest.raises(error, match="temperature must be"):
            wc.bots.Network(temperature=temperature)


def test_the_expert_has_a_budget():
    game, quick = wc.TricksAndWits(), wc.bots.named("expert:12")
    assert (repr(quick), quick.simulations) == ("Expert(simulations=12)", 12)
    view = views_of(game, 1)[0]
    opinions = [wc.bots.Expert(seed=1, **budget).analyze(view) for budget in ({}, {"simulations": 800})]
    assert opinions[0] == opinions[1] != wc.bots.Expert(seed=1, simulations=12).analyze(view)
    assert rows(game.playouts(2, seed=1, bots="expert:12")) == rows(game.playouts(2, seed=1, bots=quick))
    assert wc.simulate(KUHN, 2, bots="expert:8", seed=1).bots == ("mcts:30", "mcts:30")
    with pytest.raises(wc.OptionError, match="simulations must be from 1"):
        wc.bots.named("expert:0")
