"""Pickles name classes and functions by module. Old names lead somewhere, and new ones are stable."""

import io
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import witchcore as wc
from witchcore.adapters import gymnasium

#: What the pickles of released versions can name, beyond the names in the stored files.
RELEASED = {
    "_arguments": "OutOfRangeError",
    "_frozen": "Decision",
    "adapters._episodes": "Episodes Outcome",
    "adapters.gymnasium.single": "GameEnv",
    "adapters.gymnasium.vector": "GameVectorEnv",
    "adapters.openspiel.game": "SpielGame",
    "bots.analysis": "Analysis Assessment",
    "bots.batched": "Batched",
    "bots.built_in": "Heuristic Perfect",
    "bots.compiled": "Compiled",
    "bots.expert": "Expert",
    "bots.network": "Network",
    "bots.process": "Process",
    "errors": "BotError CardFileError IllegalActionError OptionError RecordError WitchcoreError",
    "game": "Field _Observation restore_derived_game",
    "reference.base": "Playouts",
    "runs.intervals": "Estimate",
    "runs.simulation": "simulate",
    "runs.trajectories": "Trajectories",
    "solution": "Solution",
    "tables": "Offer PairsLastTable",
    "tables.schoko_hexe": "Offer",
    "tables.tricks_and_wits": "Claim",
    "training.settings": "Settings",
    "vec_env": "Batch VecEnv",
}
STABLE = {"", "._core", "._stored", ".adapters.gymnasium", ".bots", ".reference", ".training"}


def pickle_of(module, name):
    return f"cwitchcore.{module}\n{name}\n.".encode()


@pytest.mark.parametrize("module", RELEASED)
def test_what_a_release_could_name_is_found(module):
    assert all(callable(pickle.loads(pickle_of(module, name))) for name in RELEASED[module].split())


@pytest.mark.parametrize(("module", "name"), [("runs.report", "Report"), ("reference.base", "State")])
def test_an_old_pickle_opens_before_witchcore_is_imported(module, name):
    code = f"import pickle; assert pickle.loads({pickle_of(module, name)}).__name__ == {name!r}"
    subprocess.run([sys.executable, "-c", code], check=True)


class NotingModules(pickle.Unpickler):
    def __init__(self, data):
        super().__init__(io.BytesIO(data))
        self.modules = set()

    def find_class(self, module, name):
        self.modules.add(module)
        return super().find_class(module, name)


@pytest.mark.parametrize("name", wc.games())
def test_new_pickles_name_only_stable_modules(name, tmp_path):
    (tmp_path / "broken.pdf").touch()
    game = wc.load(name)
    state, run, env = game.new_state(1), game.playouts(2, seed=1), wc.VecEnv(game, 2, opponents="mcts:2")
    view, report = state.view(), wc.simulate(game, 4, seed=1)
    things = [
        *(game, game.observation_layout, state, state.table, state.record(), view, view.decision),
        *(run, run.trajectories(), env, env.reset(), game.unpack(view.observation())),
        *(report, report.difference(report), wc.tournament(game, {"a": "random", "b": "heuristic"}, games=4)),
        *(wc.bots.Mcts(2).analyze(view), wc.bots.Expert(), wc.bots.Batched(max), wc.bots.Process(["true"])),
        *(wc.reference.load(name).new_state(1), wc.training.Settings(), wc.OptionError("why")),
        *(wc.bots.load(f"{__file__}:pickle_of", isolate=True), *wc.bots.load_folder(tmp_path).values()),
        *(wc.sweep(game, {"players": [4]}, games=2), wc.study(game, bots="random", games=2)),
        *(
            wc.bots.Without("random", []),
            wc.load,
            wc.simulate,
            gymnasium.env(game),
            gymnasium.vector_env(game, 2),
        ),
    ]
    reader = NotingModules(pickle.dumps(things))
    reader.load()
    assert {name.removeprefix("witchcore") for name in reader.modules if "witchcore" in name} == STABLE


def test_the_settings_of_a_release_keep_their_values():
    settings = pickle.loads(Path(__file__).with_name("settings.v1.pickle").read_bytes())
    assert settings == wc.training.Settings(lanes=8, averaging=0.02, temperature=0.25)
