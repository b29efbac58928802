"""Python threads that share a game, a view, a bot or a state."""

import contextlib
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, name_of, rows, schoko_hexe


@pytest.fixture
def on_threads():
    """Run a function of a number on six threads that switch as often as Python lets them."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(6) as pool:
        yield lambda work: list(pool.map(work, range(6), timeout=120))
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_sharing_a_game_a_view_and_a_bot(game, on_threads):
    view, bot = game.new_state(1).view(), wc.bots.Mcts(20, seed=1)

    def work(seed):
        shown = (view.table, str(view), view.events(), view.observation().tobytes(), pickle.dumps(view))
        return shown, bot(view), view.sample(seed).table, rows(game.playouts(100, seed=seed))

    assert on_threads(work) == list(map(work, range(6)))


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_sharing_a_state_never_corrupts_it(game, on_threads):
    state = game.new_state(1, chance="manual")

    def work(number):
        applied = 0
        while legal := state.legal_actions():
            if applied % 16 == 0:
                pickle.loads(pickle.dumps(state)).view(0).events()
                state.playouts(1, threads=1)
                assert state.table
            # Another thread may have moved in the meantime.
            with contextlib.suppress(wc.IllegalActionError):
                state.apply(legal[(applied * 7 + number) % len(legal)])
                applied += 1
        return applied

    assert sum(on_threads(work)) == len(state.history())
    replayed = game.new_state(chance="manual", history=state.history())
    assert (replayed.table, replayed.view(1)) == (state.table, state.view(1))


def test_solving_one_deck_at_once(on_threads):
    game = schoko_hexe([3, 3, 3, 3, 3, 2], 5)
    assert set(on_threads(lambda _: wc.solve(game).value)) == {wc.solve(game).value}
