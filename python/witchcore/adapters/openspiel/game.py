"""A `Game` as a `pyspiel.Game`."""

import base64
import functools
import json
from collections.abc import Mapping
from typing import Any, NoReturn

import pyspiel

from witchcore import CardFileError, Game, OptionError, RulesError, games
from witchcore.adapters import _registry
from witchcore.adapters._arguments import as_game
from witchcore.adapters.openspiel.observers import InformationStateObserver, ViewObserver
from witchcore.adapters.openspiel.state import SpielState, action_name, refuse_information_state_tensor

# Marks a `cards` parameter that holds the cards themselves, and not a path.
_INLINE = "inline:"
_MOST_ENDS = 10**6


@functools.lru_cache(maxsize=64)
def utility_sum(game: Game[Any]) -> float | None:
    """Give what the returns add up to at every end, if that is certain. Payoffs must all be looked at."""
    if not game.payoff_range:
        return 0.0
    sums, unwalked = set[float](), [(game.new_state(0, chance="manual"), 1)]
    while unwalked:
        state, ways = unwalked.pop()
        steps = state.legal_actions()
        # Bounding this product on every path bounds the ends, and tells a large tree at the first descent.
        ways *= len(steps)
        if state.is_terminal:
            sums.add(round(sum(state.returns()), 6) + 0.0)
        if len(sums) > 1 or ways > _MOST_ENDS:
            return None
        for step in steps:
            child = state.clone()
            try:
                child.apply(step)
            except RulesError:
                return None
            unwalked.append((child, ways))
    return sums.pop()


def game_type(game: Game[Any], total: float | None) -> pyspiel.GameType:
    """Describe a game whose returns add up to `total`."""
    spec, utility = game.spec, pyspiel.GameType.Utility
    players: Any = next(each for each in spec.options if each.name == "players")
    counts = getattr(players, "choices", None) or (players.low, players.high)
    is_namesake = game.rules_digest and spec.name in games(installed=False)
    return pyspiel.GameType(
        short_name=f"witchcore_{'own_' if is_namesake else ''}{spec.name}",
        long_name=spec.title,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        # Even where nothing is hidden, since OpenSpiel's ISMCTS accepts no other kind.
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=utility.GENERAL_SUM if total is None else utility.CONSTANT_SUM if total else utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        min_num_players=min(counts),
        max_num_players=max(counts),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        # A parameter's default sets its type and cannot be `None`, so "" stands for the built-in cards.
        parameter_specification={option.name: option.default for option in spec.options} | {"cards": ""},
    )


def register_game(game: Game[Any]) -> None:
    """Let `pyspiel.load_game` find a game by its short name."""
    loader = functools.partial(SpielGame, game if game.rules_digest else game.name)
    # OpenSpiel lets go of its loaders after Python has shut down, and freeing one then would abort the
    # process. A loader that refers to itself is not freed by that.
    vars(loader)["itself"] = loader
    # What is registered must hold for any options.
    pyspiel.register_game(game_type(game, None if game.payoff_range else 0.0), loader)


class SpielGame(pyspiel.Game):
    """What `pyspiel.load_game` gives. `game` is the witchcore `Game` inside."""

    def __init__(self, name: Game[Any] | str | type[Any], params: Mapping[str, Any] | None = None) -> None:
        given = {key: value for key, value in (params or {}).items() if (key, value) != ("cards", "")}
        if isinstance(cards := given.get("cards"), str) and cards.startswith(_INLINE):
            given["cards"] = _decoded(cards)
        self.game = game = as_game(name, given)
        if game.rules_digest:
            register_game(game)
        # OpenSpiel stores a game, and each state's game, as its parameters. A file could change or go.
        parameters = dict(game.options)
        if cards := _registry.changed_options(game).get("cards"):
            parameters["cards"] = _encoded(cards)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(game.actions),
            max_chance_outcomes=len(game.outcomes),
            num_players=game.players,
            min_utility=game.return_range[0],
            max_utility=game.return_range[1],
            utility_sum=utility_sum(game),
            max_game_length=game.max_decisions,
        )
        super().__init__(game_type(game, utility_sum(game)), info, parameters)

    def new_initial_state(self) -> SpielState:
        """Start a game, before any chance."""
        return SpielState(self, self.game.new_state(0, chance="manual"))

    def deserialize_state(self, text: str) -> Any:
        """Read what a state's `serialize` gave. The pickle of a state names this method."""
        return super().deserialize_state(text)

    def max_chance_nodes_in_history(self) -> int:
        """Give the most chance steps that a game can have."""
        return self.game.max_chance_steps

    def action_to_string(self, player: int, action: int) -> str:
        """Give the name of an action, or of a chance outcome."""
        return action_name(self.game, player, action)

    def information_state_tensor_shape(self) -> NoReturn:
        """Raise, as OpenSpiel's own games without such a tensor do."""
        refuse_information_state_tensor()

    information_state_tensor_size = information_state_tensor_shape

    def make_py_observer(
        self, iig_obs_type: object = None, params: Mapping[str, Any] | None = None
    ) -> InformationStateObserver | ViewObserver | None:
        """Give an observer of all that one seat sees, with or without recall. Any other kind is `None`."""
        if params:
            raise OptionError(f"observers take no parameters, not {', '.join(params)}")
        # Asked for its default observer, OpenSpiel's C++ side passes the parameters in this place.
        if not isinstance(iig_obs_type, pyspiel.IIGObservationType):
            return ViewObserver(self.game)
        if not iig_obs_type.public_info or iig_obs_type.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return InformationStateObserver() if iig_obs_type.perfect_recall else ViewObserver(self.game)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickle would bring back the C++ half alone, without `game`.
        return type(self), (self.game, {})


def _encoded(cards: Mapping[str, Any]) -> str:
    """Spell cards without the commas, brackets and equals signs that structure a game's string."""
    text = json.dumps(cards, separators=(",", ":"))
    return _INLINE + base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def _decoded(parameter: str) -> dict[str, Any]:
    try:
        return {**json.loads(base64.urlsafe_b64decode(parameter.removeprefix(_INLINE) + "=="))}
    except (ValueError, TypeError, RecursionError) as error:
        raise CardFileError(f"the cards in the game's parameters are damaged: {error}") from error
