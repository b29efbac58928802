"""Write `observations.md` from each game's `observation_layout`: `python docs/observations.py`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import witchcore as wc

PAGE = Path(__file__).with_suffix(".md")
WORDS = tomllib.loads(PAGE.with_suffix(".toml").read_text(encoding="utf-8"))

INTRODUCTION = """\
# Observations

<!-- Written by observations.py. Edit that file, and run it. -->

An observation is a flat uint8 array of what one seat knows, with `game.observation_size` bytes.
`game.unpack` turns one, or an array of them, into records with the fields below. These are `int64` copies,
so differences and products come out right, and `np.asarray` makes a numpy array of them.
`game.observation_layout` gives each field's `slice` and `shape` in the flat array.

```python
import witchcore as wc

game = wc.load("schoko_hexe", players=3)
view = game.new_state(seed=1).view()
deck = game.unpack(view.observation())["deck"]
assert deck.tolist() == list(view.table.deck.values())
```

- Seats are counted clockwise from the viewer. Row 0 of a field by seat is always the viewer's own.
- A *flag* is 0 or 1. A field that names *which* has at most one flag set, and none if nothing applies.
- Counts are not scaled, and stop at 255.
- The shapes are for the options named above each table, and other options change them.

Every observation starts with three fields: which seat is `to_move`, which of `game.decision_kinds` is the
pending `decision`, and how many steps of that kind are `remaining`."""

#: The fields that the introduction explains.
COMMON = ("to_move", "decision", "remaining")


def fullest(name: str) -> dict[str, int | bool | str]:
    """Turn on every flag, and each choice that adds fields, with a number of players that allows them."""
    spec = wc.load(name).spec
    flags = {option.name: True for option in spec.options if isinstance(option.default, bool)}
    players = spec.defaults["players"]
    for rule in spec.needs:
        if rule.option in flags and players not in rule.players:
            players = rule.players[0]
    plain = wc.load(name)
    restricted = {rule.option for rule in spec.needs}
    choices = {
        option.name: choice
        for option in spec.options
        if isinstance(option.default, str) and option.name not in restricted
        for choice in option.choices
        if plain.replace(**{option.name: choice}).observation_size > plain.observation_size
    }
    return {"players": players, **flags, **choices}


def table(game: wc.Game) -> Iterator[str]:
    """Give the lines of one configuration's layout. A field without a meaning is a `KeyError`."""
    meanings = WORDS[game.name]["meanings"]
    yield "| Field | Shape | Holds |"
    yield "|---|---|---|"
    for name, (_, shape) in game.observation_layout.items():
        if name not in COMMON:
            yield f"| `{name}` | {'x'.join(map(str, shape))} | {meanings[name]} |"


def section(name: str) -> Iterator[str]:
    """Give the paragraphs on one game, in the configuration that has every field."""
    plain = wc.load(name)
    options = fullest(name)
    game = plain.replace(**options)
    yield f"## {game.title}"
    yield WORDS[name]["orders"]

    named = ", ".join(f"{option}={value!r}" for option, value in options.items())
    sizes = f"With `{named}`, an observation has {game.observation_size} bytes."
    if added := [f"`{field}`" for field in game.observation_layout if field not in plain.observation_layout]:
        sizes += f"\nThe default game has {plain.observation_size}, and lacks {', '.join(added)}."
    yield sizes
    yield "\n".join(table(game))


def page() -> str:
    """Give the whole page."""
    return "\n\n".join([INTRODUCTION, *(part for name in wc.games() for part in section(name))]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
