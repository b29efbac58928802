"""`Network`: whole numbers against the float model, its files, and its place among the bots."""

import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.numpy

import witchcore as wc
from api.common import on_each_instruction_set
from witchcore import _core
from witchcore.bots import Network, networks

SHIPPED = sorted(Path(networks.__file__).parent.glob("*.safetensors"))
SCHOKO = wc.SchokoHexe()


def random_layers(*sizes, scale=0.3):
    rng = np.random.default_rng(1)
    shapes = zip(sizes, sizes[1:], strict=False)  # noqa: RUF007
    return [(rng.normal(0, scale, shape), rng.normal(0, scale, shape[1])) for shape in shapes]


def float_outputs(layers, observation):
    units = np.sqrt(observation.astype(float))
    for weights, bias in layers[:-1]:
        units = np.maximum(units @ weights + bias, 0)
    return units @ layers[-1][0] + layers[-1][1]


def views(game, bots="network", seed=1):
    state = game.new_state(0, chance="manual")
    for step in wc.play(game, bots, seed=seed).history():
        if state.current_player >= 0:
            yield state.view()
        state.apply(step)


def file_of(layers, **metadata):
    arrays = {
        f"layers.{index}.{name}": np.float32(part)
        for index, layer in enumerate(layers)
        for name, part in zip(("weights", "bias"), layer, strict=True)
    }
    return safetensors.numpy.save(arrays, metadata or None)


def assert_plays_as(bot, layers, positions, error, temperature=1):
    for view in positions:
        logits = float_outputs(layers, view.observation())[view.legal_actions()] / temperature
        odds, analysis = np.exp(logits - logits.max()), bot.analyze(view)
        weights = [analysis[name].weight for name in view.legal_names()]
        assert weights == pytest.approx(odds / odds.sum(), abs=error)


def constant(draw, stop):
    return Network.from_layers([(np.zeros((SCHOKO.observation_size, 4)), [draw, stop, 0, 0])])


@pytest.fixture
def saved(tmp_path):
    Network().save(tmp_path / "mine.safetensors", SCHOKO)
    return tmp_path / "mine.safetensors"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_network_is_small_and_plays_as_its_float_model(path):
    name, players = path.stem.split("-")
    game, bot = wc.load(name, players=int(players)), Network()
    assert path.stat().st_size <= 500_000
    layers, temperature = bot.layers(game), float(bot.metadata(game)["temperature"])
    positions = list(views(game))[::3]
    assert_plays_as(bot, layers, positions, 0.03, temperature)
    assert_plays_as(
        Network.from_layers(layers, temperature=temperature), layers, positions, 0.01, temperature
    )


def ordinary_case(name):
    game = wc.load(name)
    positions = [view for seed in range(3) for view in views(game, "random", seed)]
    layers = random_layers(game.observation_size, 64, 64, len(game.actions) + game.players, scale=0.15)
    return layers, positions


@pytest.mark.parametrize("least_deviation", [1e-2, 1e-5, 1e-8])
@pytest.mark.parametrize("name", wc.games())
def test_standardization_can_be_folded_into_the_weights(name, least_deviation, tmp_path):
    ((weights, bias), *later), positions = ordinary_case(name)
    inputs = np.sqrt([view.observation().astype(float) for view in positions])
    weights = weights / (inputs.std(axis=0) + least_deviation)[:, None]
    layers = [(weights, bias - inputs.mean(axis=0) @ weights), *later]
    Network.from_layers(layers).save(tmp_path / "folded")
    loaded = Network(tmp_path / "folded")
    for bot in (loaded, Network.from_layers(loaded.layers())):
        assert_plays_as(bot, layers, positions[::9], 0.001)


@pytest.mark.parametrize("factor", [1e4, 1e-4, 1e12])
@pytest.mark.parametrize("name", wc.games())
def test_a_unit_can_be_scaled_and_its_outputs_divided(name, factor, tmp_path):
    layers, positions = ordinary_case(name)
    scales = np.where(np.arange(64) % 8, 1, factor)
    (first, bias), (second, later_bias), last = layers
    scaled = [(first * scales, bias * scales), (second / scales[:, None], later_bias), last]
    (tmp_path / "from elsewhere").write_bytes(file_of(scaled))
    for bot in (Network.from_layers(scaled), Network(tmp_path / "from elsewhere")):
        assert_plays_as(bot, layers, positions[::9], 0.001)


@pytest.mark.parametrize(
    ("name", "games"),
    [("schoko_hexe", 20_000), ("witchs_brew", 60), ("tricks_and_wits", 200), ("brew_and_fool", 1000)],
)
def test_a_shipped_network_beats_the_heuristic(name, games):
    game = wc.load(name)
    lineup = ["network"] + ["heuristic"] * (len(set(game.teams)) - 1)
    standings = wc.tournament(game, {bot: bot for bot in lineup}, games=games, lineup=lineup, seed=1)
    assert standings["network"].mean_return_ci[0] > 0


@pytest.mark.parametrize("sizes", [(1, 1), (33, 31, 5), (64, 96, 32, 7), (1023, 1024, 3), (5001, 8)], ids=str)
@pytest.mark.parametrize("scale", [1e-4, 0.3, 1e3])
@pytest.mark.parametrize(("version", "error"), [("1", 0.01), ("2", 1e-5)])
def test_every_instruction_set_gives_the_same_outputs_near_the_float_model(sizes, scale, version, error):
    layers = random_layers(*sizes, scale=scale)
    weights = _core.Weights.from_safetensors(file_of(layers, witchcore_network=version))
    dense = np.random.default_rng(2).integers(0, 256, sizes[0], np.uint8)
    observations = [dense, dense * (dense > 200), dense * 0, dense | 255, dense % 64, dense % 2]
    first, *others = on_each_instruction_set(weights.evaluate, [each.tobytes() for each in observations])
    assert all(other == first for other in others)
    for observation, outputs in zip(observations, first, strict=True):
        expected = float_outputs(layers, observation)
        assert outputs == pytest.approx(expected, abs=error * np.abs(expected).max())


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_row_gets_the_same_outputs_in_a_batch_of_any_size(version):
    weights = _core.Weights.from_safetensors(file_of(random_layers(70, 96, 64, 5), witchcore_network=version))
    rng = np.random.default_rng(3)
    observations = [(rng.integers(0, 70, 70, np.uint8) * (rng.random(70) < 0.2)).tobytes() for _ in range(37)]
    alone = [weights.evaluate([observation])[0] for observation in observations]
    for size in (0, 2, 3, 4, 5, 16, 17, 37):
        for outputs in on_each_instruction_set(weights.evaluate, observations[:size]):
            assert outputs == alone[:size]


def test_games_side_by_side_are_the_games_played_alone(game):
    outputs = len(game.actions) + game.players
    one, other = (
        Network.from_layers(
            random_layers(game.observation_size, width, outputs), metadata={"witchcore_network": "1"}
        )
        for width in (32, 64)
    )
    bots = [one, other, "heuristic", one, "random", other][: game.players]
    together = game.playouts(70, seed=5, bots=bots, threads=1)
    for row in (0, 31, 63, 69):
        state = together.replay(row)
        assert np.float32(state.returns()).tolist() == together.returns[row].tolist()
        alone = game.playouts(1, seed=5, start=row, bots=bots)
        assert alone.decisions[0] == together.decisions[row]


def test_the_largest_sums_do_not_overflow():
    weights = _core.Weights.from_safetensors(file_of([([[1, -1]] * 1024, [0, 0])], witchcore_network="1"))
    for [outputs] in on_each_instruction_set(weights.evaluate, [bytes([255] * 1024)]):
        assert outputs == pytest.approx([16352, -16352], rel=0.002)


def test_moves_are_drawn_by_their_probabilities():
    view, bot, draws = SCHOKO.new_state(1).view(), constant(np.log(3), 0), 0
    for seed in range(2000):
        bot.reset(seed)
        draws += SCHOKO.actions[bot(view)] == "draw"
    assert draws / 2000 == pytest.approx(0.75, abs=0.03)


def test_an_illegal_move_is_never_drawn_however_much_it_is_liked():
    game = wc.BrewAndFool()
    bias = np.where([name == "spoil amber" for name in (*game.actions, *"seat")], 1e20, -1e20)
    bot = Network.from_layers([(np.zeros((game.observation_size, len(bias))), bias)])
    assert game.playouts(20, seed=1, bots=bot).replay(3).is_terminal


def test_called_from_python_it_plays_the_games_that_it_plays_in_rust():
    class Wrapped:
        def __init__(self):
            self.bot = Network()

        def reset(self, seed):
            self.bot.reset(seed)

        def __call__(self, view):
            return self.bot(view)

    game = wc.TricksAndWits()
    one, many = (game.playouts(40, seed=5, bots="network", threads=threads) for threads in (1, 2))
    assert one.decisions.tolist() == many.decisions.tolist()
    assert wc.play(game, "network", seed=5, start=7).history() == one.replay(7).history()
    assert wc.play(game, Wrapped(), seed=5).is_terminal


def test_a_file_and_a_pickle_hold_the_same_network(saved):
    expected = SCHOKO.playouts(50, seed=1, bots="network").decisions.tolist()
    from_file = wc.bots.named(f"network:{saved}")
    data = pickle.dumps(from_file)
    saved.unlink()
    for bot in (from_file, pickle.loads(data)):
        assert SCHOKO.playouts(50, seed=1, bots=bot).decisions.tolist() == expected


@pytest.mark.parametrize("name", ["n.safetensors.gz", "N.GZ", "n.xz", "n"])
def test_a_network_saved_under_any_name_loads(tmp_path, name):
    Network().save(tmp_path / name, SCHOKO)
    moved = (tmp_path / name).rename(tmp_path / "renamed")
    expected = SCHOKO.playouts(50, seed=1, bots="network").decisions.tolist()
    assert SCHOKO.playouts(50, seed=1, bots=f"network:{moved}").decisions.tolist() == expected


def test_one_network_is_always_saved_as_the_same_bytes(tmp_path):
    layers, files = random_layers(SCHOKO.observation_size, 8, 4), set()
    for _ in range(10):
        Network.from_layers(layers, game=SCHOKO).save(tmp_path / "again")
        files.add((tmp_path / "again").read_bytes())
    assert len(files) == 1
    assert np.array_equal(safetensors.numpy.load(files.pop())["layers.1.weights"], np.float32(layers[1][0]))


def test_the_safetensors_library_reads_and_writes_the_files(saved):
    with safetensors.safe_open(saved, "numpy") as file:
        metadata = file.metadata()
    assert (metadata["game"], json.loads(metadata["options"])) == ("schoko_hexe", dict(SCHOKO.options))
    assert list(json.loads(metadata["layout"])) == list(SCHOKO.observation_layout)
    tensors = safetensors.numpy.load_file(saved)
    tensors["layers.0.bias"] += 1
    safetensors.numpy.save_file(tensors, saved)
    assert Network(saved).layers()[0][1].tolist() == tensors["layers.0.bias"].tolist()


def tensors(weights=(3, 2), bias=(2,), dtype="f4", fill=0.0, **metadata):
    arrays = {"layers.0.weights": np.full(weights, fill, dtype), "layers.0.bias": np.zeros(bias, dtype)}
    return safetensors.numpy.save(arrays, metadata or None)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "cut off"),
        (gzip.compress(tensors())[:-9], "gzip packing is damaged or cut off"),
        (gzip.compress(tensors())[:-8] + bytes(8), "gzip packing is damaged"),
        (gzip.compress(b"[deck]\ncocoa = 7\n"), "not a safetensors file"),
        (tensors()[:20], "cut off"),
        (tensors()[:-1], "cut off"),
        (tensors() + b"\n", "bytes after its end"),
        (b"[deck]\ncocoa = 7\n", "not a safetensors file"),
        (tensors().replace(b"[3,2]", b"[9,9]"), "damaged"),
        (safetensors.numpy.save({"fc.weight": np.zeros(1, "f4")}), "no tensor layers.0.weights"),
        (safetensors.numpy.save({}), "1 to 8 layers, not 0"),
        (tensors(dtype="f2"), "is F16, not F32 or F64"),
        (tensors(bias=(3,)), r"not \[3, 2\] and \[3\]"),
        (tensors(weights=(16385, 2)), "16385 inputs"),
        (tensors(weights=(0, 2)), "0 inputs"),
        (tensors(fill=np.nan), "not finite"),
        (tensors(fill=1e35), "could overflow"),
        (tensors(temperature="0"), "temperature must be from"),
        (tensors(witchcore_network="3"), "version 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(wc.OptionError, match=f"bad: cannot be read as a network: .*{cause}"):
        Network(tmp_path / "bad")


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(wc.OptionError, match="cannot be read: No such file"):
        Network(tmp_path / "huge")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**33)
    (tmp_path / "bomb").write_bytes(gzip.compress(bytes(2**20)) * 8000)
    for name in ("huge", "bomb"):
        with pytest.raises(wc.OptionError, match="larger than any network"):
            Network(tmp_path / name)


@pytest.mark.parametrize(
    ("game", "cause", "flags"),
    [
        (wc.WitchsBrew(), "trained for 'schoko_hexe'", "witchs_brew"),
        (
            wc.SchokoHexe(players=5, trading=True),
            "trained with players=2, trading=False",
            "schoko_hexe --players 5 --trading",
        ),
        (wc.SchokoHexe(cards={"deck": {"witch": 9}}), "trained with other cards", "schoko_hexe --cards FILE"),
    ],
)
def test_a_network_for_another_game_is_refused_with_the_command_to_train_one(saved, game, cause, flags):
    with pytest.raises(wc.OptionError, match=f"does not fit.*{cause}.*'witchcore train {flags} --out"):
        game.playouts(1, bots=Network(saved))


def test_other_cards_have_no_shipped_network_but_a_length_cap_does_not_matter():
    with pytest.raises(wc.OptionError, match=r"no network is shipped.*train brew_and_fool --cards FILE"):
        wc.BrewAndFool(cards={"deck": {"amber": 11}}).playouts(1, bots="network")
    assert wc.play(wc.WitchsBrew(max_sets=1), "network", seed=1).is_truncated


@pytest.mark.parametrize(
    ("layers", "error", "cause"),
    [
        ([(np.zeros((4, 32)), np.zeros(4))], wc.OptionError, "transpose"),
        (random_layers(32, 8) + random_layers(9, 4), wc.OptionError, "9 inputs, but the one before has 8"),
        (random_layers(32, 2), wc.OptionError, "2 outputs, and the game needs 32 and 4"),
        ([np.zeros((32, 4))], TypeError, "layer 0 must be a pair"),
        ("file.safetensors", TypeError, "list of"),
    ],
)
def test_bad_layers_are_refused(layers, error, cause):
    with pytest.raises(error, match=cause):
        Network.from_layers(layers, game=SCHOKO)


def test_the_shipped_network_cannot_be_saved_without_its_game(tmp_path):
    with pytest.raises(wc.OptionError, match="game="):
        Network().save(tmp_path / "which")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "header",
    [
        {"layers.0.weights": {"dtype": "\x1b[2J\n" + "F" * 5000, "shape": [0], "data_offsets": [0, 0]}},
        {"\x1b[2J\n": {"dtype": "F32", "shape": [0], "data_offsets": [4, 4]}},
    ],
)
def test_the_text_in_a_damaged_file_stays_text(tmp_path, header):
    text = json.dumps(header).encode()
    (path := tmp_path / "damaged").write_bytes(len(text).to_bytes(8, "little") + text)
    with pytest.raises(wc.OptionError, match=r"\\x1b\[2J\\n") as caught:
        wc.bots.Network(path)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 1000
