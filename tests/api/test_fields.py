"""Fields are signed numbers, however they are read, so that fast bots play a plain bot's games."""

import pickle

import numba
import numpy as np
import pytest

import witchcore as wc
from api.common import rows

GAME = wc.SchokoHexe()
DRAW, STOP = 0, 1
FULL = np.full((3, GAME.observation_size), 255, np.uint8)

READINGS = {
    "index": lambda seen: seen["deck"][0, 0],
    "attribute": lambda seen: seen.deck[0, 0],
    "one record": lambda seen: seen[1]["deck"][0],
    "one record's attribute": lambda seen: seen[-1].deck[0],
    "a field by number": lambda seen: seen[0][seen.dtype.names.index("deck")][0],
    "slice": lambda seen: seen[1:]["deck"][0, 0],
    "flags": lambda seen: seen[np.array([True, False, True])]["deck"][0, 0],
    "two fields": lambda seen: seen[["deck", "held"]]["deck"][0, 0],
    "iteration": lambda seen: next(iter(seen)).deck[0],
    "sum": lambda seen: seen["deck"][:, :1].sum(axis=1)[0],
    "asarray": lambda seen: np.asarray(seen)["deck"][0, 0],
    "concatenate": lambda seen: np.concatenate([seen, seen])["deck"][0, 0],
    "reshape": lambda seen: seen.reshape(3, 1)["deck"][0, 0, 0],
    "pickle": lambda seen: pickle.loads(pickle.dumps(seen))["deck"][0, 0],
    "one observation": lambda _: GAME.unpack(FULL[0]).deck[0],
}


@pytest.mark.parametrize("read", READINGS.values(), ids=READINGS)
def test_every_way_of_reading_gives_a_signed_number(read):
    number = read(GAME.unpack(FULL))
    assert number - number**4 == 255 - 255**4


def test_records_keep_the_values_that_they_were_made_from():
    observations = FULL.copy()
    seen = GAME.unpack(observations)
    observations[:] = 0
    assert (seen["deck"] == 255).all()


def test_records_that_a_policy_keeps_are_not_refilled():
    kept = []

    def policy(observations, masks):
        kept.append((GAME.unpack(observations), GAME.unpack(observations)["deck"]))
        return masks * 1.0

    GAME.playouts(8, seed=1, bots=wc.bots.Batched(policy, size=4))
    assert len(kept) > 1
    assert all(np.array_equal(seen["deck"], deck) for seen, deck in kept)


def test_raw_observations_stay_bytes():
    data = GAME.playouts(2, seed=1).trajectories()
    assert data.observations.dtype == GAME.new_state(1).view().observation().dtype == np.uint8
    held = GAME.unpack(data.observations)["held"]
    assert (held - 1).min() == -1


def plain(view):
    deck, held = list(view.table.deck.values()), sum(view.table.held.values())
    return DRAW if (deck[2] - deck[0]) * deck[1] * deck[6] + 300 - 100 * held >= 0 else STOP


def in_bulk(observations, masks):
    seen = GAME.unpack(observations)
    deck, held = seen["deck"].T, seen["held"].sum(axis=1)
    return np.where((deck[2] - deck[0]) * deck[1] * deck[6] + 300 - 100 * held >= 0, DRAW, STOP)


def by_attribute(seen, mask, rng):
    deck = seen.deck
    return DRAW if (deck[2] - deck[0]) * deck[1] * deck[6] + 300 - 100 * seen.held.sum() >= 0 else STOP


DECK, HELD = "deck", list(GAME.observation_layout).index("held")


@numba.njit
def lead(seen):
    return ((seen[DECK][2:3] - seen[DECK][:1]) * seen[DECK][1:2] * seen[DECK][6:]).sum()


def by_helper_and_number(seen, mask, rng):
    worth = lead(seen) + 300
    for count in seen[HELD]:
        worth -= 100 * count
    return DRAW if worth >= 0 else STOP


@pytest.mark.parametrize(
    "bot",
    [wc.bots.Batched(in_bulk), wc.bots.Compiled(by_attribute), wc.bots.Compiled(by_helper_and_number)],
    ids=repr,
)
def test_a_bot_that_subtracts_and_multiplies_plays_the_plain_bots_games(bot):
    ours, expected = (GAME.playouts(200, seed=1, bots=each) for each in (bot, plain))
    assert rows(ours) == rows(expected)
    assert set(expected.trajectories().actions) == {DRAW, STOP}
