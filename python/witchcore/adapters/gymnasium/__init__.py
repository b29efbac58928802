"""The games as Gymnasium environments, in which one learner plays against bots."""

from typing import Any, SupportsIndex

from witchcore.adapters._extras import needs_extra
from witchcore.adapters._rendering import RenderMode
from witchcore.bots import Bots
from witchcore.game import Game

with needs_extra("gymnasium"):
    from gymnasium.envs.registration import EnvSpec
    from gymnasium.vector import AutoresetMode

    from witchcore.adapters._episodes import Episodes, Illegal
    from witchcore.adapters.gymnasium.single import GameEnv
    from witchcore.adapters.gymnasium.vector import GameVectorEnv

__all__ = ["GameEnv", "GameVectorEnv", "env", "vector_env"]


def env(
    game: Game[Any] | str,
    opponents: Bots = "heuristic",
    *,
    seat: SupportsIndex | None = None,
    illegal: Illegal = "lose",
    render_mode: RenderMode | None = None,
) -> GameEnv:
    """Make an environment in which the learner plays `seat`, or by default the next seat in each game.

    An illegal action ends the game with a reward of -1, or with `illegal="raise"` is refused.
    """
    episodes = Episodes(game, 1, opponents, seat=seat, illegal=illegal)
    made = GameEnv(episodes, render_mode)
    # With a spec, Gymnasium's tools can name the environment and make another like it.
    made.spec = EnvSpec(
        f"witchcore/{made.game.name}-v{made.game.rules_version}",
        entry_point=f"{__name__}:env",
        kwargs={
            "game": made.game,
            "opponents": opponents,
            "seat": seat,
            "illegal": illegal,
            "render_mode": render_mode,
        },
    )
    return made


def vector_env(
    game: Game[Any] | str,
    n: SupportsIndex,
    opponents: Bots = "heuristic",
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    seat: SupportsIndex | None = None,
    illegal: Illegal = "lose",
    threads: SupportsIndex | None = None,
) -> GameVectorEnv:
    """Make `n` environments like `env`'s that step in one native call, in the mode next-step or same-step."""
    episodes = Episodes(game, n, opponents, seat=seat, illegal=illegal, threads=threads)
    return GameVectorEnv(episodes, autoreset_mode)
