"""Checks that a true table fits what a seat knows, and that it has lost no card."""

from support import HOOKS


def assert_fits(view, truth):
    """Fail if `view` rules out the table `truth`, misstates what is public, or shows another seat's hand."""
    table, hooks = view.table, HOOKS[view.game.name]
    for field in vars(truth).keys() - hooks.partly_hidden:
        assert getattr(table, field) == getattr(truth, field), field
    hooks.fits(view, table, truth)


def assert_conserved(state):
    """Fail if the hidden cards of `state` could not have come out of the box."""
    HOOKS[state.game.name].complete(state.game, state.table)
