"""An observation holds all that the table shows, with seats counted from the viewer."""

import math

import numpy as np

import witchcore as wc
from games.witchs_brew.brewing import ROLES
from support.positions import some_views, spread, whole_game

INGREDIENTS = ("cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts")


def field(view, name):
    where = view.game.observation_layout[name]
    return view.observation()[where.slice].reshape(where.shape).tolist()


def flags(choices, *chosen):
    return [int(choice in chosen) for choice in choices]


def named(game, verb):
    """Give the words that follow `verb` among the game's steps, in the order of their ids."""
    return [name.split()[1] for name in (*game.outcomes, *game.actions) if name.startswith(f"{verb} ")]


def schoko_hexe(view, table, seats):
    yield "deck", list(table.deck.values())
    yield "safe", [list(table.safe[seat].values()) for seat in seats]
    yield "held", list(table.held.values())
    if view.game.options["trading"]:
        yield "offer_give", flags(INGREDIENTS, table.offer and table.offer.give)
        yield "offer_get", flags(INGREDIENTS, table.offer and table.offer.get)
        assert table.offer is None or table.offer.seat == view.current_player


def witchs_brew(view, table, seats):
    yield "goods", [[min(255, count) for count in table.goods[seat].values()] for seat in seats]
    for name in ("points", "hand_sizes"):
        yield name, [getattr(table, name)[seat] for seat in seats]
    for name in ("played", "passed"):
        yield name, [flags(ROLES, *getattr(table, name)[seat]) for seat in seats]
    yield "hand", flags(ROLES, *table.hands[view.seat])
    yield (
        "cauldrons",
        [
            [len(left), *left[0].cost.values(), *left[0][1:]] if left else [0] * 6
            for left in table.cauldrons.values()
        ],
    )
    yield "shelves", [[len(left), *left[0]] if left else [0] * 4 for left in table.shelves.values()]
    yield "piles", list(table.piles.values())
    yield from (("ravens", [table.ravens]), ("set_number", [table.set_number]))
    spells, order = named(view.game, "spell"), {spell: i for i, spell in enumerate(table.spells_seen, 1)}
    yield "spell", flags(spells, table.spell)
    yield "spells_seen", [order.get(spell, 0) for spell in spells]
    yield "role", flags(ROLES, table.role)
    yield from (("leader", flags(seats, table.leader)), ("holder", flags(seats, table.holder)))
    yield "eased", flags(seats, *table.eased)
    if view.game.options["barred_roles"]:
        yield "barred", flags(ROLES, *table.barred)


def tricks_and_wits(view, table, seats):
    kinds, numbers = named(view.game, "card")[:6], range(1, 37)
    slots = {
        f"center {row}{i + 1}": cards[i : i + 1] for row, cards in table.center.items() for i in range(5)
    }
    slots |= {f"seat {seat} card {i + 1}": table.stashes[seat][i : i + 1] for seat in seats for i in range(3)}
    yield "cards", [flags(kinds, *(card[0].kinds if card else ())) for card in slots.values()]
    yield "marked", [bool(card) and card[0].marked for card in slots.values()]
    yield "chosen", flags(slots, table.chosen)
    yield "removed", flags(kinds[3:], *table.removed)
    yield "round", [table.round]
    yield "witches", [view.game.teams[seat] for seat in seats]
    yield "hand", flags(numbers, *table.hands[view.seat])
    yield "played", [table.played[seat] or 0 for seat in seats]
    yield "spent", flags(numbers, *table.spent)
    yield "turn", flags(seats, table.turn)
    # While a verb is being chosen, the field holds those on offer.
    if not view.decision or view.decision.kind != "verb":
        yield "verb", flags(("mark", "peek", "reveal", "shuffle", "push", "swap", "take"), table.verb)
    if view.game.options["talk"]:
        claims = [table.claims[seat] for seat in seats]
        yield (
            "claims",
            [[1 + kinds.index(c.kind), 1 + list(slots).index(c.slot)] if c else [0, 0] for c in claims],
        )


def brew_and_fool(view, table, seats):
    for name in ("cauldrons", "known"):
        yield name, [list(getattr(table, name)[seat].values()) for seat in seats]
    for name in ("discards", "deck_at_most"):
        yield name, list(getattr(table, name).values())
    yield "hand_sizes", [table.hand_sizes[seat] for seat in seats]
    yield "played", [flags(named(view.game, "play"), table.played[seat]) for seat in seats]
    yield from (("round", [table.round]), ("deck_size", [table.deck_size]))
    yield from (("royal", flags(seats, table.royal)), ("target", flags(seats, table.target)))
    yield "casting", flags(seats, *table.casting)


FIELDS = {game.__name__: game for game in (schoko_hexe, witchs_brew, tricks_and_wits, brew_and_fool)}


def test_the_layout_tiles_the_observation(game):
    end = 0
    for where in game.observation_layout.values():
        assert (where.slice.start, where.slice.stop) == (end, end + math.prod(where.shape))
        end = where.slice.stop
    observation = game.new_state(0).view().observation()
    assert (observation.shape, observation.dtype) == ((end,), np.uint8)
    assert end == game.observation_size


def test_each_field_is_the_table_counted_from_the_viewer(game):
    for _, view in some_views(game, 160):
        seats = [(view.seat + k) % game.players for k in range(game.players)]
        kind, remaining = view.decision or (None, 0)
        assert field(view, "to_move") == flags(seats, view.current_player)
        assert field(view, "decision") == flags(game.decision_kinds, kind)
        assert field(view, "remaining") == [remaining]
        for name, expected in FIELDS[game.name](view, view.table, seats):
            assert field(view, name) == expected, name


def test_views_that_differ_have_different_observations_and_keys(game):
    """The positions one step from a common parent are as alike as different positions get."""
    by_observation, by_key = {}, {}
    for number, state in enumerate(spread(whole_game(game, 0), 60)):
        for action in spread(state.legal_actions(), 8):
            child = state.clone()
            child.apply(action)
            view = child.view(number % game.players)
            shown = (view.table, view.current_player, view.decision, view.legal_actions())
            assert by_observation.setdefault((view.seat, view.observation().tobytes()), shown) == shown
            assert by_key.setdefault(view.key(), shown) == shown
    assert len(by_observation) > 20


def test_counts_stop_at_255():
    def hoard_red(view):
        names = view.legal_names()
        if "use" in names:
            return "use" if field(view, "role")[0] else "skip"
        return names[0]

    view = wc.play(wc.WitchsBrew(players=3, max_sets=260), hoard_red, seed=1).view(0)
    richest = max(range(3), key=lambda seat: view.table.goods[seat]["red"])
    assert view.table.goods[richest]["red"] > 255
    assert (field(view, "goods")[richest][0], field(view, "set_number")) == (255, [255])
