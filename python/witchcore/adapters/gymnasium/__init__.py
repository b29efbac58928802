"""The games as Gymnasium environments, in which one learner plays against bots.

Importing this module registers each game, as in `gymnasium.make("witchcore/schoko_hexe-v1", players=3)`.
"""

from typing import Any, SupportsIndex

from witchcore import Game, games
from witchcore.adapters import _registry, _rendering
from witchcore.adapters._arguments import as_game
from witchcore.adapters._rendering import RenderMode
from witchcore.bots import Bots
from witchcore.tools import needs_extra

with needs_extra("gymnasium", __name__):
    from gymnasium.envs.registration import EnvSpec, register
    from gymnasium.vector import AutoresetMode

    from witchcore.adapters._episodes import DEFAULT_OPPONENTS, Episodes, Illegal, Outcome
    from witchcore.adapters.gymnasium.single import GameEnv
    from witchcore.adapters.gymnasium.vector import GameVectorEnv

__all__ = ["GameEnv", "GameVectorEnv", "env", "vector_env"]

# Pickles then name this module, and the files behind it stay free to move.
GameEnv.__module__ = GameVectorEnv.__module__ = Episodes.__module__ = Outcome.__module__ = __name__

# Stored specs name these functions, so they keep their names and arguments.
_ENTRY_POINTS: dict[str, Any] = {
    "entry_point": f"{__name__}:env",
    "vector_entry_point": f"{__name__}:_make_vec",
}


def env(
    game: Game[Any] | str,
    opponents: Bots = DEFAULT_OPPONENTS,
    *,
    seat: SupportsIndex | None = None,
    illegal: Illegal = "lose",
    render_mode: RenderMode | None = None,
    **options: Any,
) -> GameEnv:
    """Make an environment in which the learner plays `seat`, or by default the next seat in each game.

    An illegal action ends the game with the lowest return, or with `illegal="raise"` is refused.
    `options` are the game's, as in `load`.
    """
    episodes = Episodes(as_game(game, options), 1, opponents, seat=seat, illegal=illegal)
    made = GameEnv(episodes, render_mode)
    made.spec = _spec(episodes, illegal=illegal, render_mode=render_mode)
    return made


def vector_env(
    game: Game[Any] | str,
    n: SupportsIndex,
    opponents: Bots = DEFAULT_OPPONENTS,
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    seat: SupportsIndex | None = None,
    illegal: Illegal = "lose",
    threads: SupportsIndex | None = None,
    render_mode: RenderMode | None = None,
    max_episode_steps: SupportsIndex | None = None,
    **options: Any,
) -> GameVectorEnv:
    """Make `n` environments like `env`'s that step in one native call.

    `max_episode_steps` truncates a game after that many of the learner's moves, as `TimeLimit` does.
    """
    episodes = Episodes(as_game(game, options), n, opponents, seat=seat, illegal=illegal, threads=threads)
    made = GameVectorEnv(episodes, autoreset_mode, render_mode, max_episode_steps)
    made.spec = _spec(
        episodes,
        illegal=illegal,
        render_mode=render_mode,
        num_envs=made.num_envs,
        autoreset_mode=made.autoreset_mode.value,
        threads=None if threads is None else int(threads),
        max_episode_steps=made.max_episode_steps,
    )
    return made


def _make_vec(num_envs: int, **arguments: Any) -> GameVectorEnv:
    return vector_env(n=num_envs, **arguments)


def _spec(episodes: Episodes, **arguments: Any) -> EnvSpec:
    """Describe an environment, so that Gymnasium's tools can name it, store it and make another like it."""
    game = episodes.game
    # No name finds a user's own game, so its spec holds the game itself.
    arguments |= (
        {"game": game} if game.rules_digest else {"game": game.name, **_registry.changed_options(game)}
    )
    arguments |= {"opponents": episodes.opponents, "seat": episodes.lanes.seat}
    return EnvSpec(_registry.env_id(game.name), kwargs=arguments, **_ENTRY_POINTS)


def _register() -> None:
    # `gymnasium.make` reads an entry point's render modes to offer the modes that end in "_list".
    vars(env)["metadata"] = _rendering.metadata()
    for name in games():
        register(_registry.env_id(name), kwargs={"game": name}, **_ENTRY_POINTS)


_register()
