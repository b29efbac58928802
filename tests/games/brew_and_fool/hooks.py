"""What the shared suites need to know about Brew & Fool. `support.hooks` explains each field."""

from collections import Counter

from hypothesis import strategies as st

from support.hooks import Hooks, Odds
from support.playing import counts, preferring, table_of
from support.strategies import decks
from support.views import assert_own_hand_alone, assert_plays_sealed, flags, named
from witchcore._games.brew_and_fool import spec


def amounts(table, legal):
    return table.royal, [counts(pile) for pile in (table.discards, *table.hands, *table.cauldrons)]


def conserves(game, states):
    deck = Counter(game.cards["deck"])
    for state in states:
        if not (state.is_terminal or {"skip", "play sabotage"} & set(state.legal_names())):
            continue
        table = table_of(state)
        out = sum(map(Counter, (*table.hands, *table.cauldrons)), Counter(table.discards))
        assert out <= deck
        assert out.total() + table.deck_size == deck.total()


def observed(view, table, seats):
    for name in ("cauldrons", "known"):
        yield name, [list(getattr(table, name)[seat].values()) for seat in seats]
    for name in ("discards", "deck_at_most"):
        yield name, list(getattr(table, name).values())
    yield "hand_sizes", [table.hand_sizes[seat] for seat in seats]
    yield "played", [flags(named(view.game, "play"), table.played[seat]) for seat in seats]
    yield from (("round", [table.round]), ("deck_size", [table.deck_size]))
    yield from (("royal", flags(seats, table.royal)), ("target", flags(seats, table.target)))
    yield "casting", flags(seats, *table.casting)


def sight(seat, before, step, after):
    old, new, actor = before.table, after.table, before.current_player
    sights = [new.hands[seat]]
    if step.startswith("play") and old.played.count(None) == 2:
        sights += [old.played, step]
    if step.startswith("target") and actor == seat and old.played[seat] == "scry":
        sights.append(old.hands[(seat + int(step.split()[1])) % before.game.players])
    return sights


def fits(view, table, truth):
    assert_own_hand_alone(view, truth)
    assert_plays_sealed(view, truth)
    # On the true table, `deck_at_most` is the deck itself.
    assert Counter(truth.deck_at_most) <= Counter(table.deck_at_most)
    assert table.known[view.seat] == truth.hands[view.seat]
    for known, hand, size in zip(table.known, truth.hands, table.hand_sizes, strict=True):
        assert Counter(known) <= Counter(hand)
        assert sum(hand.values()) == size


def complete(game, table):
    piles = (*table.hands, *table.cauldrons, table.discards, table.deck_at_most)
    casting = Counter(table.played[seat] for seat in table.casting)
    assert sum(map(Counter, piles), casting) == counts(game.cards["deck"])
    assert sum(table.deck_at_most.values()) == table.deck_size


def knows_no_more(view, mine, theirs):
    for seat in set(range(view.game.players)) - {view.seat}:
        assert all(count <= theirs.known[seat][kind] for kind, count in mine.known[seat].items())
    assert all(count >= theirs.deck_at_most[kind] for kind, count in mine.deck_at_most.items())


HOOKS = Hooks(
    configs=[*({"players": n} for n in (3, 4, 5, 6)), {"players": 4, "emblem": "rotate"}],
    defaults={
        "players": 4,
        "emblem": "lot",
        "hand": 5,
        "draws": 2,
        "deposits": 2,
        "max_rounds": 200,
        "alike_to_win": 7,
    },
    extremes=[
        {"players": 6, "hand": 10, "draws": 5, "deposits": 1, "max_rounds": 1000},
        {"players": 3, "hand": 0, "draws": 1, "deposits": 10, "max_rounds": 1},
    ],
    typical_steps=190,
    short={"max_rounds": 5},
    medium={"max_rounds": 30},
    compared_games=150,
    amounts=amounts,
    conserves=conserves,
    observed=observed,
    seekers=[
        preferring("play spoil", "play steal", "play conjure", "play scry", "deposit"),
        preferring("deposit amber", "skip", "play sabotage"),
    ],
    changes={
        "cards": decks(spec.INGREDIENTS, spec.SPELLS),
        "hand": st.integers(0, 10),
        "draws": st.integers(1, 5),
        "deposits": st.integers(1, 10),
        "max_rounds": st.integers(1, 25),
        "alike_to_win": st.integers(2, 9),
    },
    odds=Odds(
        {"players": 3, "max_rounds": 6, "cards": {"deck": {"steal": 30}}},
        150,
        {"deck card", "deck emblem", "target card"},
    ),
    stalling=[
        ({"max_rounds": 40}, preferring("play sabotage", "skip")),
        (
            {"max_rounds": 40, "hand": 10, "draws": 5, "cards": {"deck": {"steal": 160}}},
            preferring("card steal", "play steal", "play sabotage", "skip"),
        ),
    ],
    longest=({"players": 6, "max_rounds": 1000}, preferring("play sabotage", "skip")),
    secret_steps=("card", "play", "give"),
    sealed="play",
    partly_hidden={"hands", "known", "played", "deck_at_most"},
    sight=sight,
    fits=fits,
    complete=complete,
    knows_no_more=knows_no_more,
)
