"""What holds for every game and configuration, on both back ends."""

import copy
import math
import pickle
import random
from collections import defaultdict

import numpy as np
import pytest

import support
from support import CHANCE, HOOKS, TERMINAL, counts, finish, preferring, snapshot, walk
from witchcore._base.errors import IllegalActionError, OptionError


@pytest.fixture
def short_game(load, config):
    """Each configuration on each back end, with a low length cap if it has one."""
    name, options = config
    return load(name, **options, **HOOKS[name].short)


# Conservation


def test_cards_and_goods_are_conserved(load, config):
    name, options = config
    game = load(name, **options)
    for seed, policy in enumerate([support.uniform, preferring("offer", "accept", "use", "pair", "take")]):
        HOOKS[name].conserves(game, walk(game.new_state(chance="manual"), policy, seed))


# The odds that the generators really draw


@pytest.mark.parametrize("name", HOOKS)
def test_seeded_chance_steps_come_at_their_stated_odds(load, name):
    options, games, kinds = HOOKS[name].odds
    game = load(name, **options)
    # Each tally is a martingale: over many steps, (seen - expected) / sqrt(variance) is standard normal.
    tallies = defaultdict(lambda: np.zeros(3))
    for seed in range(games):
        state = game.new_state(chance="manual")
        source = "setup"
        for step in finish(game.new_state(seed), seed=seed).history():
            if state.current_player != CHANCE:
                source = next(
                    (verb for verb in ("target", "row", "shuffle") if step.startswith(verb)), "deck"
                )
            for outcome, p in state.chance_outcomes():
                outcome = game.outcomes[outcome]
                tally = (outcome == step, p, p * (1 - p))
                tallies[source, outcome] += tally
                # By odds too: a draw that ignored the weights would be fair to each of several like kinds.
                tallies[source, f"{outcome.split()[0]} at {p:.1f}"] += tally
            state.apply(step)

    scores = {key: (seen - mean) / math.sqrt(var) for key, (seen, mean, var) in tallies.items() if var >= 10}
    assert {f"{source} {outcome.split()[0]}" for source, outcome in scores} >= kinds
    assert {key: score for key, score in scores.items() if abs(score) > 4.5} == {}


# Length bounds


def test_stalling_bots_end_within_the_stated_bounds(config):
    name, options = config
    # The lock step checks the core's bounds, and that the reference plays just as long.
    for changes, policy in HOOKS[name].stalling:
        support.lock_step(name, options | changes, 1, policy=policy, chance="manual")


@pytest.mark.parametrize("name", [name for name, hooks in HOOKS.items() if hooks.longest])
def test_the_longest_games_are_truncated_alike(name):
    options, policy = HOOKS[name].longest
    core = finish(support.loader("core")(name, **options).new_state(1), policy)
    reference = support.loader("reference")(name, **options).new_state(history=core.history())
    assert core.is_truncated
    assert snapshot(core) == snapshot(reference)
    support.assert_within_bounds(core.game, core.history())
    if name == "witchs_brew":
        assert list(map(counts, core.table.goods)) == list(map(counts, support.table_of(reference).goods))


# Copies


@pytest.mark.parametrize(
    "duplicate",
    [lambda state: state.clone(), lambda state: pickle.loads(pickle.dumps(state))],
    ids=["clone", "pickle"],
)
def test_a_copy_made_at_every_step_plays_on_identically(short_game, duplicate):
    original, twin = short_game.new_state(7), short_game.new_state(7)
    rng = random.Random(7)
    while not original.is_terminal:
        source, twin = twin, duplicate(twin)
        action = rng.choice(original.legal_actions())
        twin.apply(action)
        assert (snapshot(source), source.history()) == (snapshot(original), original.history())
        original.apply(action)
    assert (snapshot(duplicate(twin)), twin.history()) == (snapshot(original), original.history())


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))]
)
def test_a_copy_at_a_chance_step_is_exact_and_independent(short_game, duplicate):
    state = short_game.new_state(7, chance="manual")
    twin = duplicate(state)
    assert (twin.seed, twin.chance, snapshot(twin)) == (7, "manual", snapshot(state))
    finish(twin)
    assert not state.history()


def test_a_seed_and_the_history_so_far_resume_a_game(short_game):
    state = short_game.new_state(7)
    for _ in range(3):
        state.apply(state.legal_actions()[0])
    resumed = short_game.new_state(7, history=state.history())
    assert finish(resumed).history() == finish(state).history()


def test_a_clone_with_a_seed_has_another_future(short_game):
    state = short_game.new_state(7, chance="manual")
    futures = {tuple(finish(state.clone(seed, chance="auto")).history()) for seed in range(4)}
    assert len(futures) > 1


# Refusals


def assert_refuses(state, action, error=IllegalActionError):
    before = snapshot(state), state.history()
    with pytest.raises(error):
        state.apply(action)
    assert (snapshot(state), state.history()) == before


@pytest.mark.parametrize("chance", ["auto", "manual"])
def test_an_illegal_move_is_refused_and_changes_nothing(short_game, chance):
    rng = random.Random(1)
    names = short_game.actions + short_game.outcomes
    for state in walk(short_game.new_state(1, chance=chance)):
        legal_ids, legal_names = state.legal_actions(), state.legal_names()
        assert_refuses(state, rng.choice([id_ for id_ in range(-1, len(names)) if id_ not in legal_ids]))
        assert_refuses(state, rng.choice([name for name in names if name not in legal_names]))
    # Nor did the refusals use up any random numbers.
    assert state.history() == finish(short_game.new_state(1, chance=chance)).history()


def test_a_finished_game_offers_nothing_and_refuses_everything(short_game):
    state = finish(short_game.new_state(1))
    assert state.current_player == TERMINAL
    assert not any([state.legal_actions(), state.legal_names(), state.chance_outcomes()])
    assert sum(state.returns()) == pytest.approx(0, abs=1e-6)
    for action in (*range(len(short_game.actions)), *short_game.actions, *short_game.outcomes):
        with pytest.raises(IllegalActionError):
            state.apply(action)
    assert state.history() == finish(short_game.new_state(1)).history()


def test_an_action_is_an_id_or_a_name(short_game):
    state = short_game.new_state(1)
    for wrong_type in (None, True, np.True_, 0.0, b"draw", [0]):
        assert_refuses(state, wrong_type, TypeError)
    for unknown in (2**70, -(2**70), "", "fly"):
        assert_refuses(state, unknown)
    name, steps = state.legal_names()[0], len(state.history())
    state.apply(np.uint8(state.legal_actions()[0]))
    assert state.history()[steps] == name


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"seed": -1}, OptionError),
        ({"seed": 2**64}, OptionError),
        ({"seed": 1.0}, TypeError),
        ({"seed": True}, TypeError),
        ({"chance": "automatic"}, OptionError),
        ({"chance": 1}, TypeError),
        ({"history": "card milk"}, TypeError),
        ({"history": ["draw"]}, IllegalActionError),
    ],
    ids=str,
)
def test_a_bad_start_is_refused(load, arguments, error):
    with pytest.raises(error):
        load("schoko_hexe").new_state(**arguments)


# Playouts


def test_a_playout_depends_only_on_the_seed_and_its_number(short_game):
    run, tail = short_game.playouts(5, seed=3), short_game.playouts(2, seed=3, start=3)
    assert (run.seed, run.returns.dtype, run.returns.shape) == (3, np.float32, (5, short_game.players))
    for field in ("returns", "winners", "decisions", "truncated"):
        assert np.array_equal(getattr(run, field)[3:], getattr(tail, field))
    assert np.all(run.winners[run.returns > 0])
    assert not np.any(run.winners[run.returns < 0])


@pytest.mark.parametrize("name", HOOKS)
def test_random_play_has_the_same_statistics_on_both_back_ends(name):
    games = HOOKS[name].compared_games
    core = support.loader("core")(name).playouts(50 * games, seed=1)
    reference = support.loader("reference")(name).playouts(games, seed=1)
    for ours, theirs in ((core.decisions, reference.decisions), (core.returns, reference.returns)):
        error = ours.std(axis=0) / math.sqrt(games)
        assert np.all(abs(ours.mean(axis=0) - theirs.mean(axis=0)) < 4 * error)
