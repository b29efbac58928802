"""Forks, Ctrl-C and scarce memory. Each test runs in a process of its own, which a fault hangs or kills."""

from api.common import run_python

INTERRUPTING = """
    import os, signal, threading

    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt(work):
        try:
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
            work()
        except KeyboardInterrupt:
            return
        raise AssertionError("the work was finished")
"""

LIMITING_MEMORY = """
    import resource

    def limit_memory(size):
        resource.setrlimit(resource.RLIMIT_AS, (size, size))

    def leave_only(spare):
        with open("/proc/self/statm") as sizes:
            limit_memory(int(sizes.read().split()[0]) * resource.getpagesize() + spare)

    def refused(error, work):
        try:
            work()
        except error:
            return
        raise AssertionError("the work was accepted")
"""


def test_threads_work_on_both_sides_of_a_fork():
    run_python("""
        import os

        def results():
            runs = [wc.load(name).playouts(5000, seed=1, threads=2).returns.tolist() for name in wc.games()]
            small = wc.SchokoHexe(cards={"deck": dict.fromkeys(wc.SchokoHexe().cards["deck"], 2)})
            return runs, wc.simulate(small, 100_000, bots="perfect", seed=1, threads=2)

        expected = results()
        if (child := os.fork()) == 0:
            os._exit(results() != expected)
        assert os.waitpid(child, 0)[1] == 0
        assert results() == expected
    """)


def test_ctrl_c_stops_work_that_would_take_hours_and_breaks_nothing():
    run_python(
        INTERRUPTING,
        """
        game, endless = wc.WitchsBrew(players=5), wc.bots.Mcts(10**7)
        state = game.new_state(1)
        view, history, expected = state.view(), state.history(), game.playouts(99, seed=1).returns.tolist()
        for work in (
            lambda: game.playouts(10**7, bots="heuristic"),
            lambda: game.playouts(10**7, bots="heuristic", threads=1),
            lambda: state.playouts(8, bots=endless),
            lambda: wc.play(game, endless),
            lambda: endless(view),
            lambda: wc.simulate(wc.SchokoHexe(), 2**60),
            lambda: wc.simulate(game, 8, bots=endless),
            lambda: wc.simulate(game, 2**60, bots=lambda view: view.legal_actions()[0]),
            lambda: wc.tournament(game, {"slow": endless, "quick": "random"}, games=100),
        ):
            interrupt(work)
            assert (state.history(), state.view()) == (history, view)
            assert game.playouts(99, seed=1).returns.tolist() == expected
            assert wc.bots.Mcts(5)(view) in view.legal_actions()
        """,
    )


def test_ctrl_c_stops_the_solver():
    run_python(
        INTERRUPTING,
        """
        kinds = wc.SchokoHexe().cards["deck"]
        largest = wc.SchokoHexe(cards={"deck": dict.fromkeys(kinds, 8) | {"witch": 31}})
        # Had the first call run to its end, the second would find the solution kept.
        interrupt(lambda: wc.solve(largest))
        interrupt(lambda: wc.solve(largest))
        small = wc.SchokoHexe(cards={"deck": dict.fromkeys(kinds, 2) | {"witch": 4}})
        assert round(wc.solve(small).value, 6) in (0.055974, 0.055975)
        """,
    )


def test_what_is_past_a_limit_is_refused_within_1_gb(tmp_path):
    (tmp_path / "cards.toml").write_text("#" * 2**21)
    with (tmp_path / "games.jsonl").open("wb") as sparse:
        sparse.truncate(2**31)
    run_python(
        LIMITING_MEMORY,
        f"cards, records = {str(tmp_path / 'cards.toml')!r}, {str(tmp_path / 'games.jsonl')!r}",
        """
        import itertools

        limit_memory(2**30)
        game = wc.SchokoHexe()
        for work in (
            lambda: wc.bots.Mcts(0),
            lambda: wc.bots.Mcts(10**7 + 1),
            lambda: wc.play(game, "mcts:10000001"),
            lambda: wc.play(game, "mcts:" + "9" * 10**6),
            lambda: game.playouts(2, start=2**64 - 1),
            lambda: game.playouts(10**100),
            lambda: wc.play(game, None, start=2**64),
            lambda: wc.simulate(game, 2**64 + 1),
            lambda: wc.tournament(game, {"a": "random", "b": "random"}, games=2**64 + 1),
            lambda: game.playouts(1, threads=0),
            lambda: game.playouts(1, seed=2**64),
            lambda: game.playouts(1, bots=range(10**18)),
        ):
            refused(wc.OptionError, work)
        refused(wc.IllegalActionError, lambda: game.new_state(history=itertools.repeat("card witch")))
        refused(wc.CardFileError, lambda: wc.SchokoHexe(cards=cards))
        refused(wc.RecordError, lambda: list(wc.read_records(records)))
        for n in (10**8, 10**12, 2**63, 2**64):
            refused(MemoryError, lambda: game.playouts(n))
            refused(MemoryError, lambda: game.new_state(1).playouts(n, bots=lambda view: "stop"))
        assert len(game.playouts(100_000, threads=10**9)) == 100_000
        """,
    )


def test_a_solution_too_large_for_memory_is_a_memory_error():
    run_python(
        LIMITING_MEMORY,
        "solve, game = wc.solve, wc.SchokoHexe()",  # This loads the code that they need.
        "leave_only(30 * 2**20); refused(MemoryError, lambda: solve(game))",
    )


def test_a_run_goes_on_without_the_threads_that_there_is_no_memory_for():
    run_python(
        LIMITING_MEMORY,
        "wc.simulate(wc.SchokoHexe(), 1, threads=1)",  # This loads the code that a run needs.
        "leave_only(2**20); assert wc.simulate(wc.SchokoHexe(), 10**6).games == 10**6",
    )
