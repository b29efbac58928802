"""Write a game's stored files for a format version: `PYTHONPATH=tests python THIS_FILE GAME VERSION`."""

import argparse
import json
import pickle
from pathlib import Path

import witchcore as wc
from witchcore.tools import Save


def rest_of(state):
    """The steps that follow when every seat takes its last legal action and then its first, by turns."""
    before = len(state.history())
    while not state.is_terminal:
        state.apply(state.legal_actions()[len(state.history()) % 2 - 1])
    return state.history()[before:]


def write(game, folder):
    """Store one of each thing that users store, and what each must give when it is opened."""
    playouts = game.playouts(3, seed=1)
    finished = playouts.replay(0)
    state = finished.record().replay(steps=len(finished.history()) // 2, seed=2)
    env = wc.VecEnv(game, 2, seed=1, opponents="random")
    env.step(env.reset().masks.argmax(axis=1))
    objects = {
        "game": game,
        "state": state,
        "view": state.view(),
        "sample": state.view().sample(3),
        "table": state.table,
        "record": state.record(),
        "reference": wc.reference.load(game.name, **game.options).new_state(1, history=state.history()),
        "env": env,
        "playouts": playouts,
        "report": wc.simulate(game, 10, seed=1),
        "standings": wc.tournament(game, {"a": "random", "b": "random"}, games=8, seed=1),
        "bot": wc.bots.Mcts(5, seed=1),
    }
    expected = {
        "options": dict(game.options),
        "winners": finished.winners(),
        "table": state.table.to_dict(),
        "rest": rest_of(state.clone())[:60],
        "rest_of_sample": rest_of(objects["sample"].clone())[:60],
        "lanes": [env.state(lane).history() for lane in range(len(env))],
    }
    stem = folder / game.name
    folder.mkdir(exist_ok=True)
    stem.with_suffix(".pickle").write_bytes(pickle.dumps(objects, protocol=4))
    stem.with_suffix(".json").write_text(json.dumps(expected) + "\n")
    stem.with_suffix(".toml").write_text(wc.load(game.name).card_file(), encoding="utf-8")
    wc.write_records(stem.with_suffix(".jsonl"), [finished.record(), state.record()])
    save = Save(state.record(), state.seed, ["human"] + ["random"] * (game.players - 1))
    stem.with_suffix(".save").write_text(f"{save.to_json()}\n")


def main(arguments=None, parent=Path(__file__).parent):
    from support import HOOKS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=wc.games())
    parser.add_argument("version", type=int, help="the number of the folder, from 2")
    args = parser.parse_args(arguments)
    folder, hooks = parent / f"v{args.version}", HOOKS[args.game]
    if args.version < 2 or any(folder.glob(f"{args.game}.*")):
        parser.error(f"the files in {folder.name} are never written again; take the next number")
    write(wc.load(args.game, **hooks.configs[-1] | hooks.short), folder)


if __name__ == "__main__":
    main()
