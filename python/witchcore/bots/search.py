"""Search that a user's own model guides: `search` for many views at once, and `Search` as a bot."""

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, SupportsIndex, cast

import numpy as np
from numpy.typing import NDArray

from witchcore._base import checks
from witchcore._base.checks import check_version
from witchcore._base.errors import IllegalActionError, OptionError
from witchcore._base.exports import pickled_from
from witchcore._base.grid import Grid
from witchcore._core import Bot as EngineBot
from witchcore._core import View, bot_seed
from witchcore._core import search as search_in_rust
from witchcore.bots import answers
from witchcore.bots.analysis import Analysis, analysis_of
from witchcore.bots.batched import checked_size
from witchcore.bots.built_in import checked_seed
from witchcore.bots.inference import Model, checked_model, weighted
from witchcore.bots.network import Network
from witchcore.core.native import Native, Wrapper

Evaluate = Callable[[NDArray[np.uint8], NDArray[np.bool_]], tuple[Any, Any]]

_MAX_SIMULATIONS = 100_000
# Larger batches keep more trees growing than the cache holds, and need more games to fill them.
_SIZE = 256
_ROWS_SHOWN = 10
_FORMAT = 1


@pickled_from("witchcore")
@dataclass(frozen=True, eq=False, repr=False)
class SearchResult:
    """What `search` has found, with a row for each view. Illegal moves have 0 throughout."""

    #: A column for each action: the improved policy, the mover's expected return, and the simulations.
    weights: NDArray[np.float32]
    values: NDArray[np.float32]
    visits: NDArray[np.int32]
    #: The id of a move to play, which is drawn so that a learner explores.
    actions: NDArray[np.int32]
    seed: int
    _names: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain data, ready for JSON."""
        arrays = ("weights", "values", "visits", "actions")
        return {**{name: getattr(self, name).tolist() for name in arrays}, "seed": self.seed}

    def __len__(self) -> int:
        return len(self.actions)

    def _grid(self) -> Grid:
        rows = [
            [str(row), self._names[id_], f"{self.weights[row, id_]:.1%}", f"{self.values[row, id_]:+.3f}"]
            for row, id_ in enumerate(self.actions[:_ROWS_SHOWN])
        ]
        return Grid(["view", "move", "weight", "value"], rows)

    def _title(self) -> str:
        shown = f", of which the first {_ROWS_SHOWN} are shown" * (len(self) > _ROWS_SHOWN)
        return f"Searches with seed {self.seed}: {len(self):,}{shown}"

    def __repr__(self) -> str:
        return f"{self._title()}\n{self._grid()}"

    def _repr_html_(self) -> str:
        return self._grid().html(self._title())


def search(
    views: Iterable[View[Any]],
    evaluate: Evaluate,
    *,
    simulations: SupportsIndex,
    seed: SupportsIndex | None = None,
    size: SupportsIndex = _SIZE,
    model: Model | None = None,
) -> SearchResult:
    """Search each of `views`, whose seats must be the ones to move, with at most `simulations` for each.

    `evaluate(observations, masks)` gets up to `size` leaves, one row each. It returns `(priors, values)`: a
    weight for each action, and an expected return for each seat, clockwise from the mover. `model` weights
    the sampled worlds, as it does in `View.sample`.
    """
    given = _checked_views(views)
    if not callable(evaluate):
        raise TypeError(f"evaluate must be a function, not {checks.shown(evaluate)}")
    game, seed = given[0].game, View._seed(seed)
    answer = functools.partial(_answer, evaluate, game)
    simulations, size = _checked_simulations(simulations), checked_size(size)
    if network := _checked_model(model):
        given = [weighted(view, network) for view in given]
    *tables, actions = search_in_rust(given, answer, simulations, size, seed)
    weights, values, visits = (table.reshape(len(given), -1) for table in tables)
    return SearchResult(weights, values, visits, actions, seed, tuple(game.actions))


def _checked_views(views: Iterable[View[Any]]) -> list[View[Any]]:
    if not isinstance(views, Iterable):
        raise TypeError(f"views must be a list of Views, not {checks.shown(views)}")
    if not (given := list(views)):
        raise OptionError("views is empty; give one or more")
    for row, view in enumerate(given):
        if not isinstance(view, View):
            raise TypeError(f"views[{row}] must be a View, not {checks.shown(view)}")
        if view.game is not given[0].game and view.game != given[0].game:
            raise OptionError(f"views[{row}] is of {view.game!r}, and the first is of {given[0].game!r}")
        if view.current_player != view.seat:
            cause = "its game is over" if view.is_terminal else f"seat {view.seat} is not to move"
            raise IllegalActionError(f"views[{row}] has no move to search: {cause}")
    return given


def _checked_simulations(simulations: object) -> int:
    return checks.integer("simulations", simulations, 1, _MAX_SIMULATIONS)


def _checked_model(model: object) -> Network | None:
    return None if model is None else checked_model(model)


@pickled_from("witchcore.bots")
class Search(Wrapper):
    """Plays the best move that `witchcore.search` finds. In a run, its batches span many games.

    Each game gives it a seed, to which its own `seed`, if any, is added.
    """

    simulations: int
    seed: int | None
    size: int
    model: Network | None = None
    _settings: ClassVar[Mapping[str, Callable[[Any], Any]]] = {
        **Wrapper._settings,
        "simulations": _checked_simulations,
        "seed": checked_seed,
        "size": checked_size,
        "model": _checked_model,
    }

    def __init__(
        self,
        evaluate: Evaluate,
        *,
        simulations: SupportsIndex,
        seed: SupportsIndex | None = None,
        size: SupportsIndex = _SIZE,
        model: Model | None = None,
    ) -> None:
        super().__init__(evaluate)
        self.simulations, self.seed, self.size = cast(int, simulations), cast(int, seed), cast(int, size)
        self.model = cast(Network, model)

    def analyze(self, view: View[Any]) -> Analysis:
        """Give this bot's opinion of each legal move of the seat of `view`, which must be the one to move."""
        return analysis_of(self, view)

    def _batch_size(self) -> int:
        return self.size

    def _salt_in_a_run(self) -> int:
        return 0 if self.seed is None else bot_seed(self.seed, 0)

    def _native(self, game: Any, salt: int) -> EngineBot:
        answer = functools.partial(_answer, self.function, game)
        weights = None if self.model is None else self.model._weights(game)
        return EngineBot.searching(answer, self.simulations, self.size, weights, salt)

    def __getstate__(self) -> dict[str, Any]:
        return {"format": _FORMAT, "attributes": {**vars(self), "function": self._stored_function()}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version("the bot's format", state["format"], _FORMAT)
        Native.__init__(self)
        vars(self).update(state["attributes"])

    def __repr__(self) -> str:
        seed = "" if self.seed is None else f", seed={self.seed}"
        model = "" if self.model is None else f", model={self.model!r}"
        return f"{type(self).__name__}({self._name}, simulations={self.simulations}{seed}{model})"


def _answer(
    evaluate: Evaluate, game: Any, observations: NDArray[np.uint8], masks: NDArray[np.bool_]
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Ask the model, and give its priors and values as float32."""
    (rows, actions), token = masks.shape, answers.searched.set(game)
    try:
        answer: object = answers.ask(evaluate, observations, masks)
    finally:
        answers.searched.reset(token)
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise TypeError(f"evaluate must return a pair, (priors, values), not {checks.shown(answer)}")
    return (
        _floats(answer[0], (rows, actions), "priors, one for each action,"),
        _floats(answer[1], (rows, game.players), "values, one for each seat,"),
    )


def _floats(answer: Any, shape: tuple[int, int], what: str) -> NDArray[np.float32]:
    array = answers.as_array(answer)
    if array.shape != shape or not answers.is_float(array):
        error = IllegalActionError if array.ndim and array.shape != shape else TypeError
        got = answers.described(answer, array)
        raise error(f"evaluate must return its {what} as floats of the shape {shape}, not {got}")
    # What is too large becomes infinite, and is refused as that.
    with np.errstate(over="ignore"):
        return np.require(array, np.float32, answers.PLAIN)
