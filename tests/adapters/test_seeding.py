"""Which games and seats the adapters' seeds give."""

import pickle

import numpy as np
import pytest

import witchcore as wc
from support import players_near
from witchcore.adapters import gymnasium, pettingzoo

# Its first observation holds a hand of cards, so it tells one deal from another.
GAME = wc.BrewAndFool(hand=6)
MAKERS = {"single": lambda: gymnasium.env(GAME), "vector": lambda: gymnasium.vector_env(GAME, 3)}
each_gymnasium_environment = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


def deals(env, seed=None):
    """Give the first observations of three games in a row."""
    return b"".join(env.reset(seed=each)[0].tobytes() for each in (seed, None, None))


@each_gymnasium_environment
def test_unseeded_copies_deal_games_of_their_own(make):
    stored = pickle.dumps(make())
    assert len({deals(pickle.loads(stored)) for _ in range(4)}) == 4


def test_unseeded_copies_of_an_aec_environment_deal_games_of_their_own():
    stored = pickle.dumps(pettingzoo.env(GAME))
    copies = [pickle.loads(stored) for _ in range(4)]
    assert len({env.reset() or env.game_state.seed for env in copies}) == 4


@each_gymnasium_environment
def test_an_assigned_generator_settles_the_games(make):
    fresh, used = make(), make()
    used.reset(seed=1)
    for env in (fresh, used):
        env.np_random = np.random.default_rng(5)
    assert deals(fresh) == deals(used)


@each_gymnasium_environment
def test_the_reported_seed_repeats_an_unseeded_run(make):
    env = make()
    assert deals(env) == deals(make(), env.np_random_seed)
    assert env.np_random_seed < 2**53


@pytest.mark.parametrize("seeds", [range(300), range(0, 30_000, 100)], ids=["in a row", "hundreds"])
@pytest.mark.parametrize("name", wc.games())
def test_seeds_reach_every_seat_alike(name, seeds):
    players = players_near(name, 4)
    env = gymnasium.env(name, "random", players=players)
    seats = np.bincount([env.reset(seed=seed)[1]["seat"] for seed in seeds], minlength=players)
    mean = len(seeds) / players
    assert seats.min() >= mean - 2.7 * np.sqrt(mean * (1 - 1 / players))


@pytest.mark.parametrize("n", [1, 2, 3, 5])
def test_seeds_reach_every_seat_alike_in_any_number_of_lanes(n):
    envs = gymnasium.vector_env("witchs_brew", n, "random")
    seats = np.concatenate([envs.reset(seed=seed)[1]["seat"] for seed in range(300)])
    assert np.bincount(seats, minlength=4) == pytest.approx([75 * n] * 4, abs=20)


def test_games_that_end_before_the_learner_moves_cost_no_seat_its_share():
    short, long = (gymnasium.env(name, players=6) for name in ("schoko_hexe", "brew_and_fool"))
    for seed in range(300):
        assert short.reset(seed=seed)[1]["seat"] == long.reset(seed=seed)[1]["seat"]


def test_a_reset_after_each_game_passes_over_no_seat():
    envs, seats = gymnasium.vector_env("schoko_hexe", 1), []
    for seed in (0, None, None, None):
        seats += envs.reset(seed=seed)[1]["seat"].tolist()
        assert envs.step([-1])[2].all()
    assert seats == [0, 1, 0, 1]


@pytest.mark.parametrize(("n", "seat", "alike"), [(4, None, 4), (6, None, 4), (3, 2, 3)])
def test_lanes_that_favor_no_seat_play_the_games_of_a_vec_env(n, seat, alike):
    envs, lanes = (
        gymnasium.vector_env(GAME, n, seat=seat),
        wc.VecEnv(GAME, n, opponents="heuristic", seat=seat),
    )
    for seed in (1, None, 2, 3, None):
        assert np.array_equal(envs.reset(seed=seed)[0][:alike], lanes.reset(seed).observations[:alike])
        envs.step([-1] * n)
        lanes.step([0] * n, resign=[True] * n)


def test_a_seed_gives_the_games_of_a_vec_env_from_one_of_the_first_on():
    env, lanes = gymnasium.env(GAME), wc.VecEnv(GAME, 1, opponents="heuristic")
    for seed in range(8):
        theirs = [lanes.reset(each).observations.tobytes() for each in (seed, *[None] * 6)]
        ours, first = deals(env, seed), env.reset(seed=seed)[1]["seat"]
        assert ours == b"".join(theirs[first : first + 3])
