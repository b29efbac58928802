"""The record in which each game, in `games/NAME/hooks.py`, tells the shared suites about itself."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class Odds(NamedTuple):
    """Options under which chance is tallied, how many games to play, and the sources that this judges.

    A source is "PLACE VERB". The verb is an outcome's first word. The place is "setup" before any decision,
    "target", "row" or "shuffle" after a decision that begins so, and "deck" after any other.
    """

    options: dict
    games: int
    sources: set[str]


def _nothing(*_):
    """A game without secrets has nothing to add."""


@dataclass(frozen=True, kw_only=True)
class Hooks:
    """A policy is a function of the legal names and a `random.Random`, such as `preferring` makes."""

    # Options

    #: Options that cover every player count, flag and choice. Most shared tests run on each.
    configs: list[dict]
    #: Every option with its default, in order.
    defaults: dict
    #: Whether any configuration has seats that play as a team.
    has_teams: bool = False
    #: The ends of each numeric option, for the soak.
    extremes: list[dict] = field(default_factory=list)
    #: A low length cap and a moderate one, if the game has a cap.
    short: dict = field(default_factory=dict)
    medium: dict = field(default_factory=dict)
    #: A Hypothesis strategy for the cards and for each numeric option.
    changes: dict

    # Playing

    #: About how many steps a random game takes, by which the soak shares out its time.
    typical_steps: int
    #: How many games of the reference are enough to compare its statistics with the core's.
    compared_games: int
    #: Policies that head for what random play seldom reaches.
    seekers: list
    #: Pairs of options that let a game drag on and a policy that drags it, choosing the chance steps too.
    stalling: list
    #: The options and the policy that reach the highest length cap, if the game has one.
    longest: tuple | None = None
    odds: Odds
    #: `amounts(table, legal_names)` gives what both back ends must agree on at a decision.
    amounts: Callable
    #: `conserves(game, states)` follows one game, in manual mode, and fails if a card or good goes missing.
    conserves: Callable
    #: The fields that `state.edit` changes only at steps too rare for random edits to meet.
    rarely_edited: set[str] = field(default_factory=set)

    # Views

    #: `observed(view, table, seats)` yields each field of the observation with the value that it must have.
    observed: Callable
    #: The first words of the steps that some seat does not see, and the kind of decision that is sealed.
    secret_steps: tuple[str, ...] = ()
    sealed: str | None = None
    #: The fields of the table that a view may show less of.
    partly_hidden: set[str] = field(default_factory=set)
    #: `sight(seat, before, step, after)` gives what a step shows a seat, worked out from the true table.
    sight: Callable = _nothing
    #: `fits(view, table, truth)` fails if the view's table rules out the truth, or shows too much of it.
    fits: Callable = _nothing
    #: `complete(game, table)` fails if a true table's hidden cards could not have come out of the box.
    complete: Callable = _nothing
    #: `knows_no_more(view, mine, theirs)` fails if `mine` shows more than `theirs`, apart from own cards.
    knows_no_more: Callable = _nothing
