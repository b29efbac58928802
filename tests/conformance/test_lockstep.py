"""The core and the reference, written apart, must agree at every step of games that either one plays."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import support
from support import BACK_ENDS, CONFIGS, counts, faces, lock_step, preferring, quirky, table_of
from witchcore._games.brew_and_fool import spec as brew_and_fool
from witchcore._games.schoko_hexe import spec as schoko_hexe
from witchcore._games.tricks_and_wits import spec as tricks_and_wits
from witchcore._games.witchs_brew import spec as witchs_brew


def schoko_hexe_amounts(table, legal):
    return [counts(pile) for pile in (table.deck, table.held, *table.safe)]


def witchs_brew_amounts(table, legal):
    # Part-way through an action, the rules do not say which of its payments come first.
    if not legal[0].startswith(("lead", "claim")):
        return None
    stacks = {name: len(stack) for name, stack in {**table.cauldrons, **table.shelves}.items()}
    goods = [counts(goods) for goods in table.goods]
    hands = [set(hand) for hand in table.hands]
    return goods, hands, list(table.points), stacks, dict(table.piles), table.ravens, table.spell


def tricks_and_wits_amounts(table, legal):
    # Part-way through an action, a card may be between two places.
    if "skip" not in legal and "end" not in legal:
        return None
    return [faces(cards) for cards in (*table.stashes, *(table.center[row] for row in "abc"))]


def brew_and_fool_amounts(table, legal):
    return table.royal, [counts(pile) for pile in (table.discards, *table.hands, *table.cauldrons)]


AMOUNTS = {
    "schoko_hexe": schoko_hexe_amounts,
    "witchs_brew": witchs_brew_amounts,
    "tricks_and_wits": tricks_and_wits_amounts,
    "brew_and_fool": brew_and_fool_amounts,
}

#: Policies that head for what random play seldom reaches: trades, big piles, chains of Tricks, spells.
SEEKERS = {
    "schoko_hexe": [preferring("offer", "accept", "stop"), preferring("offer", "refuse", "stop")],
    "witchs_brew": [
        preferring("use", "top up", "pick begging", "pick cutpurse", "pick wolf", "pick alchemist", "favor"),
        preferring("use", "pick warlock", "pick herb", "pick snake", "pick wolf", "pick assistant"),
    ],
    "tricks_and_wits": [
        preferring("pair", "mark", "take", "say"),
        preferring("swap", "push", "stash", "pair", "take"),
    ],
    "brew_and_fool": [
        preferring("play spoil", "play steal", "play conjure", "play scry", "deposit"),
        preferring("deposit amber", "skip", "play sabotage"),
    ],
}


def same_amounts(core, reference):
    if core.current_player >= 0:
        amounts, legal = AMOUNTS[core.game.name], core.legal_names()
        assert amounts(table_of(core), legal) == amounts(table_of(reference), legal)


def test_the_back_ends_number_their_names_alike(config, game):
    name, options = config
    reference = support.loader("reference")(name, **options)
    assert (game.actions, game.outcomes) == (reference.actions, reference.outcomes)


@pytest.mark.parametrize("leader", BACK_ENDS)
def test_random_games(config, leader):
    for seed in range(2):
        lock_step(*config, seed, leader=leader, check=same_amounts)


@pytest.mark.parametrize("leader", BACK_ENDS)
def test_games_that_seek_rare_branches(config, leader):
    for seed, policy in enumerate(SEEKERS[config[0]]):
        lock_step(*config, seed, leader=leader, policy=policy)


def test_games_with_lopsided_moves_and_luck(config):
    name, options = config
    caps = {"witchs_brew": {"max_sets": 10}, "brew_and_fool": {"max_rounds": 30}}.get(name, {})
    for seed in range(4):
        lock_step(name, options | caps, seed, policy=quirky(seed), chance="manual")


def test_the_core_s_playouts_are_games_of_the_reference(config, game):
    playouts = game.playouts(3, seed=1)
    for row in range(3):
        state = playouts.replay(row)
        support.replay_on_both(*config, state.history())
        assert tuple(np.flatnonzero(playouts.winners[row])) == state.winners()


# Changed cards and options, out to their limits


def up_to(most, least=0):
    """Draw small numbers, which keep a game lively, and the limit too."""
    return st.integers(least, least + 2) | st.just(most) | st.integers(least, most)


@st.composite
def decks(draw, ingredients, others):
    deck = dict.fromkeys(ingredients, 1) | dict.fromkeys(others, 0)
    for kind in draw(st.permutations(list(deck))):
        room = 255 - sum(deck.values())
        deck[kind] += min(room, draw(st.integers(0, 12) | up_to(255)))
    return {"deck": deck}


@st.composite
def potion_cards(draw):
    number = up_to(15)
    prize = {"points": number, "raven": st.booleans()}
    cost = st.dictionaries(st.sampled_from(witchs_brew.COLORS), number)

    def stack(card):
        size = draw(up_to(16))
        return draw(st.lists(st.fixed_dictionaries(card | prize), min_size=size, max_size=size))

    cauldrons = {metal: stack({"cost": cost}) for metal in witchs_brew.METALS}
    shelves = {role: stack({"threshold": number}) for role in witchs_brew.COLLECTORS}
    if sum(card["raven"] for cards in (cauldrons | shelves).values() for card in cards) < 4:
        cauldrons["iron"][-4:] = [{"cost": draw(cost), "points": 1, "raven": True}] * 4
    return {"cauldrons": cauldrons, "shelves": shelves}


@st.composite
def action_cards(draw):
    verb = st.sampled_from(tricks_and_wits.VERBS)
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


CHANGES = {
    "schoko_hexe": {"cards": decks(schoko_hexe.INGREDIENTS, ["witch"])},
    "witchs_brew": {"cards": potion_cards(), "max_sets": st.integers(1, 10)},
    "tricks_and_wits": {"cards": action_cards()},
    "brew_and_fool": {
        "cards": decks(brew_and_fool.INGREDIENTS, brew_and_fool.SPELLS),
        "hand": st.integers(0, 10),
        "draws": st.integers(1, 5),
        "deposits": st.integers(1, 10),
        "max_rounds": st.integers(1, 25),
    },
}


@pytest.mark.parametrize("name", CHANGES)
@settings(max_examples=40)
@given(data=st.data(), seed=st.integers(0, 2**64 - 1), leader=st.sampled_from(BACK_ENDS))
def test_games_with_changed_cards(name, data, seed, leader):
    options = data.draw(st.sampled_from([options for game, options in CONFIGS if game == name]))
    options = options | data.draw(st.fixed_dictionaries(CHANGES[name]))
    policy = data.draw(st.sampled_from([support.uniform, quirky(seed), *SEEKERS[name]]))
    lock_step(name, options, seed, leader=leader, policy=policy, check=same_amounts)
