"""Two-player Schoko-Hexe by plain recursion, as a check of the solver.

A kind is `(left in the deck, safe with the mover, safe with the rival, held)`. Kinds are kept sorted, since
their names do not matter. Every value is the mover's expected return.
"""

import functools


def kinds_of(table, seat):
    mine, theirs = table.safe[seat], table.safe[1 - seat]
    return tuple(sorted((table.deck[k], mine[k], theirs[k], table.held[k]) for k in table.held))


def end_turn(kinds, witches, *, keeping):
    passed_on = ((left, theirs, mine or (held * keeping), 0) for left, mine, theirs, held in kinds)
    return -draw(tuple(sorted(passed_on)), witches)


@functools.cache
def draw(kinds, witches):
    cards = witches + sum(kind[0] for kind in kinds)
    if cards == 0:
        return 0
    total = witches and witches * end_turn(kinds, witches - 1, keeping=False)
    for i, (left, mine, theirs, _) in enumerate(kinds):
        if left:
            drawn = tuple(sorted([*kinds[:i], (left - 1, mine, theirs, 1 - mine), *kinds[i + 1 :]]))
            total += left * choose(drawn, witches)
    return total / cards


@functools.cache
def choose(kinds, witches):
    if all(mine or held for _, mine, _, held in kinds):
        return 1
    return max(draw(kinds, witches), end_turn(kinds, witches, keeping=True))


def action_values(view):
    kinds, witches = kinds_of(view.table, view.seat), view.table.deck["witch"]
    return {"draw": draw(kinds, witches), "stop": end_turn(kinds, witches, keeping=True)}
