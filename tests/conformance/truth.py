"""Checks that a true table fits what a seat knows, and that it has lost no card."""

from collections import Counter

from support import counts

HOCUS_POCUS = Counter(book=1, special=2, trick=4, broom=2, mop=2, vacuum=2)

#: The fields that a view may show less of.
PARTLY_HIDDEN = {
    "schoko_hexe": set(),
    "witchs_brew": {"hands"},
    "tricks_and_wits": {"center", "stashes", "hands", "played", "spent"},
    "brew_and_fool": {"hands", "known", "played", "deck_at_most"},
}


def face_down(table):
    return [card for cards in (*table.center.values(), *table.stashes) for card in cards]


def assert_fits(view, truth):
    """Fail if `view` rules out the table `truth`, misstates what is public, or shows another seat's hand."""
    table, name = view.table, view.game.name
    for field in vars(truth).keys() - PARTLY_HIDDEN[name]:
        assert getattr(table, field) == getattr(truth, field), field
    if name != "schoko_hexe":
        assert table.hands == tuple(hand if i == view.seat else None for i, hand in enumerate(truth.hands))
    if name == "witchs_brew":
        for hand, size, passed in zip(truth.hands, table.hand_sizes, table.passed, strict=True):
            assert len(hand) == size
            assert not set(hand) & {*passed, *table.barred}
    if name in ("tricks_and_wits", "brew_and_fool"):
        sealed = view.decision and view.decision.kind == "play"
        shown = tuple(card if i == view.seat or not sealed else None for i, card in enumerate(truth.played))
        assert table.played == shown
    if name == "tricks_and_wits":
        is_mixing = view.decision and view.decision.kind == "card"
        assert is_mixing or table.stashes[view.seat] == truth.stashes[view.seat]
        assert set(table.spent) <= set(truth.spent)
        for believed, real in zip(face_down(table), face_down(truth), strict=True):
            assert real.kinds <= believed.kinds
            assert real.marked == believed.marked
    if name == "brew_and_fool":
        # On the true table, `deck_at_most` is the deck itself.
        assert Counter(truth.deck_at_most) <= Counter(table.deck_at_most)
        assert table.known[view.seat] == truth.hands[view.seat]
        for known, hand, size in zip(table.known, truth.hands, table.hand_sizes, strict=True):
            assert Counter(known) <= Counter(hand)
            assert sum(hand.values()) == size


def assert_conserved(state):
    """Fail if the hidden cards of `state` could not have come out of the box."""
    table, game = state.table, state.game
    if game.name == "tricks_and_wits":
        cards = face_down(table)
        # A card that is still being dealt or mixed has no kind yet.
        placed = Counter(kind for card in cards if len(card.kinds) == 1 for kind in card.kinds)
        assert placed + Counter(table.removed) <= HOCUS_POCUS
        assert len(cards) + len(table.removed) == 13 or table.round == 0
        held = [number for hand in table.hands for number in hand]
        assert len({*held, *table.spent}) == len(held) + len(table.spent)
        assert all(n % 2 != team for hand, team in zip(table.hands, game.teams, strict=True) for n in hand)
    if game.name == "brew_and_fool":
        piles = (*table.hands, *table.cauldrons, table.discards, table.deck_at_most)
        casting = Counter(table.played[seat] for seat in table.casting)
        assert sum(map(Counter, piles), casting) == counts(game.cards["deck"])
        assert sum(table.deck_at_most.values()) == table.deck_size
    if game.name == "witchs_brew":
        for hand, played in zip(table.hands, table.played, strict=True):
            assert len({*hand, *played}) == len(hand) + len(played) <= 5
