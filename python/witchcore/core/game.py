"""`Game`: a game's options and cards, from which states and playouts start."""

from __future__ import annotations

import copy
import dataclasses
import functools
import inspect
import json
import math
from collections.abc import Iterable, Mapping
from typing import Any, Final, Generic, Literal, NamedTuple, NoReturn, Self, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike

from witchcore._base import checks, hooks
from witchcore._base.checks import check_version
from witchcore._base.errors import OptionError, RecordError
from witchcore._base.exports import pickled_from
from witchcore._base.frozen import FrozenMap
from witchcore._core import Engine, State, game_numbers
from witchcore.core import fields, specs
from witchcore.core.players import Bots, as_players
from witchcore.core.playouts import Playouts, play_rows
from witchcore.core.seating import Plan, Seating
from witchcore.core.table import TableT

#: What `current_player` is at a chance step, and at the end.
CHANCE: Final = -1
TERMINAL: Final = -4


@pickled_from("witchcore._stored")
class Field(NamedTuple):
    """Where a field lies in an observation: `observation[field.slice].reshape(field.shape)`."""

    slice: slice
    shape: tuple[int, ...]


@pickled_from("witchcore")
class Game(Generic[TableT]):
    """A game with its options and cards: immutable, hashable and picklable. Make one with `load`."""

    #: The name that `load` takes, and the name on the box.
    name: str
    title: str
    players: int
    #: Every option, defaults included.
    options: Mapping[str, Any]
    rules_version: int
    #: What tells one version of your own rules from another, or `None` for a built-in game.
    rules_digest: str | None = None
    #: Each seat's team, or its own number where there are no teams.
    teams: tuple[int, ...]
    #: The names of the decisions and of the chance outcomes, by id.
    actions: tuple[str, ...]
    outcomes: tuple[str, ...]
    #: What `view.decision.kind` can be, in the order of the observation's `decision` field.
    decision_kinds: tuple[str, ...]
    #: The ways in which a game can end, one of which is `state.ending`.
    endings: tuple[str, ...]
    #: The lowest and the highest payoff, or `None` if every game just has winners.
    payoff_range: tuple[int, int] | None
    #: No return lies outside it. It spans the payoffs and -1 to 1, since a game may also end without any.
    return_range: tuple[int, int]
    #: Whether the `heuristic` bot can play. If not, `mcts` plays its rollouts at random.
    has_heuristic: bool
    #: No game is longer than these.
    max_decisions: int
    max_chance_steps: int
    observation_size: int
    observation_layout: Mapping[str, Field]

    # The class of one game sets these two, and may override `_parts`. Nothing is looked up by its name.
    _spec: specs.Spec
    _table_type: type[TableT]
    _observation_dtype: np.dtype[Any]
    _setup: specs.Setup
    _engine: Engine
    _identity: tuple[str, str]

    def __init_subclass__(cls, **options: Any) -> None:
        """Refuse a subclass that seems to change the game, since the engine would play on without it."""
        super().__init_subclass__(**options)
        if not hasattr(cls, "_spec"):
            raise TypeError(
                f"{cls.__name__} cannot derive from Game itself, which has no rules. "
                "Derive from the class of one game, such as SchokoHexe, or from witchcore.rules.Rules"
            )
        built_in = _built_in_class(cls)
        for name in (*Game.__annotations__, "cards", "new_state", "playouts", "unpack"):
            if inspect.getattr_static(cls, name, None) is not inspect.getattr_static(built_in, name, None):
                raise TypeError(
                    f"{cls.__name__} cannot override {name}, since runs and VecEnv would not use it. Change "
                    "a game by its options and cards, and start from another position with state.playouts"
                )

    def __new__(cls, *args: object, **options: Any) -> Self:
        """Check the options before a subclass's signature does, to suggest a spelling for a wrong one."""
        if cls is Game:
            raise TypeError("make a game with witchcore.load, or with the class of that game")
        if cls.__init__ is _built_in_class(cls).__init__:
            cls._spec.complete_options({name: options[name] for name in options if name != "cards"})
        return super().__new__(cls)

    def __init__(self, cards: specs.Cards | None, options: Mapping[str, object]) -> None:
        setup = specs.resolve(self._spec, cards, options)
        names = [field.name for field in dataclasses.fields(self._table_type)]
        self._adopt(setup, Engine(setup.name, setup.to_json(), self._table_type, names))

    def _adopt(self, setup: specs.Setup, engine: Engine) -> None:
        layout = {
            name: Field(slice(start, start + math.prod(shape)), tuple(shape))
            for name, start, shape in engine.observation_fields
        }
        vars(self).update(
            title=setup.title,
            players=len(engine.teams),
            options=FrozenMap(setup.options),
            rules_version=setup.rules_version,
            teams=tuple(engine.teams),
            actions=tuple(engine.actions),
            outcomes=tuple(engine.outcomes),
            decision_kinds=tuple(engine.step_kinds),
            endings=tuple(engine.endings),
            payoff_range=engine.payoff_range,
            return_range=engine.return_range,
            has_heuristic=engine.has_heuristic,
            max_decisions=engine.max_decisions,
            max_chance_steps=engine.max_chance_steps,
            observation_size=engine.observation_size,
            observation_layout=FrozenMap(layout),
            _observation_dtype=np.dtype([(name, np.uint8, shape) for name, (_, shape) in layout.items()]),
            _setup=setup,
            _engine=engine,
            _identity=(setup.name, setup.to_json()),
        )

    @property
    def cards(self) -> dict[str, Any]:
        """A copy of the cards in force, in the card file's shape, with each table's label under `sources`."""
        return copy.deepcopy({**self._setup.cards, "sources": self._setup.sources})

    @property
    def card_notes(self) -> Mapping[str, str]:
        """For each table of `cards`, one line on where it comes from."""
        return FrozenMap(self._setup.notes)

    def card_file(self) -> str:
        """Give the text of a commented card file that reads back to `cards`."""
        return specs.to_toml(self._spec, self._setup)

    @property
    def spec(self) -> specs.Spec:
        """The game's declaration: its `summary`, its `options` with their limits, and what they need."""
        return self._spec

    @property
    def turn_name(self) -> str:
        """What `Report.mean_turns` counts: `"turn"`, `"round"` or `"set"`."""
        return self._spec.turn_name

    @property
    def setting(self) -> str:
        """What results on this game hold for: its seats, its changed options, and any unofficial cards."""
        parts = [f"{self.players} players"]
        for option in self._spec.options:
            if option.name != "players" and (value := self.options[option.name]) != option.default:
                parts.append(option.name if value is True else f"{option.name} {value}")
        labels = self._setup.sources.values()
        return ", ".join(parts + [f"{label} cards" for label in ("custom", "stand-in") if label in labels])

    @property
    def rules_text(self) -> str:
        """The rules in plain words, with the game's terms: enough to play by, together with a prompt."""
        return self.guide().rules_text()

    def guide(self) -> hooks.Guide:
        """Give a new guide, which puts this game into words."""
        return self._parts().guide(self)

    def symmetry(self) -> hooks.Symmetry:
        """Give the renamings that leave this game as it is. Changed cards may favor a name, so leave none."""
        symmetry = self._parts().symmetry(self)
        return hooks.Symmetry(symmetry.widths) if self._setup.custom else symmetry

    @staticmethod
    def _parts() -> hooks.Parts:
        """Give the words, picture, symmetry and reference, which are loaded only when they are asked for."""
        return hooks.Parts()

    def replace(self, **options: Any) -> Self:
        """Give this game with some options changed. `cards=` starts from the built-in cards, as in `load`."""
        return type(self)(**{**self.options, "cards": self._setup.cards, **options})

    def new_state(
        self,
        seed: SupportsIndex | None = None,
        *,
        chance: Literal["auto", "manual"] = "auto",
        history: Iterable[str] = (),
    ) -> State[TableT]:
        """Start a game, and play the steps of `history` first, chance included.

        With `chance="auto"` the seed settles every chance step, and with `"manual"` the game stops at each.
        """
        return Engine.new_state(self, seed, chance, history)

    def playouts(
        self,
        n: SupportsIndex,
        *,
        seed: SupportsIndex | None = None,
        start: SupportsIndex = 0,
        bots: Bots | None = None,
        threads: SupportsIndex | None = None,
    ) -> Playouts[TableT]:
        """Play games `start` to `start + n - 1` of the run that has `seed`: by default, at random."""
        opening = self.new_state(0, chance="manual")
        return opening.playouts(n, seed=seed, start=start, bots=bots, threads=threads)

    def unpack(self, observations: ArrayLike) -> Any:
        """Give one observation, or an array of them, as records whose fields are int64.

        The fields have the names and shapes of `observation_layout`, as in `game.unpack(batch)["hand"]`.
        """
        array = np.asarray(observations)
        if array.dtype != np.uint8:
            raise TypeError(f"observations must be an array of uint8, not of {array.dtype}")
        if array.shape[-1:] != (self.observation_size,):
            raise OptionError(
                f"an observation has {self.observation_size} bytes, and these have the shape {array.shape}"
            )
        return fields.unpack(array, self._observation_dtype)

    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{type(self).__name__}({options}{', cards=<custom>' * self._setup.custom})"

    def __reduce__(self) -> tuple[Any, ...]:
        # The cards are stored whole, so a pickle outlives a change to the built-in ones.
        stored = (type(self), self.rules_version, self._identity[1])
        if type(self) is _built_in_class(type(self)):
            return restore_game, stored
        added = {name: value for name, value in vars(self).items() if name not in Game.__annotations__}
        return restore_derived_game, stored, added

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Game cannot be changed; use replace()")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Game cannot be changed; use replace()")


def play(
    game: Game[TableT], bots: Bots | None, *, seed: SupportsIndex | None = None, start: SupportsIndex = 0
) -> State[TableT]:
    """Play game `start` of the run that has `seed`, and give its finished `State`."""
    checks.require_game(game)
    number, seed = game_numbers(start, 1)[0], checks.seed(seed)
    with Seating(game.new_state(0, chance="manual"), as_players(bots, game.players)) as seating:
        return play_rows(seating, Plan(seed, number, 1), keep=True).replay(0)


@pickled_from("witchcore._stored")
def restore_game(game_type: type[Game[TableT]], rules_version: int, setup: str) -> Game[TableT]:
    """Make a game from its pickle. Pickles name this function, so it keeps its name and arguments."""
    # The pickle holds its cards, so it is the same game under any later rules version.
    check_version("the pickle's rules version", rules_version, game_type._spec.rules_version)
    try:
        game: Game[TableT] = _loaded(cast(Any, game_type), setup)
    except (TypeError, ValueError) as error:
        raise RecordError(f"the pickle is damaged: {error}") from error
    return game


@functools.lru_cache(maxsize=16)
def _loaded(game_type: Any, setup: str) -> Any:
    """Every pickled state and view holds its game, which takes far longer to load than they do."""
    return game_type(**json.loads(setup))


@pickled_from("witchcore._stored")
def restore_derived_game(game_type: type[Game[TableT]], rules_version: int, setup: str) -> Game[TableT]:
    """Make a game of a user's own class, whose `__init__` may take anything. Pickles name this too."""
    game = object.__new__(game_type)
    vars(game).update(vars(restore_game(_built_in_class(game_type), rules_version, setup)))
    return game


def _built_in_class(game_type: type[Game[TableT]]) -> type[Game[TableT]]:
    return next(base for base in game_type.__mro__ if "_spec" in vars(base))
