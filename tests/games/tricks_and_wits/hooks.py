"""What the shared suites need to know about Tricks & Wits. `support.hooks` explains each field."""

from collections import Counter

from hypothesis import strategies as st

from support.hooks import Hooks, Odds
from support.playing import CHANCE, counts, faces, preferring, table_of
from support.strategies import up_to
from support.views import assert_own_hand_alone, assert_plays_sealed, flags, named
from witchcore._games.tricks_and_wits import spec

HOCUS_POCUS = Counter(book=1, special=2, trick=4, broom=2, mop=2, vacuum=2)
ONLY_SWAPS = {
    "actions": {
        "kids": [{"number": n, "verbs": ["swap"]} for n in range(1, 7)],
        "witches": [{"number": n, "verbs": ["swap"]} for n in range(7, 13)],
    },
    "rolls": {"die": ["swap"] * 6, "shadow": ["swap"] * 6},
}


def amounts(table, legal):
    # Part-way through an action, a card may be between two places.
    if "skip" not in legal and "end" not in legal:
        return None
    return [faces(cards) for cards in (*table.stashes, *(table.center[row] for row in "abc"))]


def conserves(game, states):
    for state in states:
        if not (state.is_terminal or "skip" in state.legal_names()):
            continue
        table = table_of(state)
        cards = " ".join(map(faces, (*table.stashes, *table.center.values())))
        in_play = Counter(cards.replace("*", "").split())
        assert in_play <= HOCUS_POCUS
        assert counts(HOCUS_POCUS - in_play).items() <= {"broom": 2, "mop": 2, "vacuum": 2}.items()
        may_wait = game.options["pairs_leave"] == "last" and not state.is_terminal
        assert 0 <= state.history().count("pair") - len(HOCUS_POCUS - in_play) <= may_wait
        assert cards.count("*") <= 4
        assert max(map(len, table.stashes)) <= 3
        assert max(map(len, table.center.values())) <= 5


def observed(view, table, seats):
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
    if view.game.options["pairs_leave"] == "last":
        yield "leaving", flags(kinds[3:], table.leaving)
    if view.game.options["talk"]:
        claims = [table.claims[seat] for seat in seats]
        yield (
            "claims",
            [[1 + kinds.index(c.kind), 1 + list(slots).index(c.slot)] if c else [0, 0] for c in claims],
        )


@st.composite
def action_cards(draw):
    verb = st.sampled_from(spec.VERBS)
    cards = [
        {"number": number, "verbs": sorted(draw(st.sets(verb, min_size=1)))}
        for number in draw(st.permutations(range(1, 37)))
    ]
    kids = draw(up_to(30, least=6))
    witches = draw(up_to(36 - kids, least=6))
    six_verbs = st.lists(verb, min_size=6, max_size=6)
    return {
        "actions": {"kids": cards[:kids], "witches": cards[kids : kids + witches]},
        "rolls": {"die": draw(six_verbs), "shadow": draw(six_verbs)},
    }


def face_down(table):
    return [card for cards in (*table.center.values(), *table.stashes) for card in cards]


def sight(seat, before, step, after):
    old, new, actor, teams = before.table, after.table, before.current_player, before.game.teams
    # On the true table, a place that has yet to be dealt to shows all the kinds that are left.
    sights = [[card for card in new.stashes[seat] if len(card.kinds) == 1], new.hands[seat], new.removed]
    if step.startswith("play") and old.played.count(None) == 1:
        sights += [old.played, step]
    if step == "pair":
        sights.append([card.kinds <= {*new.removed, new.leaving} for card in old.stashes[actor]])
        sights.append(new.leaving)
    if old.leaving and not new.leaving:
        sights.append([card.kinds == {old.leaving} for card in face_down(old)])
    if actor != CHANCE and step.startswith(("center", "stash")):
        slots = [_slot(old, actor, step)]
        if old.verb == "reveal" or (old.verb == "peek" and actor == seat):
            sights.append(slots[0][1].kinds)
        if old.verb == "swap":
            slots = [*slots, _slot(old, actor, old.chosen)] if old.chosen else []
        if old.verb in ("push", "swap"):
            theirs = [card for owner, card in slots if owner is not None and teams[owner] != teams[actor]]
            sights.append([card.kinds == {"trick"} for card in theirs])
    return sights


def _slot(table, actor, name):
    """Give the owner, if any, and the card of "center b2", "stash +1 2" or "seat 1 card 2"."""
    place, which, *rest = name.split()
    if place == "center":
        return None, table.center[which[0]][int(which[1]) - 1]
    owner = (int(which) + actor * (place == "stash")) % len(table.stashes)
    return owner, table.stashes[owner][int(rest[-1]) - 1]


def fits(view, table, truth):
    assert_own_hand_alone(view, truth)
    assert_plays_sealed(view, truth)
    is_mixing = view.decision and view.decision.kind == "card"
    assert is_mixing or table.stashes[view.seat] == truth.stashes[view.seat]
    assert set(table.spent) <= set(truth.spent)
    for believed, real in zip(face_down(table), face_down(truth), strict=True):
        assert real.kinds <= believed.kinds
        assert real.marked == believed.marked


def complete(game, table):
    cards = face_down(table)
    # A card that is still being dealt or mixed has no kind yet.
    placed = Counter(kind for card in cards if len(card.kinds) == 1 for kind in card.kinds)
    assert placed + Counter(table.removed) <= HOCUS_POCUS
    assert len(cards) + len(table.removed) == 13 or table.round == 0
    held = [number for hand in table.hands for number in hand]
    assert len({*held, *table.spent}) == len(held) + len(table.spent)
    assert all(n % 2 != team for hand, team in zip(table.hands, game.teams, strict=True) for n in hand)


def knows_no_more(view, mine, theirs):
    own = {id(card) for card in mine.stashes[view.seat]}
    for card, known in zip(face_down(mine), face_down(theirs), strict=True):
        assert id(card) in own or known.kinds <= card.kinds
    assert set(mine.spent) <= set(theirs.spent)


HOOKS = Hooks(
    configs=[
        *({"players": n} for n in (2, 3, 4)),
        *({"players": n, "talk": True} for n in (3, 4)),
        {"players": 2, "pairs_leave": "last"},
        {"players": 4, "talk": True, "pairs_leave": "last"},
        {"players": 3, "lone": "kids"},
        {"players": 3, "lone": "kids", "talk": True},
    ],
    defaults={"players": 4, "lone": "witches", "talk": False, "pairs_leave": "first"},
    has_teams=True,
    typical_steps=170,
    compared_games=150,
    amounts=amounts,
    conserves=conserves,
    observed=observed,
    seekers=[
        preferring("pair", "mark", "take", "say"),
        preferring("swap", "push", "stash", "pair", "take"),
    ],
    changes={"cards": action_cards()},
    odds=Odds({"players": 2}, 150, {"setup card", "row card", "deck deal", "deck roll"}),
    stalling=[
        ({"cards": ONLY_SWAPS}, preferring("card trick", "say", "swap", "stash")),
        (
            {"cards": {"rolls": {"die": ["push"] * 6}}},
            preferring("card trick", "say", "pair", "push", "take"),
        ),
    ],
    secret_steps=("card", "deal", "play"),
    sealed="play",
    partly_hidden={"center", "stashes", "hands", "played", "spent"},
    sight=sight,
    fits=fits,
    complete=complete,
    knows_no_more=knows_no_more,
)
