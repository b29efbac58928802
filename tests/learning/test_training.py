"""`wc.train` and `witchcore train`."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import witchcore as wc
from witchcore.bots import Network
from witchcore.training import Settings, experience, model, symmetry

SMALL = Settings(lanes=64, horizon=32, minibatch=512)
ROUND = SMALL.lanes * SMALL.horizon
SCHOKO = wc.SchokoHexe()


def runs(network):
    return json.loads(network.metadata()["training"])


def test_self_play_learns():
    network = wc.train(SCHOKO, steps=40 * ROUND, seed=1, settings=SMALL)
    standings = wc.tournament(SCHOKO, {"mine": network, "random": "random"}, games=4000, seed=2)
    assert standings["mine"].mean_return > 0.1
    assert model.obeys(symmetry.ties(SCHOKO, symmetry.symmetry_of(SCHOKO)), network.layers())


def test_opponents_get_only_the_lanes_that_self_play_leaves():
    rows = []

    def counting(observations, masks):
        rows.append(len(masks))
        return masks.argmax(axis=1)

    settings = Settings(lanes=64, horizon=32, minibatch=512, self_play=0.75)
    wc.train(SCHOKO, steps=ROUND, opponents=wc.bots.Batched(counting), seed=1, settings=settings)
    assert 0 < max(rows) <= 16


def test_the_shipped_network_is_a_start_for_other_cards():
    game = wc.SchokoHexe(cards={"deck": {"witch": 10}})
    network = wc.train(game, steps=ROUND, start="network", seed=1, settings=SMALL)
    assert runs(network)[:-1] == json.loads(Network().metadata(SCHOKO)["training"])
    assert wc.play(game, network, seed=1).is_terminal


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


def test_ctrl_c_keeps_the_network_and_the_schedules_go_on():
    def interrupt(latest):
        if latest.steps == 2 * ROUND:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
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


def test_the_command_saves_on_ctrl_c_and_goes_on(tmp_path):
    out = tmp_path / "my.safetensors"
    command = [sys.executable, "-m", "witchcore", "train", "schoko_hexe", "--players", "3", "--out", str(out)]
    with subprocess.Popen(
        [*command, "--steps", "1e9"],
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        assert "Schoko-Hexe" in process.stdout.readline()
        assert "65,536 steps" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert f"--start {out} --steps" in process.stdout.read()
    assert process.returncode == 130
    refused = subprocess.run(command, capture_output=True, text=True)
    assert (refused.returncode, "--start" in refused.stderr) == (2, True)
    subprocess.run([*command, "--start", str(out), "--steps", "1"], check=True)
    assert [run["done"] == 1 for run in runs(Network(out))] == [False, True]
    assert wc.play(wc.SchokoHexe(players=3), f"network:{out}", seed=1).is_terminal
