"""Fuzz the bytes in a pickled state, view, batch or program: they give a `RecordError`, or one that works.

Fuzzed bytes are never unpickled, since a pickle can run any code. They go to the function that it would call.
"""

import contextlib
import random
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import check_message, fuzz, play, sample_games, wc


def originals() -> Iterator[object]:
    """Yield states, views and batches of every game, from its start to its end, and each stored program."""
    for game in sample_games():
        if game.rules_digest:
            yield from [game] * 4
        for steps in (0, 3, 20, 60, 150):
            state = play(game.new_state(1), steps)
            view = state.view(steps % game.players)
            yield from (state, view, view.sample(1), play(game.new_state(1, chance="manual"), steps))
        for opponents in (None, "random"):
            env = wc.VecEnv(game, 2, seed=1, opponents=opponents, threads=1)
            batch = env.reset()
            for _ in range(30):
                batch = env.step(batch.masks.argmax(axis=1))
            yield env


def is_replayed(original: object) -> bool:
    """Tell whether it is stored as steps from the deal, which are checked whatever their checksum says."""
    if isinstance(original, wc.State):
        with contextlib.suppress(wc.RecordError):
            return bool(original.record())
    return isinstance(original, wc.VecEnv)


REDUCED: list[Any] = [(*original.__reduce__()[:2], is_replayed(original)) for original in originals()]
NEVER_RESET = wc.VecEnv(wc.SchokoHexe(), 1).__reduce__()[1][-1]


def mutated(blob: bytes, rng: random.Random) -> bytes:
    """Make a few small edits. Most keep the length, as those get deepest into the decoder."""
    data = bytearray(blob)
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        at = rng.randrange(len(data) + 1)
        near = (sum(data[at : at + 1]) + rng.choice((-1, 1))) % 256
        byte = bytes([rng.choice((near, near, 0, 1, 127, 255, rng.randrange(256)))])
        edits = [(1, byte), (1, b""), (0, byte), (8, b"\xff" * 8), (len(data), b"")]
        length, replacement = rng.choices(edits, weights=(16, 1, 1, 1, 1))[0]
        data[at : at + length] = replacement
    return bytes(data)


def use_view(view: wc.View[Any]) -> None:
    """Read everything that a view gives, and play on from a sample of it."""
    for read in (str, hash, wc.View.observation, wc.View.key, wc.View.events, wc.View.to_dict):
        read(view)
    if view.legal_actions():
        bot = wc.bots.Heuristic(seed=0) if view.game.has_heuristic else wc.bots.Mcts(2, seed=0)
        assert bot(view) in view.legal_actions()
    sample = view.sample(0, chance="manual")
    assert sample.view(view.seat) == view
    play(sample)


def use(restored: object) -> None:
    """Put a restored object to work."""
    if isinstance(restored, wc.Game):
        use(restored.new_state(0))
    elif isinstance(restored, wc.View):
        use_view(restored)
    elif isinstance(restored, wc.State):
        str(restored), restored.history()
        for seat in range(restored.game.players):
            use_view(restored.view(seat))
        restored.playouts(1, seed=0, threads=1)
        play(restored)
    else:
        assert isinstance(restored, wc.VecEnv)
        # Damage can leave the valid pickle of a batch that was never reset.
        if restored.__reduce__()[1][-1] == NEVER_RESET:
            restored.reset()
        for lane in range(len(restored)):
            use(restored.state(lane))
        restored.step([restored.state(lane).legal_actions()[0] for lane in range(len(restored))])
        restored.reset()


def restore_damaged(data: bytes, _path: Path) -> None:
    """Damage one pickle's bytes, and restore it with the old checksum. Steps also get a right one.

    libFuzzer sees no coverage inside the extension and would drop most pickles from its corpus. So its input
    only seeds the choice of a pickle and of the damage.
    """
    rng = random.Random(data)
    restore, arguments, replayed = rng.choice(REDUCED)
    (blob,) = (argument for argument in arguments if isinstance(argument, bytes))
    body = mutated(blob[:-4], rng)
    resealed = body + zlib.crc32(body).to_bytes(4, "little")
    for damaged in (body + blob[-4:], resealed) if replayed else (body + blob[-4:],):
        try:
            restored = restore(*(damaged if argument is blob else argument for argument in arguments))
        except wc.RecordError as error:
            check_message(error)
        else:
            # A program is compressed, and a few of those bits mean nothing.
            is_same = isinstance(restored, wc.Game) and zlib.decompress(damaged) == zlib.decompress(blob)
            assert damaged == resealed or is_same, "a wrong checksum was accepted"
            use(restored)


if __name__ == "__main__":
    # Inputs that shrank to a byte or two would repeat the same few seeds.
    fuzz(restore_damaged, [random.Random(0).randbytes(64)], "-reduce_inputs=0")
