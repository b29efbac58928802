"""`wc.train`."""

import dataclasses
import json
import os
import re

import jax
import numpy as np
import pytest

import witchcore as wc
from witchcore.bots import Network
from witchcore.training import Round, Settings, experience, model, ppo, symmetry

SMALL = Settings(lanes=64, horizon=32, minibatch=512)
ROUND = SMALL.lanes * SMALL.horizon
SCHOKO = wc.SchokoHexe()


def runs(network):
    return json.loads(network.metadata()["training"])


def beats_random(network):
    standings = wc.tournament(SCHOKO, {"mine": network, "random": "random"}, games=4000, seed=2)
    return standings["mine"].mean_return > 0.1


def test_self_play_learns():
    network = wc.train(SCHOKO, steps=40 * ROUND, seed=1, settings=SMALL)
    assert beats_random(network)
    assert model.obeys(symmetry.ties(SCHOKO, symmetry.symmetry_of(SCHOKO)), network.layers())


def test_opponents_get_only_the_lanes_that_self_play_leaves():
    rows = []

    def counting(observations, masks):
        rows.append(len(masks))
        return masks.argmax(axis=1)

    settings = Settings(lanes=64, horizon=32, minibatch=512, self_play=0.75)
    wc.train(SCHOKO, steps=ROUND, opponents=wc.bots.Batched(counting), seed=1, settings=settings)
    assert 0 < max(rows) <= 16


def test_nothing_is_tied_in_a_best_response():
    ties = symmetry.ties(SCHOKO, symmetry.symmetry_of(SCHOKO))

    def asymmetry(start, settings=SMALL, **arguments):
        """Give the share of a round's change to the first weights that breaks the game's symmetry."""
        layers = wc.train(SCHOKO, steps=ROUND, start=start, seed=1, settings=settings, **arguments).layers()
        change = jax.tree.map(np.subtract, layers, Network().layers(SCHOKO)) if start else layers
        untied = change[0][0] - model.averaged_over(ties, change)[0][0]
        return np.linalg.norm(untied) / np.linalg.norm(change[0][0])

    assert asymmetry("network") < 0.05
    assert asymmetry("network", dataclasses.replace(SMALL, self_play=0.5), opponents="random") < 0.05
    assert asymmetry("network", opponents="random") > 0.3
    assert asymmetry(None, opponents="random") > 0.3


@pytest.mark.parametrize(("start", "first_round"), [(None, 2), ("network", 1)])
def test_only_a_new_network_plays_itself_before_it_meets_its_opponents(start, first_round):
    asked, totals = [], []
    bot = wc.bots.Batched(lambda observations, masks: asked.append(1) or masks.argmax(axis=1))
    arguments = {"opponents": bot, "start": start, "seed": 1, "settings": SMALL}
    wc.train(SCHOKO, steps=4 * ROUND, progress=lambda _: totals.append(len(asked)), **arguments)
    # Setting up its lanes asks the opponent a few times, and a round asks it at every step.
    met = np.diff([0, *totals]) >= SMALL.horizon
    assert met.tolist() == [number >= first_round for number in (1, 2, 3, 4)]


def test_going_on_with_the_same_seed_repeats_no_deal(monkeypatch):
    deals = []

    class Watched(wc.VecEnv):
        def step(self, actions):
            deals[-1].update(self.state(lane).seed for lane in range(self.n))
            return super().step(actions)

    def go_on(start):
        deals.append(set())
        return wc.train(SCHOKO, steps=ROUND, start=start, seed=1, settings=SMALL)

    monkeypatch.setattr(ppo, "VecEnv", Watched)
    first = go_on(None)
    go_on(go_on(first))
    go_on(Network.from_layers(first.layers()))
    assert len(set().union(*deals)) == sum(map(len, deals)) > 4 * SMALL.lanes
    go_on(first)
    assert deals[-1] == deals[1]


@pytest.fixture
def gpu_precision(monkeypatch):
    """Round the inputs of every matrix product to 10 bits, as a GPU does by default."""
    exact = jax.lax.dot_general_p.bind

    def rounding(*inputs, **parameters):
        return exact(*(jax.lax.reduce_precision(each, 8, 10) for each in inputs), **parameters)

    jax.clear_caches()
    monkeypatch.setattr(jax.lax.dot_general_p, "bind", rounding)
    yield
    jax.clear_caches()


def test_it_learns_at_the_precision_of_a_gpu(gpu_precision):
    third = jax.numpy.full((1, 1), 1 / 3)
    assert abs((third @ third).item() - 1 / 9) > 1e-5
    # Thirds round down, and action 0 is illegal. Even the largest random number must pick a legal one.
    layers, masks = [(np.zeros((1, 5), "f4"), np.zeros(5, "f4"))], np.array([[False, True, True, True]] * 2)
    uniforms = np.array([0, 1 - 2**-24], "f4")
    assert experience._act(layers, np.zeros((2, 1), np.uint8), masks, uniforms)[0].tolist() == [1, 3]
    assert beats_random(wc.train(SCHOKO, steps=40 * ROUND, seed=1, settings=SMALL))


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_smallest_rounds_work_with_only_forced_moves_too():
    rounds, settings = [], Settings(lanes=1, horizon=1, minibatch=1)
    game = wc.TricksAndWits(players=2)
    network = wc.train(game, steps=60, seed=1, settings=settings, progress=rounds.append)
    assert [each.steps for each in rounds] == list(range(1, 61))
    assert {each.entropy > 0 for each in rounds} == {False, True}
    assert wc.play(game, network, seed=1).is_terminal
    assert isinstance(rounds[0], Round)
    assert re.fullmatch(r"Round\(steps=1, done=\S+, entropy=\S+, value_error=\S+\)", repr(rounds[0]))


def test_the_shipped_network_is_a_start_for_other_cards():
    game = wc.SchokoHexe(cards={"deck": {"witch": 10}})
    network = wc.train(game, steps=ROUND, start="network", seed=1, settings=SMALL)
    assert runs(network)[:-1] == json.loads(Network().metadata(SCHOKO)["training"])
    assert wc.play(game, network, seed=1).is_terminal


@pytest.mark.parametrize(
    ("name", "players"),
    [("witchs_brew", 3), ("witchs_brew", 5), ("tricks_and_wits", 2), ("brew_and_fool", 6)],
)
def test_a_network_for_four_is_a_start_for_other_numbers_of_players(name, players):
    four, game = wc.load(name), wc.load(name, players=players)
    layers = model.carried_over(Network().layers(four), four, game, seed=1)
    assert model.obeys(symmetry.ties(game, symmetry.symmetry_of(game)), layers)
    bots = [Network.from_layers(layers, game=game)] + ["random"] * (players - 1)
    returns = game.playouts(400, seed=1, bots=bots).returns[:, 0]
    assert returns.mean() > 3 * returns.std() / 20


def test_the_start_may_be_a_file_for_another_number_of_players(tmp_path):
    Network().save(tmp_path / "two", SCHOKO)
    game = wc.SchokoHexe(players=3)
    network = wc.train(game, steps=ROUND, start=tmp_path / "two", seed=1, settings=SMALL)
    assert runs(network)[:-1] == runs(Network(tmp_path / "two"))
    assert wc.play(game, network, seed=1).is_terminal
    with pytest.raises(wc.OptionError, match="cannot start from that network"):
        wc.train(wc.BrewAndFool(), steps=1, start=tmp_path / "two")


@pytest.mark.parametrize(
    ("opponents", "changes", "temperature"),
    [(None, {}, 1), ("random", {}, 0.25), ("random", {"self_play": 0.5}, 1), (None, {"temperature": 3}, 3)],
)
def test_only_a_best_response_plays_cold_by_default(opponents, changes, temperature):
    settings = dataclasses.replace(SMALL, **changes)
    network = wc.train(SCHOKO, steps=1, opponents=opponents, seed=1, settings=settings)
    assert float(network.metadata()["temperature"]) == runs(network)[-1]["temperature"] == temperature


def test_it_gives_whole_numbers_only_where_they_keep_the_policy(tmp_path):
    (first, bias), (second, later_bias), last = layers = Network().layers(SCHOKO)
    scales = np.where(np.arange(len(bias)) % 8, 1, 1e4)
    scaled = [(first * scales, bias * scales), (second / scales[:, None], later_bias), last]
    still = dataclasses.replace(SMALL, learning_rate=(0, 0))
    for start, version in [(layers, "1"), (scaled, "2")]:
        file = tmp_path / version
        wc.train(SCHOKO, steps=1, start=Network.from_layers(start), seed=1, settings=still, checkpoint=file)
        assert f'"witchcore_network":"{version}"'.encode() in file.read_bytes()


def test_a_best_response_goes_on_from_a_network_of_any_shape():
    # This one draws far too often.
    rng = np.random.default_rng(1)
    start = Network.from_layers(
        [(rng.normal(0, 0.2, (32, 16)), np.zeros(16)), (np.zeros((16, 4)), [1.5, 0, 0, 0])]
    )
    settings = Settings(lanes=256, horizon=32, minibatch=1024)
    response = wc.train(SCHOKO, steps=600_000, opponents="random", start=start, seed=1, settings=settings)
    before, after = (
        SCHOKO.playouts(2000, seed=2, bots=[bot, "random"]).returns[:, 0] for bot in (start, response)
    )
    assert after.mean() > before.mean() + 0.1
    assert [weights.shape for weights, _ in response.layers()] == [(32, 16), (16, 4)]


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_run_cut_short_keeps_the_network_and_the_schedules_go_on(error):
    def interrupt(latest):
        if latest.steps == 2 * ROUND:
            raise error

    with pytest.raises(error) as caught:
        wc.train(SCHOKO, steps=4 * ROUND, seed=1, settings=SMALL, progress=interrupt)
    path, shares = caught.value.__notes__[0].split(" in ")[1].split(";")[0], []
    network = wc.train(
        SCHOKO, steps=2 * ROUND, start=path, settings=SMALL, progress=lambda r: shares.append(r.done)
    )
    os.unlink(path)
    assert shares == [0.75, 1]
    assert [(run["steps"], run["done"]) for run in runs(network)] == [(2 * ROUND, 0.5), (2 * ROUND, 1)]


def test_each_seats_return_leans_on_its_own_estimates():
    # Seats 0, 1, 0 and 0 move in one lane. The third move is forced and ends a game that seat 0 wins.
    seats, chosen = np.array([[0], [1], [0], [0]]), np.array([[True], [True], [False], [True]])
    values, ended = np.array([[0.1], [0.4], [9.0], [0.2]]), np.array([[False], [False], [True], [False]])
    rewards = ended[..., None] * np.array([1.0, -1.0])
    last = np.array([1]), np.array([[0.6, -0.6]])
    targets = experience.lambda_returns(seats, chosen, values, rewards, ended, *last, 0.5)
    assert np.asarray(targets)[:, 0] == pytest.approx(np.array([[1, -0.3], [-1, 1], [1, -1], [-0.6, 0.6]]))


@pytest.mark.parametrize(
    "game",
    [wc.SchokoHexe(players=5, trading=True), wc.WitchsBrew(players=3, barred_roles=True), wc.BrewAndFool()],
    ids=repr,
)
def test_a_renamed_game_has_the_renamed_observations_and_moves(game):
    stated = symmetry.symmetry_of(game)
    inputs, *_, outputs = symmetry.labels(game, stated)
    if game.name == "schoko_hexe":
        # A renamed history needs as many cards of each kind.
        game = game.replace(cards={"deck": {"sugar": 7, "vanilla": 7}})
    assert stated.renamings
    for renaming in stated.renamings:
        places, moves = symmetry.permutation(inputs, renaming), symmetry.permutation(outputs, renaming)
        state, twin = (game.new_state(chance="manual") for _ in range(2))
        for step in wc.play(game, "random", seed=1).history():
            if state.current_player >= 0:
                assert (twin.view().observation()[places] == state.view().observation()).all()
                assert sorted(moves[state.legal_actions()]) == list(twin.legal_actions())
            state.apply(step)
            twin.apply(" ".join(renaming.get(word, word) for word in step.split()))
        assert twin.returns() == state.returns()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_tied_weights_treat_the_slots_of_tricks_and_wits_alike(players):
    game = wc.TricksAndWits(players=players)
    stated = symmetry.symmetry_of(game)
    inputs, *_, outputs = symmetry.labels(game, stated)
    layers = model.initial(symmetry.ties(game, stated), np.random.default_rng(1))
    observation = np.random.default_rng(2).integers(0, 2, game.observation_size)
    legal = np.ones(len(game.actions), bool)
    policy = np.asarray(model.forward(layers, observation, legal)[0])
    assert policy[game.actions.index("center a1")] != policy[game.actions.index("center c5")]
    for renaming in stated.renamings:
        moved, _ = model.forward(layers, observation[symmetry.permutation(inputs, renaming)], legal)
        assert np.asarray(moved) == pytest.approx(
            policy[symmetry.permutation(outputs, renaming)[: len(legal)]], abs=2e-6
        )


def test_other_cards_are_taken_to_have_no_symmetry():
    assert not symmetry.symmetry_of(wc.BrewAndFool(cards={"deck": {"amber": 30}})).renamings


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"steps": 0}, wc.OptionError, "steps must be at least 1"),
        ({"steps": 1e6}, TypeError, "steps must be an integer"),
        ({"start": 3}, TypeError, "start must be a Network"),
        ({"start": Network.from_layers([([[0]], [0])])}, wc.OptionError, "cannot start from that network"),
        ({"opponents": "nobody"}, wc.OptionError, "no bot 'nobody'"),
        ({"settings": {"lanes": 1}}, TypeError, "settings must be"),
    ],
)
def test_bad_arguments(arguments, error, cause):
    with pytest.raises(error, match=cause):
        wc.train(SCHOKO, **{"steps": 1, **arguments})
