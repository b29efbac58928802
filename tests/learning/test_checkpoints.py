"""What `wc.train` and `witchcore train` write, and that they lose no file."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import witchcore as wc
from witchcore.bots import Network
from witchcore.cli import main
from witchcore.training import Settings

SMALL = Settings(lanes=64, horizon=32, minibatch=512)
SCHOKO, BOXED = wc.SchokoHexe(), wc.SchokoHexe(cards={"deck": {"witch": 10}})


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, game):
    Network.from_layers(Network().layers(SCHOKO), game=game).save(name)
    return Path(name).read_bytes()


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("start", ["box", "./box", "network:box", "link"])
def test_the_command_refuses_to_retrain_its_start_for_other_cards(start, capsys):
    saved("box", BOXED)
    os.symlink("box", "link")
    before = files()
    assert main(["train", "schoko_hexe", "--start", start, "--out", "box"]) == 2
    message = capsys.readouterr().err
    assert "trained with other cards" in message
    assert "--overwrite" in message
    assert files() == before


def test_the_function_refuses_that_too_however_it_gets_its_start():
    before = {"box": saved("box", SCHOKO)}
    for start in ("box", Network("box")):
        with pytest.raises(wc.OptionError, match=r"box would be retrained.*other cards"):
            wc.train(BOXED, steps=1, start=start, checkpoint="box")
    assert files() == before


def test_a_file_with_the_name_of_the_shipped_network_is_not_its_start(capsys):
    Path("network").write_text("notes")
    assert main(["train", "schoko_hexe", "--start", "network", "--out", "network"]) == 2
    assert "exists" in capsys.readouterr().err


def test_with_overwrite_the_old_file_is_kept_and_named(capsys):
    name, copy = "box.safetensors.gz", "box.1.safetensors.gz"
    old = saved(name, BOXED)
    assert main(["train", "schoko_hexe", "--start", name, "--out", name, "--overwrite", "--steps", "1"]) == 0
    assert f"kept as {copy}" in capsys.readouterr().out
    assert files().keys() == {name, copy}
    assert files()[copy] == old
    assert wc.play(SCHOKO, f"network:{name}", seed=1).is_terminal
    assert wc.play(BOXED, f"network:{copy}", seed=1).is_terminal


def test_each_run_keeps_what_it_replaces_once():
    Path("my.safetensors").write_text("notes")
    wc.train(SCHOKO, steps=1, checkpoint="my.safetensors", settings=SMALL)
    first = files()["my.safetensors"]
    wc.train(SCHOKO, steps=1, start="my.safetensors", checkpoint="my.safetensors", settings=SMALL)
    kept = files()
    assert kept.pop("my.safetensors") != first
    assert kept == {"my.1.safetensors": b"notes", "my.2.safetensors": first}


def test_a_file_that_cannot_be_kept_is_not_replaced():
    # The copy's name would be too long.
    name = "n" * os.pathconf(".", "PC_NAME_MAX")
    before = {name: saved(name, SCHOKO)}
    with pytest.raises(wc.RecordError, match="cannot be written"):
        wc.train(SCHOKO, steps=1, start=name, checkpoint=name, settings=SMALL)
    assert files() == before


def test_the_command_saves_on_ctrl_c_and_goes_on(capsys):
    out = "my net.safetensors"
    words = ["train", "schoko_hexe", "--out", out]
    command = [sys.executable, "-m", "witchcore", *words, "--steps", "1e9"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert "Schoko-Hexe" in process.stdout.readline()
        assert "32,768 steps" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert f"--start '{out}' --steps" in process.stdout.read()
    assert process.returncode == 130
    assert main(words) == 2
    assert "--start" in capsys.readouterr().err
    assert main([*words, "--start", out, "--steps", "1"]) == 0
    runs = json.loads(Network(out).metadata()["training"])
    assert [run["done"] == 1 for run in runs] == [False, True]
    assert wc.play(SCHOKO, f"network:{out}", seed=1).is_terminal
