"""Changes JSON value by value. Changes to its bytes seldom leave JSON, and so test only the parser."""

import copy
import json
import random
from collections.abc import Callable, Iterator
from typing import Any

import atheris

ODD_VALUES = [None, True, False, 0, 1, -1, 7, 255, 256, 2**31, 2**64, 0.5, "", "x", "\x1b[2J\n", [], {}]


def places(holder: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each list or object within `holder`, with each of its keys."""
    if isinstance(holder, list | dict):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            yield from places(holder[key])


def change(document: Any, rng: random.Random) -> None:
    """Drop, repeat, swap or replace one value."""
    everywhere = list(places(document))
    holder, key = rng.choice(everywhere)
    other_holder, other_key = rng.choice(everywhere)
    value, other = holder[key], copy.deepcopy(other_holder[other_key])
    match rng.randrange(6):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, list):
            holder.insert(key, copy.deepcopy(value))
        case 2:
            # A swap keeps the count of the cards, so many are accepted.
            holder[key], other_holder[other_key] = other, copy.deepcopy(value)
        case 3 if isinstance(value, int):
            holder[key] = not value if isinstance(value, bool) else value + rng.choice([-2, -1, 1, 2])
        case 4:
            holder[key] = copy.deepcopy(rng.choice(ODD_VALUES))
        case _:
            holder[key] = other


def json_after(header: int) -> Callable[[bytes, int, int], bytes]:
    """Give a mutator for inputs that are JSON after so many bytes."""

    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        rng = random.Random(seed)
        if rng.random() < 0.2:
            return atheris.Mutate(data, max_size)
        try:
            document = json.loads(data[header:])
            change(document, rng)
        except (ValueError, IndexError, RecursionError):
            return atheris.Mutate(data, max_size)
        return (data[:header] + json.dumps(document).encode())[:max_size]

    return mutate
