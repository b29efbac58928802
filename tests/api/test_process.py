"""`Process`: real programs, well and badly behaved."""

import contextlib
import copy
import functools
import json
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import witchcore as wc
from api.common import ONE_OF_EACH, first_legal, name_of, rows, run_python
from support.programs import Scripts
from witchcore.adapters import gymnasium
from witchcore.bots import Process
from witchcore.bots.programs import pool

GAME = wc.SchokoHexe()
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def scripts(tmp_path):
    return Scripts(tmp_path)


@pytest.fixture
def program(scripts):
    def make(move="answer()", *, before="", timeout=30):
        return Process(scripts.command(move, before=before), timeout=timeout)

    return make


def stop_at_two(view):
    if view.decision.kind != "draw":
        return first_legal(view)
    return "stop" if sum(view.table.held.values()) >= 2 else "draw"


def test_both_examples_play_as_their_rule_does_in_python(tmp_path):
    subprocess.run(
        ["rustc", "--edition=2021", EXAMPLES / "process_bot.rs", "-o", tmp_path / "bot"], check=True
    )
    for game in (GAME, GAME.replace(players=5, trading=True)):
        expected = rows(game.playouts(10, seed=1, bots=stop_at_two))
        for command in ([sys.executable, "-I", EXAMPLES / "process_bot.py"], [tmp_path / "bot"]):
            assert rows(game.playouts(10, seed=1, bots=Process(command, timeout=30))) == expected


@pytest.mark.parametrize("game", ONE_OF_EACH, ids=name_of)
def test_the_messages_are_the_view_and_nothing_else(game, program, scripts):
    views = []

    def spy(view):
        views.append(view)
        return first_legal(view)

    others = ["random"] * (game.players - 1)
    final = wc.play(game, [*others, spy], seed=5).view(game.players - 1)
    wc.simulate(game, 1, bots=[*others, program()], seed=5)
    (start, *moves, end) = scripts.messages()
    assert 0 <= start.pop("seed") < 2**53
    setup = {"game": game.name, "options": dict(game.options), "cards": game.cards, "seat": final.seat}
    assert start == json.loads(json.dumps({"type": "start", "protocol": 1, **setup}))
    events = []
    for move, view in zip(moves, views, strict=True):
        events += move.pop("events")
        known = view.to_dict()
        assert events == known["events"]
        parts = {"legal": known["legal_names"], "decision": known["decision"], "table": known["table"]}
        assert move == json.loads(json.dumps({"type": "move", **parts}))
    assert events + end.pop("events") == final.to_dict()["events"]
    assert end == {"type": "end", "returns": pytest.approx(final.returns())}


def test_no_name_in_a_move_needs_escaping(game):
    assert all(json.dumps(name) == f'"{name}"' for name in (*game.actions, *game.decision_kinds))


def test_a_process_serves_many_games_and_ends_with_the_run(program, scripts):
    wc.tournament(GAME, {"a": program(), "b": "random"}, games=40, seed=1, threads=1)
    assert len(scripts.pids()) == 1
    assert [message["type"] for message in scripts.messages()].count("end") == 40
    assert not scripts.survivors()


def test_it_plays_wherever_a_bot_does(program, scripts):
    def lanes(bot):
        env = wc.VecEnv(GAME, 3, seed=1, opponents=bot)
        batch = env.reset()
        for step in range(12):
            env = pickle.loads(pickle.dumps(env)) if step == 5 else env
            batch = env.step(batch.masks.argmax(axis=1))
        return [env.state(lane).history() for lane in range(3)]

    def on_threads(bot):
        with ThreadPoolExecutor(2) as threads:
            return wc.simulate(GAME, 20, bots=[bot, "random"], seed=1, executor=threads)

    for use in (
        lambda bot: wc.play(GAME, bot, seed=1).history(),
        lambda bot: wc.simulate(GAME, 20, bots=[bot, "heuristic"], seed=1),
        lambda bot: wc.tournament(GAME, {"a": copy.deepcopy(bot), "b": "random"}, games=20, seed=1).to_dict(),
        lambda bot: rows(GAME.playouts(5, seed=1, bots=[bot, wc.bots.Batched(lambda _, m: m.argmax(1))])),
        lanes,
        on_threads,
    ):
        assert use(program()) == use(first_legal)
        assert not scripts.survivors()


@pytest.mark.parametrize("make", [gymnasium.env, functools.partial(gymnasium.vector_env, n=2)])
def test_closing_an_environment_ends_its_programs(make, program, scripts):
    env = make(GAME, opponents=program(), seat=1)
    for seed in range(4):
        env.reset(seed=seed)
    assert scripts.survivors()
    env.close()
    assert not scripts.survivors()


def test_called_by_hand_it_starts_a_game_whenever_the_view_is_of_another(program, scripts):
    state = GAME.new_state(history=["card milk"], chance="manual")
    first = state.view()
    state.apply("draw")
    state.apply("card sugar")
    with program() as bot:
        for view in (first, state.view(), first):
            assert bot(view) == first_legal(view)
        with pytest.raises(wc.IllegalActionError, match="not to move"):
            bot(state.view(1))
    assert [message["type"] for message in scripts.messages()] == ["start", "move", "move", "start", "move"]
    assert not scripts.survivors()


def test_programs_think_at_the_same_time(program, scripts, monkeypatch):
    monkeypatch.setattr("witchcore._base.checks.threads", lambda value: 2)
    # Neither answers until the other is running too.
    patient = program("while is_first(): time.sleep(0.01)\nanswer()")
    assert wc.tournament(GAME, {"a": patient, "b": "random"}, games=8, seed=1).games == 8


MISBEHAVIOURS = {
    "raises": ("1 / 0", "exited with status 1: ZeroDivisionError: division by zero"),
    "exits": ("os._exit(0)", "exited with status 0"),
    "is killed": ("os.kill(os.getpid(), 9)", "was ended by SIGKILL"),
    "hangs": ("time.sleep(1000)", "did not answer within the timeout of 2 s"),
    "ends no line": ("os.write(1, b'draw'); time.sleep(1000)", "did not end its line 'draw'"),
    "floods a line": ("while True: os.write(1, b'x' * 9999)", "more than 4,096 bytes"),
    "floods lines": ("while True: os.write(1, b'draw\\n' * 99)", "more than one line"),
    "floods standard error": ("while True: os.write(2, b'\\x1b[2J' * 999)", "did not answer"),
    "talks nonsense": ("os.write(1, b'\\xff\\0\\n')", "gave no legal move"),
    "closes its output": ("os.close(1); time.sleep(1000)", "closed its output"),
    "closes its input": ("os.close(0); answer(); time.sleep(1000)", "closed its input"),
}


@pytest.mark.parametrize(("misdeed", "cause"), MISBEHAVIOURS.values(), ids=MISBEHAVIOURS)
def test_a_misdeed_costs_one_move_and_the_program_starts_again(
    program, scripts, capsys, monkeypatch, misdeed, cause
):
    if "closed" not in cause:
        # On a busy machine, an exit can take longer to show than the library waits for it.
        monkeypatch.setattr("witchcore.bots.programs.program._EXIT_SECONDS", 30)
    once = f"if moves == 2 and is_first():\n    {misdeed}\nelse:\n    answer()"
    bot = program(once, timeout=2 if "did not" in cause else 30)
    standings = wc.tournament(
        GAME, {"bad": bot, "b": "random"}, games=4, seed=1, on_error="random", threads=1
    )
    assert standings.faults == {"bad": 1, "b": 0}
    assert cause in standings.first_faults["bad"]
    assert len(scripts.pids()) == 2
    assert not scripts.survivors()
    logged = capsys.readouterr().err
    assert "\x1b" not in logged
    assert len(logged) < 2 * pool.LOG_BYTES


def test_a_program_that_starts_again_is_told_the_whole_game(program, scripts):
    game, bot = wc.WitchsBrew(players=3), program("os._exit(1) if moves == 8 and is_first() else answer()")
    wc.tournament(
        game, {"a": bot, "b": "random", "c": "random"}, games=1, seed=1, on_error="random", threads=1
    )
    start, *before, again, after = scripts.messages()[:11]
    assert start == again
    told = [event for move in before for event in move["events"]]
    assert after["events"][: len(told)] == told != after["events"]


def test_without_on_error_a_misdeed_stops_the_run(program, scripts, monkeypatch):
    monkeypatch.setattr("witchcore.bots.programs.program._EXIT_SECONDS", 30)
    with pytest.raises(wc.BotError, match="exited with status 3") as caught:
        wc.tournament(GAME, {"a": program(), "b": program("os._exit(3)")}, games=10, seed=1)
    assert "with seed 1, in game 0" in caught.value.__notes__[0]
    assert not scripts.survivors()
    with pytest.raises(wc.BotError, match="cannot run /no/such/program: No such file"):
        wc.play(GAME, Process(["/no/such/program"]))


def test_a_slow_start_is_no_fault_and_a_program_that_never_reads_is(program, monkeypatch):
    assert wc.play(GAME, [program(before="time.sleep(3)", timeout=2), "random"], seed=1).is_terminal
    monkeypatch.setattr(pool, "READY_SECONDS", 0.1)
    monkeypatch.setattr(pool, "FIRST_ANSWER_SECONDS", 0)
    with pytest.raises(wc.BotError, match="did not answer"):
        wc.play(GAME, program(before="time.sleep(1000)", timeout=0.1))


def test_a_slow_start_needs_no_count_of_unread_bytes(program, monkeypatch):
    # That is what macOS says of a pipe's write end.
    monkeypatch.setattr("fcntl.ioctl", lambda *_: bytes(4))
    monkeypatch.setattr(pool, "FIRST_ANSWER_SECONDS", 0)
    assert wc.play(GAME, [program(before="time.sleep(1.5)", timeout=1), "random"], seed=1).is_terminal


def test_a_program_that_closes_its_input_at_once_is_waited_for_only_once(program, monkeypatch):
    monkeypatch.setattr(pool, "READY_SECONDS", 2)
    with program(before="os.close(0); time.sleep(1000)") as bot:
        with pytest.raises(wc.BotError, match="closed its input"):
            bot(GAME.new_state(1).view())
        assert bot._pool._time_to_start == (0, 0)


def test_a_closed_input_sends_the_host_no_sigpipe(scripts):
    run_python(
        f"command = {scripts.command('os.close(0); answer(); time.sleep(1000)')!r}",
        """
        import signal
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        entrants = {"deaf": wc.bots.Process(command, timeout=30), "base": "random"}
        standings = wc.tournament(wc.SchokoHexe(), entrants, games=2, seed=1, on_error="random", threads=1)
        assert "closed its input" in standings.first_faults["deaf"]
        assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])
        """,
    )


def test_settings_are_checked_or_fixed(program):
    bot = program()
    bot.timeout = 2
    assert pickle.loads(pickle.dumps(bot)).timeout == 2
    with pytest.raises(wc.OptionError, match="timeout"):
        bot.timeout = 0
    with pytest.raises(AttributeError):
        bot.command = ["another"]


def test_too_many_lanes_are_refused(program, monkeypatch):
    monkeypatch.setattr(pool, "MAX_PROGRAMS", 2)
    with pytest.raises(wc.BotError, match="fewer lanes"):
        wc.VecEnv(GAME, 8, seed=1, opponents=program(), seat=1).reset()


DESCENDANTS = """
import subprocess
for escapes in {False, sys.platform == "linux"}:
    note(subprocess.Popen(["sleep", "1000"], start_new_session=escapes).pid)
"""


@pytest.mark.parametrize("move", ["answer()", "os._exit(1)"])
def test_no_descendant_outlives_the_run(program, scripts, move):
    with contextlib.suppress(wc.BotError):
        wc.simulate(GAME, 1, bots=[program(move, before=DESCENDANTS), "random"])
    assert len(scripts.pids()) > 1
    assert not scripts.survivors()


@pytest.mark.parametrize(("stop", "threads"), [(signal.SIGINT, 1), (signal.SIGINT, 2), (signal.SIGKILL, 2)])
def test_none_outlives_ctrl_c_or_the_death_of_python(scripts, stop, threads):
    command = scripts.command("time.sleep(1000)", before=DESCENDANTS)
    script = f"""if True:
        import signal, witchcore as wc
        from witchcore.bots import Process
        signal.signal(signal.SIGINT, signal.default_int_handler)
        entrants = {{"stuck": Process({command!r}, timeout=1000), "base": "random"}}
        wc.tournament(wc.SchokoHexe(), entrants, games=100, threads={threads})
    """
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True) as python:
        while len(scripts.messages()) < 2:
            time.sleep(0.02)
        python.send_signal(stop)
        said = python.communicate()[1]
    assert stop == signal.SIGKILL or "The entrant 'stuck' was thinking." in said
    assert not scripts.survivors(patience=10 if stop == signal.SIGKILL else 0)


def test_a_forked_child_starts_programs_of_its_own(scripts):
    run_python(
        f"command = {scripts.command('answer()')!r}",
        """
        import os, sys
        from witchcore.bots import Process
        bot, view = Process(command, timeout=30), wc.SchokoHexe().new_state(1).view()
        move = bot(view)
        if not os.fork():
            sys.exit(bot(view) != move)
        assert os.wait()[1] == 0 and bot(view) == move
        """,
    )
    assert len(scripts.pids()) == 2
    assert not scripts.survivors()


@pytest.mark.parametrize(
    ("command", "timeout", "error"),
    [
        ("python bot.py", 1, TypeError),
        (["python", 3], 1, TypeError),
        ([], 1, wc.OptionError),
        (["a\0b"], 1, wc.OptionError),
        (["bot"], "1", TypeError),
        (["bot"], True, TypeError),
        *((["bot"], timeout, wc.OptionError) for timeout in (0, -1, float("nan"), 10**400)),
    ],
)
def test_a_bad_command_or_timeout_is_refused(command, timeout, error):
    with pytest.raises(error, match=r"command|timeout"):
        Process(command, timeout=timeout)


def test_a_pickle_holds_the_settings_and_no_program(program):
    with program(timeout=float("inf")) as bot:
        bot(GAME.new_state(1).view())
        assert repr(pickle.loads(pickle.dumps(bot))) == repr(bot)
        with pytest.raises(wc.RecordError, match="format 2 is newer"):
            bot.__setstate__({**bot.__getstate__(), "format": 2})
