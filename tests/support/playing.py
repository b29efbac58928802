"""Ways to play, and the lock-step comparison of the back ends."""

import functools
import math
import random

import witchcore
import witchcore.reference
from witchcore._games import catalog
from witchcore.rules import Pile
from witchcore.rules.house import Sight
from witchcore.rules.setting_up import parts_of

CHANCE = -1
TERMINAL = -4


BACK_ENDS = ("core", "reference")


def loader(back_end):
    """Give a back end's `load`."""
    return {"core": witchcore, "reference": witchcore.reference}[back_end].load


# A policy is a function of the legal names and a `random.Random` that gives one of the names.


def uniform(names, rng):
    """Play at random."""
    return rng.choice(names)


def preferring(*prefixes):
    """Make a policy that plays a name with the earliest of `prefixes` on offer, or else at random."""

    def policy(names, rng):
        for prefix in prefixes:
            if preferred := [name for name in names if name.startswith(prefix)]:
                return rng.choice(preferred)
        return rng.choice(names)

    return policy


def quirky(seed):
    """Make a policy with strong, arbitrary likes and dislikes, which goes where random play seldom does."""

    @functools.cache
    def liking(name):
        return math.prod(random.Random(f"{seed} {word}").choice((1, 5, 25)) for word in name.split())

    return lambda names, rng: rng.choices(names, [liking(name) for name in names])[0]


def walk(state, policy=uniform, seed=0):
    """Play `state` to its end, yielding it before each step and once more at the end.

    In manual mode the policy chooses the chance outcomes too, whatever their odds.
    """
    rng = random.Random(seed)
    while not state.is_terminal:
        yield state
        state.apply(policy(state.legal_names(), rng))
    yield state


def finish(state, policy=uniform, seed=0):
    """Play `state` to its end, and give it back."""
    for _ in walk(state, policy, seed):
        pass
    return state


def at_chance(game):
    """Give a game at its first chance step, which may come after some decisions."""
    return next(state for state in walk(game.new_state(chance="manual")) if state.current_player == CHANCE)


def snapshot(state):
    """Give all that both back ends tell about the present step, in a form that compares."""
    return {
        "seat": state.current_player,
        "ids": list(state.legal_actions()),
        "names": list(state.legal_names()),
        # Both divide the same two integers, so even the floats are equal.
        "odds": list(state.chance_outcomes()),
        "terminal": state.is_terminal,
        "truncated": state.is_truncated,
        "winners": state.winners(),
        "returns": tuple(round(value, 6) for value in state.returns()),
    }


def table_of(state):
    """Give the game's `Table`. For plain Python, it is made as it is for house rules."""
    if not isinstance(state, witchcore.reference.State):
        return state.table
    rules, piles = state.position, {}
    for name, value in vars(rules).items():
        parts = {(name, key): part for key, part in parts_of(value).items()} | {(name,): value}
        piles |= {path: part for path, part in parts.items() if isinstance(part, Pile)}
    reaches = {card: [] for card in next(iter(piles.values()))._order}
    for number, pile in enumerate(piles.values()):
        for card in pile:
            reaches[card].append(1 << number)
    sight = Sight(None, reaches, {path: 1 << number for number, path in enumerate(piles)})
    return catalog.find(state.game.name)._parts().house.table(rules, sight)


def counts(pile):
    """Give a mapping of counts as a plain dict without its zeros."""
    return {kind: count for kind, count in pile.items() if count}


def faces(cards):
    """Spell a row or stash of Tricks & Wits, with a star for a token: "book mop*"."""
    return " ".join("|".join(sorted(card.kinds)) + "*" * card.marked for card in cards)


def assert_within_bounds(game, history):
    """Fail if a history is longer than the core's `game` says that one can be."""
    actions = set(game.actions)
    decisions = sum(step in actions for step in history)
    assert decisions <= game.max_decisions
    assert len(history) - decisions <= game.max_chance_steps


def replay_on_both(name, options, history, check=None):
    """Replay a whole game on both back ends, and fail where they first differ, or if it is too long.

    `check(core, reference)`, if given, is called with the two states at every step.
    """
    core, reference = (loader(b)(name, **options).new_state(chance="manual") for b in BACK_ENDS)
    for number, step in enumerate([*history, None]):
        try:
            ours, theirs = snapshot(core), snapshot(reference)
            assert ours == theirs, f"the core has {ours}, the reference {theirs}"
            if check:
                check(core, reference)
            if step is None:
                assert core.is_terminal, "the game goes on"
            else:
                action = ours["ids"][ours["names"].index(step)]
                core.apply(action)
                reference.apply(action)
        except Exception as error:
            error.add_note(f"in {name} with {options}, after {list(history[:number])}")
            raise
    assert list(core.history()) == reference.history() == list(history)
    assert_within_bounds(core.game, history)


def lock_step(name, options, seed, *, leader="core", policy=uniform, chance="auto", check=None):
    """Play one game on the `leader` back end, replay it on both, and give the leader's finished state."""
    state = finish(loader(leader)(name, **options).new_state(seed, chance=chance), policy, seed)
    replay_on_both(name, options, state.history(), check)
    return state
