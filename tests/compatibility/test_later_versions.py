"""Stored data outlives the changes that later versions will make: corrected cards, and new options."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import witchcore as wc
from compatibility import write_fixtures
from support import specs
from witchcore.core.game import restore_game

HERE = Path(__file__).parent
CORRECTIONS = {
    "schoko_hexe": ("witch = 20", "witch = 19"),
    "witchs_brew": ("points = 2", "points = 3"),
    "tricks_and_wits": ('number = 1, verbs = ["mark"]', 'number = 1, verbs = ["swap"]'),
    "brew_and_fool": ("amber = 10", "amber = 9"),
}
WRITE_NEW = """
import sys, witchcore as wc
games = [wc.load(name) for name in sys.argv[2:]]
wc.write_records(sys.argv[1], [wc.play(game, "random", seed=1).record() for game in games])
assert [record.game for record in wc.read_records(sys.argv[1])] == games
"""


def replace_once(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("is_released", [False, True], ids=["same rules version", "next rules version"])
def test_after_a_card_is_corrected_every_stored_file_is_the_game_that_it_was(tmp_path, is_released):
    package = shutil.copytree(Path(wc.__file__).parent, tmp_path / "witchcore")
    for name, (old, new) in CORRECTIONS.items():
        folder, version = package / "_games" / name, wc.load(name).rules_version
        replace_once(folder / "cards.toml", old, new)
        if is_released:
            replace_once(folder / "spec.py", f"rules_version={version}", f"rules_version={version + 1}")
            shutil.copy(folder / "cards.toml", folder / f"cards.v{version + 1}.toml")

    def corrected(*arguments):
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    corrected("-m", "pytest", "-q", "-p", "no:cacheprovider", HERE / "test_stored.py")
    corrected("-c", WRITE_NEW, tmp_path / "new.jsonl", *CORRECTIONS)
    for name, line in zip(CORRECTIONS, (tmp_path / "new.jsonl").read_text().splitlines(), strict=True):
        assert ("cards" in json.loads(line)) != is_released
        if is_released:
            with pytest.raises(wc.RecordError, match="is newer"):
                wc.Record.from_json(line)
        else:
            assert wc.Record.from_json(line).game != wc.load(name)


@pytest.mark.parametrize("name", wc.games())
def test_every_rules_version_has_kept_its_cards(name):
    spec = specs.find(name)
    assert all(spec.released_card_file(version).exists() for version in range(1, spec.rules_version))


def test_data_from_before_an_option_was_added_gets_its_default():
    game = wc.load("tricks_and_wits", players=3)
    state = wc.play(game, "random", seed=1)
    fields = json.loads(state.record().to_json()) | {"options": {"players": 3}}
    assert wc.Record.from_json(json.dumps(fields)) == state.record()
    assert restore_game(type(game), 1, json.dumps({"players": 3, "cards": game.cards})) == game

    reference = wc.reference.load(game.name, players=3).new_state(history=state.history())
    reference.game.options = {"players": 3}
    restored = pickle.loads(pickle.dumps(reference))
    assert (restored.game.options, restored.winners()) == (game.options, state.winners())


def test_a_report_is_stored_with_its_version(monkeypatch):
    report = wc.simulate(wc.SchokoHexe(), 10, seed=1)
    assert vars(pickle.loads(pickle.dumps(report))) == vars(report)
    with monkeypatch.context() as later:
        later.setattr("witchcore.arena.report._FORMAT", 99)
        newer = pickle.dumps(report)
    with pytest.raises(wc.RecordError, match="format 99 is newer"):
        pickle.loads(newer)


def test_fixtures_are_written_once_and_never_for_version_1(tmp_path):
    write_fixtures.main(["schoko_hexe", "2"], tmp_path)
    for version in ("1", "2"):
        with pytest.raises(SystemExit):
            write_fixtures.main(["schoko_hexe", version], tmp_path)
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert written == {f"v2/schoko_hexe.{ending}" for ending in ("json", "jsonl", "pickle", "save", "toml")}
