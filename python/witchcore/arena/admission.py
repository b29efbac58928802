"""What is found out about the entrants before a tournament begins."""

from collections.abc import Mapping
from typing import Any

from witchcore._base.errors import BotError, HostError, IllegalActionError, OptionError
from witchcore._base.progress import Bar
from witchcore.arena.simulation import players_for
from witchcore.bots.built_in import Random
from witchcore.bots.isolation import Isolated
from witchcore.bots.loading import Broken
from witchcore.bots.process import Process
from witchcore.core.game import Game
from witchcore.core.players import Player
from witchcore.core.seat import Seat

_TRIAL_GAMES = 8


def admit(
    game: Game[Any], entrants: Mapping[str, Player], *, is_strict: bool, progress: bool
) -> tuple[dict[str, Player], dict[str, str]]:
    """Give the player of each entrant, and if `is_strict`, apart from those, why the others cannot start."""
    players, causes = dict[str, Player](), dict[str, str]()
    has_programs = any(isinstance(player, Process) for player in entrants.values())
    with Bar("Starting", progress and has_programs) as bar:
        for done, (name, player) in enumerate(entrants.items()):
            bar(done / len(entrants))
            try:
                if isinstance(player, Isolated):
                    player = player.as_built_in(game) or player
                players[name] = _tried(game, player) if is_strict else player
            except HostError:
                raise
            except (BotError, OptionError) as error:
                if is_strict:
                    causes[name] = str(error)
                else:
                    players[name] = player
            except KeyboardInterrupt as interrupt:
                interrupt.add_note(f"The entrant {name!r} was starting.")
                raise
    return players, causes


def _tried(game: Game[Any], player: Player) -> Player:
    """Raise if `player` cannot start. Put it out if it hangs or dies in every trial, which takes long."""
    if isinstance(player, Broken):
        raise BotError(player.cause)
    if not isinstance(player, Process):
        # This refuses a built-in bot that does not fit the game, such as another game's network.
        players_for([player], game)
        return player
    seat, causes = Seat(player), list[str]()
    # An isolated bot has been loaded already. A program shows that it runs by its first answer.
    has_started = isinstance(player, Isolated)
    try:
        for number in range(_TRIAL_GAMES):
            state, place = game.new_state(number), number % game.players
            seat.begin(state.seed, place)
            try:
                while not state.is_terminal:
                    is_its_move = state.current_player == place
                    state.apply((seat.move if is_its_move else Random(number))(state.view()))
                    has_started |= is_its_move
            except HostError:
                raise
            except IllegalActionError:
                return player
            except BotError as error:
                causes.append(str(error))
                if seat.player._has_failed:  # type: ignore[attr-defined]
                    continue
            return player
    finally:
        seat.close()
    if not has_started:
        raise BotError(causes[0])
    return Broken(f"{causes[0]}. It failed in all {_TRIAL_GAMES} trial games, and was not asked again")
