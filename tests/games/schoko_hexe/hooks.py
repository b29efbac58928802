"""What the shared suites need to know about Schoko-Hexe. `support.hooks` explains each field."""

from collections import Counter

from support.hooks import Hooks, Odds
from support.playing import counts, preferring, table_of
from support.strategies import decks
from support.views import flags
from witchcore._games.schoko_hexe import spec

ONE_LONG_DECK = {
    "deck": {"cocoa": 250, "sugar": 1, "milk": 1, "vanilla": 1, "raisins": 1, "hazelnuts": 1, "witch": 0}
}


def amounts(table, legal):
    return [counts(pile) for pile in (table.deck, table.held, *table.safe)]


def conserves(game, states):
    lost, held = Counter(), Counter()
    for state in states:
        if state.is_terminal:
            return
        table, history = table_of(state), state.history()
        turned = Counter(step.split()[1] for step in history if step.startswith("card"))
        assert turned + Counter(table.deck) == Counter(game.cards["deck"])
        if history and history[-1] == "card witch":
            lost += held + Counter(witch=1)
        held = Counter(table.held)
        in_play = sum(map(Counter, table.safe), held)
        if game.options["trading"]:
            assert in_play + lost == turned
        else:
            assert in_play + lost <= turned
            assert all(n <= 1 for safe in table.safe for n in safe.values())


def observed(view, table, seats):
    yield "deck", list(table.deck.values())
    yield "safe", [list(table.safe[seat].values()) for seat in seats]
    yield "held", list(table.held.values())
    if view.game.options["trading"]:
        yield "offer_give", flags(spec.INGREDIENTS, table.offer and table.offer.give)
        yield "offer_get", flags(spec.INGREDIENTS, table.offer and table.offer.get)
        assert table.offer is None or table.offer.seat == view.current_player


HOOKS = Hooks(
    configs=[*({"players": n} for n in (2, 3, 4, 5, 6)), *({"players": n, "trading": True} for n in (5, 6))],
    defaults={"players": 2, "trading": False},
    typical_steps=60,
    compared_games=1000,
    amounts=amounts,
    conserves=conserves,
    rarely_edited={"offer"},
    observed=observed,
    seekers=[preferring("offer", "accept", "stop"), preferring("offer", "refuse", "stop")],
    changes={"cards": decks(spec.INGREDIENTS, ["witch"])},
    odds=Odds({"players": 3}, 300, {"deck card"}),
    stalling=[
        ({"cards": ONE_LONG_DECK}, preferring("card cocoa", "stop")),
        ({}, preferring("offer", "refuse", "stop")),
    ],
)
