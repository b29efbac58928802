"""A game's symmetries, as weights that are tied together.

Swapping two ingredient kinds changes nothing but names, so what a network learns about one should hold for
the other. Every input, hidden unit and output gets a label made of words. A symmetry renames words, and
weights whose ends are renamed into each other stay equal (Ravanbakhsh, Schneider and Póczos, "Equivariance
Through Parameter-Sharing", 2017). The result is still a plain network, and costs nothing extra to run.
"""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witchcore import Game
from witchcore.tools import Symmetry

Label = tuple[object, ...]
#: For each layer, a number for each weight and each bias. Those with one number are tied.
Ties = list[tuple[NDArray[np.int32], NDArray[np.int32]]]


def symmetry_of(game: Game[Any], *, responds: bool = False) -> Symmetry:
    """Give the symmetry of `game`. A best response has none, since its opponents may favor one name."""
    return Symmetry(game.symmetry().widths) if responds else game.symmetry()


def labels(game: Game[Any], symmetry: Symmetry) -> list[list[Label]]:
    """Give the labels of the inputs, of each hidden layer's units, and of the outputs."""
    inputs: list[Label] = []
    for name, field in game.observation_layout.items():
        words = symmetry.axes.get(name, [()] * len(field.shape))
        axes = [[*first, *range(len(first), size)] for first, size in zip(words, field.shape, strict=True)]
        inputs += itertools.product([name], *axes)
    hidden = []
    for layer, width in enumerate(symmetry.widths):
        units: list[Label] = [
            (word, unit)
            for words, counts in symmetry.units
            for word in words
            for unit in range(counts[layer])
        ]
        hidden.append(units + [(unit,) for unit in range(width - len(units))])
    renamed = {word for renaming in symmetry.renamings for word in renaming}
    actions: list[Label] = [
        (verb, rest) if rest in renamed else (verb, *rest.split())
        for verb, _, rest in (name.partition(" ") for name in game.actions)
    ]
    return [inputs, *hidden, actions + [(seat,) for seat in range(game.players)]]


def permutation(labels: Sequence[Label], renaming: Mapping[Any, str]) -> NDArray[np.intp]:
    """Give the place that `renaming` takes each label to."""
    places = {label: place for place, label in enumerate(labels)}
    return np.array([places[tuple(renaming.get(word, word) for word in label)] for label in labels])


def ties(game: Game[Any], symmetry: Symmetry) -> Ties:
    """Give the ties that make a network treat symmetric positions alike."""

    def orbits(*sides: Sequence[Label]) -> NDArray[np.int32]:
        shape = [len(side) for side in sides]
        moves = [np.ix_(*(permutation(side, renaming) for side in sides)) for renaming in symmetry.renamings]
        lowest = np.arange(np.prod(shape)).reshape(shape)
        while any((lowest != lowest[move]).any() for move in moves):
            for move in moves:
                lowest = np.minimum(lowest, lowest[move])
        return np.unique(lowest, return_inverse=True)[1].reshape(shape).astype(np.int32)

    return [
        (orbits(below, above), orbits(above)) for below, above in itertools.pairwise(labels(game, symmetry))
    ]
