"""`VecEnv`, lane by lane against single `State`s, and the faults that batched environments are known for."""

import copy
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import witchcore as wc
from witchcore import _core

SCHOKO_HEXE = wc.SchokoHexe()
# A deck so short that the opponents often use it up before the caller's first turn.
OFTEN_SKIPPED = wc.SchokoHexe(players=3, cards={"deck": dict.fromkeys(SCHOKO_HEXE.cards["deck"], 1)})
CAPPED = [wc.WitchsBrew(max_sets=1), wc.BrewAndFool(max_rounds=2)]


class Wanderer:
    """A Python bot whose moves depend on its seed and on every move that it has made in the game."""

    def reset(self, seed):
        self.rng = random.Random(seed)

    def __call__(self, view):
        return self.rng.choice(view.legal_names())


def opponents_of(kind, game):
    """Give one bot for each other seat, or `None`."""
    pool = {
        "none": [],
        "built_in": [wc.bots.Heuristic(), wc.bots.Random(seed=3)],
        "python": [Wanderer()],
        "mixed": [Wanderer(), wc.bots.Heuristic(), wc.bots.Mcts(2)],
    }[kind]
    return [pool[index % len(pool)] for index in range(game.players - 1)] if pool else None


def shortened(game):
    """Give a game that ends within a test's steps. Witch's Brew would take hundreds."""
    return game.replace(max_sets=2) if game.name == "witchs_brew" else game


class Twin:
    """One lane, as the manual describes it, played on single `State`s."""

    def __init__(self, game, lane, seed, opponents, seat):
        self.game, self.lane, self.seed, self.opponents, self.fixed_seat = game, lane, seed, opponents, seat
        self.number, self.skipped, self.finished = -1, 0, []
        self.start_next_game()

    def start_next_game(self):
        while True:
            self.number += 1
            self.state = self.game.new_state(_core.game_seed(self.seed, self.number << 32 | self.lane))
            self.bots = {}
            if self.opponents:
                in_turn = (self.lane + self.number) % self.game.players
                caller = in_turn if self.fixed_seat is None else self.fixed_seat
                others = [seat for seat in range(self.game.players) if seat != caller]
                self.bots = {
                    seat: copy.deepcopy(bot) for seat, bot in zip(others, self.opponents, strict=True)
                }
            for seat, bot in self.bots.items():
                seed_of = _core.bot_seed if isinstance(bot, wc.bots.BuiltIn) else _core.private_seed
                bot.reset(seed_of(self.state.seed, seat))
            self.move_opponents()
            if not self.state.is_terminal:
                return
            self.skipped += 1

    def move_opponents(self):
        while bot := self.bots.get(self.state.current_player):
            self.state.apply(bot(self.state.view()))

    def row(self, **ending):
        view = self.state.view()
        return wc.Batch(
            observations=view.observation(),
            masks=view.legal_mask(),
            seats=view.seat,
            rewards=np.zeros(() if self.opponents else self.game.players),
            terminated=False,
            truncated=False,
            final_observations=np.zeros(self.game.observation_size),
        )._replace(**ending)

    def step(self, action):
        state, seat = self.state, self.state.current_player
        state.apply(action)
        self.move_opponents()
        if not state.is_terminal:
            return self.row()
        self.finished.append(state)
        self.start_next_game()
        return self.row(
            rewards=np.float32(state.returns()[seat] if self.opponents else state.returns()),
            terminated=True,
            truncated=state.is_truncated,
            final_observations=state.view(seat).observation(),
        )


def stacked(rows):
    return wc.Batch(*map(np.array, zip(*rows, strict=True)))


def assert_same(batch, expected, lanes=slice(None)):
    for name, ours, theirs in zip(wc.Batch._fields, batch, expected, strict=True):
        assert np.array_equal(ours[lanes], theirs[lanes]), name


def legal_actions(batch, rng):
    """Choose at random. A lane's choice does not depend on how many lanes there are."""
    return (batch.masks * (1 + rng.random(batch.masks.shape[1]))).argmax(axis=1)


def run(env, steps, batch=None):
    """Play on from `batch`, or from a reset, and give every batch."""
    rng, batches = np.random.default_rng(0), [batch or env.reset()]
    for _ in range(steps):
        batches.append(env.step(legal_actions(batches[-1], rng)))
    return batches


def assert_same_runs(batches, expected, lanes=slice(None)):
    for ours, theirs in zip(batches, expected, strict=True):
        assert_same(ours, theirs, lanes)


def follow(game, *, n=2, games=2, opponents=None, seat=None):
    """Compare every array at every step until each lane has finished some games, and give the twins."""
    env, rng = wc.VecEnv(game, n, seed=7, opponents=opponents, seat=seat), np.random.default_rng(1)
    twins = [Twin(game, lane, 7, opponents, seat) for lane in range(n)]
    batch = env.reset()
    assert_same(batch, stacked(twin.row() for twin in twins))
    while any(len(twin.finished) < games for twin in twins):
        actions = legal_actions(batch, rng)
        batch = env.step(actions)
        assert_same(batch, stacked(map(Twin.step, twins, actions)))
    for lane, twin in enumerate(twins):
        assert env.state(lane).history() == twin.state.history()
        assert env.final_state(lane).history() == twin.finished[-1].history()
    assert env.skipped_games == sum(twin.skipped for twin in twins)
    return twins


@pytest.fixture(params=wc.games())
def each_game(request):
    """Each of the four games once, for what does not depend on the options."""
    return shortened(wc.load(request.param))


@pytest.fixture(params=["none", "built_in", "python", "mixed"])
def kind(request):
    """Each kind of opponents."""
    return request.param


class TestAgainstStates:
    def test_with_rotating_seats(self, game, kind):
        follow(shortened(game), opponents=opponents_of(kind, game))

    @pytest.mark.parametrize("kind", ["built_in", "mixed"])
    def test_with_a_fixed_seat(self, game, kind):
        for seat in (0, game.players - 1):
            follow(shortened(game), n=1, opponents=opponents_of(kind, game), seat=seat)

    def test_through_a_whole_game_of_witchs_brew(self):
        (twin,) = follow(wc.WitchsBrew(), n=1, games=1, opponents=[wc.bots.Heuristic()] * 3)
        assert not twin.finished[0].is_truncated

    @pytest.mark.parametrize("kind", ["built_in", "python", "mixed"])
    def test_with_games_that_end_before_the_caller_moves(self, kind):
        twins = follow(OFTEN_SKIPPED, n=3, games=40, opponents=opponents_of(kind, OFTEN_SKIPPED))
        assert all(twin.skipped for twin in twins)

    @pytest.mark.parametrize("capped", CAPPED, ids=lambda game: game.name)
    def test_at_a_length_cap(self, capped, kind):
        twins = follow(capped, opponents=opponents_of(kind, capped))
        assert all(state.is_truncated for twin in twins for state in twin.finished)


class TestArrays:
    @pytest.mark.parametrize("opponents", [None, "random"])
    def test_have_their_shapes_and_dtypes(self, game, opponents):
        observed = (3, game.observation_size), np.uint8
        for batch in run(wc.VecEnv(game, 3, opponents=opponents), 1):
            assert {name: (array.shape, array.dtype) for name, array in batch._asdict().items()} == {
                "observations": observed,
                "masks": ((3, len(game.actions)), np.bool_),
                "seats": ((3,), np.int32),
                "rewards": ((3,) if opponents else (3, game.players), np.float32),
                "terminated": ((3,), np.bool_),
                "truncated": ((3,), np.bool_),
                "final_observations": observed,
            }

    def test_are_not_overwritten_by_later_calls(self, each_game):
        env = wc.VecEnv(each_game, 4, seed=1)
        kept = run(env, 1)
        copies = copy.deepcopy(kept)
        run(env, 20, kept[-1])
        env.reset()
        assert_same_runs(kept, copies)

    def test_can_be_scribbled_on(self, each_game):
        env, expected = wc.VecEnv(each_game, 4, seed=1), run(wc.VecEnv(each_game, 4, seed=1), 20)
        batch = env.reset()
        first = copy.deepcopy(batch)
        for array in batch:
            array.fill(1)
        assert_same_runs(run(env, 20, first), expected)

    def test_are_reused_and_wholly_rewritten_with_out(self, each_game, kind):
        env = wc.VecEnv(each_game, 3, seed=1, opponents=opponents_of(kind, each_game))
        rng, (_, *expected) = np.random.default_rng(0), run(copy.deepcopy(env), 40)
        out = env.reset()
        for batch in expected:
            actions = legal_actions(out, rng)
            for array in out:
                array.fill(1)
            assert env.step(actions, out=out) is out
            assert_same(out, batch)

    @pytest.mark.parametrize("opponents", [None, Wanderer()], ids=["none", "python"])
    @pytest.mark.parametrize(
        "spoil",
        [
            lambda out: out._replace(observations=out.observations[:2]),
            lambda out: out._replace(observations=np.asfortranarray(out.observations)),
            lambda out: out._replace(rewards=out.rewards.astype(np.float64)),
            lambda out: out._replace(seats=np.frombuffer(out.seats.tobytes(), np.int32)),
            lambda out: out._replace(truncated=out.terminated),
        ],
        ids=["short", "fortran", "dtype", "read_only", "shared"],
    )
    def test_that_do_not_fit_are_refused_as_out(self, spoil, opponents):
        env = wc.VecEnv(SCHOKO_HEXE, 3, seed=1, opponents=opponents)
        out = spoil(env.reset())
        before = histories(env)
        with pytest.raises(wc.OptionError, match=r"out\.\w+ must be"):
            env.step([0, 0, 0], out=out)
        assert histories(env) == before


def histories(env):
    return [env.state(lane).history() for lane in range(len(env))]


class TestActions:
    @pytest.mark.parametrize(
        "dress",
        [
            pytest.param(lambda ids: ids.tolist(), id="list"),
            pytest.param(tuple, id="tuple_of_numpy_ints"),
            pytest.param(lambda ids: np.repeat(ids, 3)[::3], id="strided"),
            pytest.param(lambda ids: ids[::-1].copy()[::-1], id="reversed"),
            pytest.param(lambda ids: np.asfortranarray([ids, ids + 1])[0], id="fortran_row"),
            pytest.param(lambda ids: np.frombuffer(ids.tobytes(), ids.dtype), id="read_only"),
            pytest.param(
                lambda ids: np.frombuffer(b"?" + ids.tobytes(), ids.dtype, offset=1), id="unaligned"
            ),
            *(
                pytest.param(lambda ids, dtype=dtype: ids.astype(dtype), id=dtype)
                for dtype in ("int8", "uint8", "int32", "uint64", ">i8", "object")
            ),
        ],
    )
    def test_can_be_any_integers(self, dress):
        env = wc.VecEnv(wc.WitchsBrew(), 5, seed=1)
        env.reset()
        twin, ids = copy.deepcopy(env), np.array([3, 1, 4, 11, 5])
        assert_same(env.step(dress(ids)), twin.step(ids))

    @pytest.mark.parametrize(
        ("actions", "error", "message"),
        [
            (np.zeros(2), TypeError, "integers"),
            ([0, 1.0], TypeError, "lane 1"),
            ([True, False], TypeError, "integers"),
            (["draw", "draw"], TypeError, "integers"),
            (None, TypeError, "list or array"),
            ([0, [0]], TypeError, "flat"),
            (0, wc.OptionError, "shape"),
            ([0], wc.OptionError, "shape"),
            ([[0], [0]], wc.OptionError, "shape"),
            ([0, -1], wc.IllegalActionError, "lane 1"),
            ([0, 256], wc.IllegalActionError, "lane 1"),
            ([0, 2**100], wc.IllegalActionError, "lane 1"),
            (np.array([0, 2**64 - 1], np.uint64), wc.IllegalActionError, f"lane 1.*{2**64 - 1}"),
        ],
    )
    def test_that_make_no_sense_are_refused(self, actions, error, message):
        env = wc.VecEnv(SCHOKO_HEXE, 2, seed=1)
        env.reset()
        before = histories(env)
        with pytest.raises(error, match=message):
            env.step(actions)
        assert histories(env) == before

    def test_with_one_illegal_refuse_the_whole_step(self, each_game, kind):
        env = wc.VecEnv(each_game, 4, seed=1, opponents=opponents_of(kind, each_game))
        batch = env.reset()
        twin, actions = copy.deepcopy(env), batch.masks.argmax(axis=1)
        actions[2] = batch.masks[2].argmin() if not batch.masks[2].all() else len(env.game.actions)
        with pytest.raises(wc.IllegalActionError, match="lane 2"):
            env.step(actions)
        assert_same_runs(run(env, 10, batch), run(twin, 10, batch))

    def test_checked_on_threads_name_the_first_illegal_one(self):
        env = wc.VecEnv(SCHOKO_HEXE, 40_000, seed=1, threads=2)
        env.reset()
        before, actions = pickle.dumps(env), np.zeros(len(env), int)
        actions[[8191, 8192, 39_999]] = 2
        with pytest.raises(wc.IllegalActionError, match="lane 8191:"):
            env.step(actions)
        assert pickle.dumps(env) == before

    def test_need_a_reset_first(self):
        with pytest.raises(wc.WitchcoreError, match="reset"):
            wc.VecEnv(SCHOKO_HEXE, 1).step([0])


class TestResets:
    def test_with_a_seed_start_over(self, each_game, kind):
        env = wc.VecEnv(each_game, 3, seed=5, opponents=opponents_of(kind, each_game))
        first = run(env, 30)
        run(env, 5, env.reset(6))
        assert env.seed == 6
        assert_same_runs(run(env, 30, env.reset(5)), first)

    def test_without_a_seed_go_on_to_new_games(self, game):
        env, seeds = wc.VecEnv(game, 3, seed=5), set()
        for _ in range(4):
            env.reset()
            seeds |= {env.state(lane).seed for lane in range(3)}
        assert len(seeds) == 12

    def test_begin_with_the_games_of_a_run(self, game):
        env = wc.VecEnv(game, 3, seed=5)
        env.reset()
        playouts = game.playouts(3, seed=5)
        assert [env.state(lane).seed for lane in range(3)] == [playouts.replay(i).seed for i in range(3)]

    def test_give_the_same_games_in_another_process(self):
        code = (
            "import pickle, sys, witchcore as wc\n"
            "envs = [wc.VecEnv(wc.load(name), 9, seed=5, opponents='heuristic') for name in wc.games()]\n"
            "pickle.dump([(env, env.reset()) for env in envs], sys.stdout.buffer)"
        )
        made = pickle.loads(subprocess.check_output([sys.executable, "-c", code]))
        for name, (env, batch) in zip(wc.games(), made, strict=True):
            here = wc.VecEnv(wc.load(name), 9, seed=5, opponents="heuristic")
            assert_same_runs(run(env, 20, batch), run(here, 20))

    def test_record_a_seed_from_the_system(self):
        env = wc.VecEnv(SCHOKO_HEXE, 3)
        assert env.seed != wc.VecEnv(SCHOKO_HEXE, 3).seed
        assert_same_runs(run(env, 20), run(wc.VecEnv(SCHOKO_HEXE, 3, seed=env.seed), 20))

    def test_with_a_seed_forget_finished_and_skipped_games(self):
        env = wc.VecEnv(OFTEN_SKIPPED, 8, seed=1, opponents="random")
        env.reset()
        at_first = env.skipped_games
        run(env, 50)
        assert env.skipped_games > at_first
        env.reset(1)
        assert env.skipped_games == at_first
        with pytest.raises(wc.OptionError, match="not finished a game"):
            env.final_state(0)


class TestLanes:
    def test_pay_out_the_returns_of_the_games_played(self, game):
        env, rng = wc.VecEnv(shortened(game), 4, seed=2), np.random.default_rng(0)
        batch, rewards, returns = env.reset(), np.zeros((4, game.players)), np.zeros((4, game.players))
        for _ in range(400):
            batch = env.step(legal_actions(batch, rng))
            rewards += batch.rewards
            for lane in np.flatnonzero(batch.terminated):
                returns[lane] += env.final_state(lane).returns()
        assert returns.any()
        np.testing.assert_allclose(rewards, returns, atol=1e-5)

    @pytest.mark.parametrize("n", [1, 2, 15, 17, 31, 33, 63, 65, 1023, 1025])
    def test_are_the_same_in_a_batch_of_any_size(self, each_game, n):
        batches, larger = (run(wc.VecEnv(each_game, size, seed=3), 12) for size in (n, n + 7))
        assert_same_runs(batches, larger, slice(n))

    def test_do_not_feel_what_other_lanes_play(self, each_game, kind):
        env = wc.VecEnv(each_game, 3, seed=3, opponents=opponents_of(kind, each_game))
        expected, rng = run(copy.deepcopy(env), 60), np.random.default_rng(0)
        batches = [env.reset()]
        for _ in range(60):
            actions = batches[-1].masks.argmax(axis=1)
            actions[1] = legal_actions(batches[-1], rng)[1]
            batches.append(env.step(actions))
        assert_same_runs(batches, expected, 1)
        assert not np.array_equal(batches[-1].observations, expected[-1].observations)

    @pytest.mark.parametrize("opponents", [None, "heuristic"])
    def test_are_the_same_on_any_number_of_threads(self, each_game, opponents):
        # Enough lanes for a second thread to start, and a number that no chunk size divides.
        one, many = (wc.VecEnv(each_game, 4099, seed=3, opponents=opponents, threads=t) for t in (1, 64))
        assert_same_runs(run(one, 6), run(many, 6))

    def test_stay_whole_when_python_threads_share_them(self):
        shared, alone = (wc.VecEnv(SCHOKO_HEXE, 64, seed=3) for _ in range(2))
        draws = np.full(64, SCHOKO_HEXE.actions.index("draw"))
        shared.reset()
        alone.reset()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(shared.step, [draws] * 200))
        for _ in range(200):
            alone.step(draws)
        assert histories(shared) == histories(alone)

    def test_are_copied_out(self):
        env = wc.VecEnv(SCHOKO_HEXE, 2, seed=3)
        env.reset()
        state = env.state(-1)
        state.apply("draw")
        assert env.state(1).history() != state.history()
        env.step([0, 0])
        assert env.state(1).history() == state.history()
        with pytest.raises(wc.OptionError, match="no lane 2"):
            env.state(2)


class TestPickles:
    def test_play_on_identically_from_any_step(self, game, kind):
        env = wc.VecEnv(shortened(game), 2, seed=4, opponents=opponents_of(kind, game))
        restored, rng = pickle.loads(pickle.dumps(env)), np.random.default_rng(0)
        batch = env.reset()
        assert_same(restored.reset(), batch)
        for step in range(60):
            if step % 20 == 7:
                restored = pickle.loads(pickle.dumps(restored))
            actions = legal_actions(batch, rng)
            batch = env.step(actions)
            assert_same(restored.step(actions), batch)
        assert_same(restored.reset(), env.reset())

    def test_keep_the_seat_the_seed_and_past_games(self):
        env = wc.VecEnv(OFTEN_SKIPPED, 2, seed=4, opponents="random", seat=1)
        batch = run(env, 40, env.reset(9))[-1]
        restored = pickle.loads(pickle.dumps(env))
        assert restored.skipped_games == env.skipped_games > 0
        assert restored.final_state(1).history() == env.final_state(1).history()
        assert_same_runs(run(restored, 20, batch), run(env, 20, batch))


class Saboteur:
    """Plays its last legal action, until it has had `patience` moves and calls `fail` instead."""

    def __init__(self, fail):
        self.fail, self.patience = fail, float("inf")

    def __call__(self, view):
        self.patience -= 1
        return self.fail() if self.patience < 0 else view.legal_actions()[-1]


def interrupt():
    raise KeyboardInterrupt


class TestAFailingOpponent:
    @pytest.mark.parametrize(
        ("fail", "error"),
        [
            (lambda: 1 / 0, ZeroDivisionError),
            (lambda: "fly away", wc.IllegalActionError),
            (lambda: None, TypeError),
            (interrupt, KeyboardInterrupt),
        ],
    )
    def test_changes_neither_the_lanes_nor_out(self, each_game, fail, error):
        bot = Saboteur(fail)
        env = wc.VecEnv(each_game, 32, seed=1, opponents=bot)
        batch = run(env, 4)[-1]
        twin, out = copy.deepcopy(env), copy.deepcopy(batch)
        bot.patience = 2
        with pytest.raises(error):
            env.step(legal_actions(batch, np.random.default_rng(0)), out=out)
        assert_same(out, batch)
        bot.patience = float("inf")
        assert_same_runs(run(env, 10, batch), run(twin, 10, batch))

    def test_in_a_reset_leaves_the_games_and_their_bots(self):
        bot = Saboteur(lambda: 1 / 0)
        env = wc.VecEnv(wc.WitchsBrew(players=3), 4, seed=1, opponents=[bot, Wanderer()], seat=2)
        batch = run(env, 10)[-1]
        twin = copy.deepcopy(env)
        bot.patience = 0
        with pytest.raises(ZeroDivisionError) as caught:
            env.reset(2)
        assert "seat 0 of lane 0" in caught.value.__notes__[0]
        bot.patience = float("inf")
        assert env.seed == 1
        assert_same_runs(run(env, 20, batch), run(twin, 20, batch))


class TestWaitAndResign:
    def test_a_waiting_lane_stays_as_it_is_and_reports_its_ending_once(self, each_game, kind):
        env = wc.VecEnv(each_game, 2, seed=1, opponents=opponents_of(kind, each_game))
        batch, rng = env.reset(), np.random.default_rng(0)
        while not batch.terminated[0]:
            batch = env.step(legal_actions(batch, rng))
        before, twin, actions = histories(env), copy.deepcopy(env), legal_actions(batch, rng)
        waited = env.step([-1, actions[1]], wait=[True, False])
        assert histories(env)[0] == before[0]
        assert_same(waited, twin.step(actions), 1)
        for name, array in waited._asdict().items():
            stays = name in ("observations", "masks", "seats")
            assert np.all(array[0] == (getattr(batch, name)[0] if stays else 0)), name

    @pytest.mark.parametrize("kind", ["built_in", "python"])
    def test_a_resigning_lane_loses_and_starts_its_next_game(self, game, kind):
        opponents = opponents_of(kind, game)
        env = wc.VecEnv(game, 2, seed=1, opponents=opponents)
        staying, leaving = (Twin(game, lane, 1, opponents, None) for lane in range(2))
        batch = env.reset()
        action, given_up = batch.masks[0].argmax(), leaving.state
        leaving.start_next_game()
        ending = leaving.row(rewards=-1, terminated=True, final_observations=batch.observations[1])
        assert_same(env.step([action, -1], resign=[False, True]), stacked([staying.step(action), ending]))
        assert env.final_state(1).history() == given_up.history()

    @pytest.mark.parametrize(
        ("flags", "error", "message"),
        [
            ({"wait": [1, 0]}, TypeError, "bools"),
            ({"wait": [True]}, wc.OptionError, "shape"),
            ({"resign": [True, False]}, wc.OptionError, "needs opponents"),
        ],
    )
    def test_bad_flags_are_refused(self, flags, error, message):
        env = wc.VecEnv(SCHOKO_HEXE, 2)
        env.reset()
        with pytest.raises(error, match=message):
            env.step([0, 0], **flags)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"game": "schoko_hexe"}, TypeError, "must be a Game"),
        ({"n": 0}, wc.OptionError, "at least 1"),
        ({"n": 2.0}, TypeError, "integer"),
        ({"n": 10**15}, MemoryError, "lanes"),
        ({"seed": -1}, wc.OptionError, "seed"),
        ({"threads": 0}, wc.OptionError, "threads"),
        ({"seat": 0}, wc.OptionError, "needs opponents"),
        ({"opponents": "random", "seat": 2}, wc.OptionError, "seat"),
        ({"opponents": ["random", "random"]}, wc.OptionError, "list of 1"),
        ({"opponents": "randon"}, wc.OptionError, "did you mean 'random'"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        wc.VecEnv(**{"game": SCHOKO_HEXE, "n": 2} | arguments)
