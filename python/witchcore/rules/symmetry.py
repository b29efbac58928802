"""How a game states its symmetries, which training uses to learn from one position about many."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Words = Sequence[str]
Renaming = Mapping[str, str]


class Symmetry(NamedTuple):
    """The renamings that leave a game as it is, and hidden layers that they can act on."""

    #: The size of each hidden layer.
    widths: Sequence[int] = (128, 128)
    #: Every symmetry is a combination of these. They rename the words of actions too.
    renamings: Sequence[Renaming] = ()
    #: For fields of the observation, the first words along each axis. The other places are never renamed.
    axes: Mapping[str, Sequence[Words]] = {}
    #: Sets of words, each with how many units of each hidden layer belong to every one of its words.
    units: Sequence[tuple[Words, Sequence[int]]] = ()


def rotating(*cycles: Words) -> Renaming:
    """Give the renaming that takes each word to the next one of its cycle."""
    return {word: cycle[(place + 1) % len(cycle)] for cycle in cycles for place, word in enumerate(cycle)}


def any_order(words: Words) -> list[Renaming]:
    """Give renamings that combine to put `words` in any order."""
    return [rotating(words[:2]), rotating(words)]


def objects(names: Words, *verbs: str) -> list[str]:
    """Give what follows any of `verbs` in `names`: `red` for `take red`."""
    return [name.partition(" ")[2] for name in names if name.partition(" ")[0] in verbs]
