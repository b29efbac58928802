"""What the rules let a seat see of one step, worked out from the true table and never from a `View`."""

from support import HOOKS


def is_secret(game, step):
    return step.split()[0] in HOOKS[game.name].secret_steps


def seen(seat, before, step, after):
    """Give a value that is equal for two steps if, and only if, they look alike to `seat`."""
    game, actor = before.game, before.current_player
    name = step if actor == seat or not is_secret(game, step) else step.split()[0]
    return actor, name, after.winners(), HOOKS[game.name].sight(seat, before, step, after)
