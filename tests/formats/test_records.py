"""Records: replaying them, their JSON, and files of them."""

import contextlib
import copy
import dataclasses
import json
import os
import pickle
import random
import stat
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import witchcore as wc
from support import CHANCE, finish, walk
from witchcore._base.errors import OptionError, RecordError
from witchcore.records import Record, read_records, write_records

STEPS = ["card milk", "draw", "card cocoa", "stop", "card witch", "card sugar"]
FIELDS = {
    "format_version": 1,
    "game": "schoko_hexe",
    "rules_version": 1,
    "options": {"players": 2, "trading": False},
    "steps": STEPS,
}
LINE = json.dumps(FIELDS, separators=(",", ":"))


def changed(**fields):
    return json.dumps({**FIELDS, **fields})


@pytest.fixture(scope="module")
def short():
    return Record(wc.load("schoko_hexe"), STEPS)


@pytest.fixture(scope="module")
def records(short):
    """A finished game of each kind, one with changed cards, an unfinished one and an empty one."""
    games = [*map(wc.load, wc.games()), wc.load("schoko_hexe", cards={"deck": {"witch": 3}})]
    return [*(finish(game.new_state(1)).record() for game in games), short, Record(games[1], ())]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.jsonl"


# Replaying


def test_a_finished_game_comes_back(game):
    state = finish(game.new_state(1))
    again = Record.from_json(state.record().to_json()).replay()
    assert (again.game, again.history(), again.table) == (game, state.history(), state.table)
    assert (again.is_terminal, again.returns()) == (True, state.returns())


def test_a_saved_game_goes_on_as_if_never_saved(game):
    moments = [state.clone() for state in walk(game.new_state(2))]
    for state in random.Random(0).choices(moments, k=3):
        resumed = Record.from_json(state.record().to_json()).replay(seed=state.seed)
        assert finish(resumed).history() == finish(state.clone()).history()


def test_manual_replay_stops_exactly(short):
    for count in range(len(STEPS) + 1):
        assert list(short.replay(steps=count, chance="manual").history()) == STEPS[:count]


def test_without_a_seed_replay_reaches_the_next_decision_as_recorded(short):
    for count, reached in enumerate([1, 1, 3, 3, 6, 6, 6]):
        assert list(short.replay(steps=count).history()) == STEPS[:reached]


def test_with_a_seed_replay_draws_the_next_chance_anew(short):
    assert len({short.replay(steps=2, seed=seed).history()[2] for seed in range(30)}) > 3


def test_a_record_that_ends_at_a_chance_step_goes_on_to_a_decision(short):
    record = Record(short.game, STEPS[:2])
    assert record.replay(chance="manual").current_player == CHANCE
    assert record.replay().current_player != CHANCE


def test_replay_checks_its_arguments(short):
    for arguments in ({"steps": -1}, {"steps": 7}, {"seed": -1}, {"chance": "Auto"}):
        with pytest.raises(OptionError):
            short.replay(**arguments)
    for arguments in ({"steps": True}, {"steps": 1.0}, {"seed": "1"}):
        with pytest.raises(TypeError):
            short.replay(**arguments)


def test_a_record_is_a_value(records, short):
    assert len({*records, *pickle.loads(pickle.dumps(records)), *copy.deepcopy(records)}) == len(records)
    assert short.steps == tuple(STEPS)
    assert repr(short).endswith(", 6 steps>")
    with pytest.raises(dataclasses.FrozenInstanceError):
        short.steps = ()


def test_the_constructor_checks_its_arguments(short):
    for game, steps in [("schoko_hexe", ()), (short.game, "draw"), (short.game, [0]), (short.game, None)]:
        with pytest.raises(TypeError):
            Record(game, steps)
    with pytest.raises(RecordError, match=r"step 2: .*'card milk'"):
        Record(short.game, ["card milk", "card milk"])


# JSON


@pytest.mark.parametrize(
    "name", ["mcts:200", "Zoë Ng", '"players":[{' * 3000, "a\\", "\udce9\n", ""], ids=range(6)
)
def test_any_name_comes_back(short, path, name):
    named = Record(short.game, STEPS, [name, "ben"], [1])
    write_records(path, [named, short])
    for again in (next(read_records(path)), pickle.loads(pickle.dumps(named))):
        assert (again, again.players, again.forfeits) == (short, (name, "ben"), (1,))
    assert (short.players, short.forfeits) == (None, ())
    assert json.loads(named.to_json()) == FIELDS | {
        "format_version": 3,
        "players": [name, "ben"],
        "forfeits": [1],
    }


def test_a_record_says_how_the_game_ended_for_a_player(short):
    end = wc.play(short.game, "heuristic", seed=1)
    (winner,) = end.winners()
    names = ["won" if seat == winner else "lost" for seat in range(2)]
    assert list(map(Record(end.game, end.history(), names).outcome, [*names, "absent"])) == [*names, None]
    assert Record(end.game, end.history(), names, [winner]).outcome("won") == "forfeited"
    assert Record(end.game, STEPS, names).outcome("won") is None


def test_format_version_1(short):
    assert short.to_json() == LINE
    assert Record.from_json(LINE) == Record.from_json(LINE.encode("utf-16")) == short


def test_changed_cards_travel_in_the_record(tmp_path):
    cards = tmp_path / "mine.toml"
    cards.write_text("deck.witch = 3")
    record = wc.load("schoko_hexe", cards=cards).new_state(1).record()
    cards.unlink()
    assert json.loads(record.to_json())["cards"]["deck"] == record.game.cards["deck"]
    assert Record.from_json(record.to_json()).game.cards["deck"]["witch"] == 3


def test_the_largest_cards_fit_in_a_record():
    cauldron = {"cost": {"red": 15, "white": 15, "green": 15}, "points": 15, "raven": True}
    cards = {
        "cauldrons": dict.fromkeys(["copper", "iron", "silver"], [cauldron] * 16),
        "shelves": dict.fromkeys(["cutpurse", "begging_monk"], [{"threshold": 15, "points": 15}] * 16),
    }
    record = Record(wc.load("witchs_brew", cards=cards), ())
    assert Record.from_json(record.to_json()) == record


def test_a_record_never_opens_a_file(tmp_path):
    cards = tmp_path / "mine.toml"
    cards.write_text("deck.witch = 3")
    for text in (changed(cards=str(cards)), changed(options={"cards": str(cards)})):
        with pytest.raises(RecordError, match="cards"):
            Record.from_json(text)


BAD_RECORDS = [
    ("", "must be a JSON object"),
    (f"[{LINE}]", "must be a JSON object"),
    (LINE[:30], "cut off before its first step"),
    (LINE[:-20], "cut off after step 4"),
    (LINE[:-1], "cut off after step 6"),
    (LINE.replace('"draw",', '"draw"'), f"not valid JSON after step 2 (column {LINE.index(STEPS[2]) - 1})"),
    (LINE + LINE, "Extra data"),
    (LINE.replace('"players":2', '"players":2,"players":3'), "the key 'players' appears twice"),
    (LINE.replace('"steps"', '"step"'), "no key 'step'; did you mean 'steps'?"),
    (LINE.replace('"rules_version":1,', ""), "the key 'rules_version' is missing"),
    (changed(format_version=4, novelty=1), "format version 4 is newer than this witchcore's 3"),
    (changed(players=["ada"]), "a name for each of the 2 seats, not 1"),
    (changed(players=["ada", 7]), "each of the players must be a string, not 7"),
    (changed(players="ab"), "players must be a list"),
    (changed(forfeits=[2]), "forfeits must be seats from 0 to 1"),
    (changed(format_version=True), "format_version must be a whole number, not True"),
    (changed(rules_version=2, options={"novelty": 1}), "schoko_hexe rules version 2 is newer"),
    (changed(rules_version=0), "schoko_hexe rules version 0 is older"),
    (changed(game="chess"), "no game 'chess'"),
    (changed(options={"players": 7}), "players must be from 2 to 6"),
    (changed(options={"players": 2.0}), "players must be an integer"),
    (changed(options={"name": "x"}), "no option 'name'"),
    (changed(cards=None), "cards must be an object"),
    (changed(cards={"deck": {"milk": 0}}), "cards: deck.milk: must be"),
    (changed(cards={"deck": {"witch": 0}}), "step 5: "),
    (changed(steps="draw"), "steps must be a list"),
    (changed(steps=["card milk", 0]), "step 2: must be a name, not 0"),
    (changed(steps=["card milk", "\ud800\n" * 1000]), "step 2: "),
    (changed(steps=[*STEPS, "accept"]), "step 7: "),
]


@pytest.mark.parametrize(("text", "message"), BAD_RECORDS, ids=[message for _, message in BAD_RECORDS])
def test_a_bad_record_is_refused_with_its_cause(text, message):
    with pytest.raises(RecordError) as caught:
        Record.from_json(text)
    assert message in str(caught.value)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 300


def test_a_step_after_the_end_is_refused(records):
    finished = records[0]
    with pytest.raises(RecordError, match=f"step {len(finished.steps) + 1}: "):
        Record.from_json(changed(steps=[*finished.steps, "draw"]))


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(STEPS),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["players", "deck", "witch", ""]), inner),
    max_leaves=5,
)


@pytest.mark.parametrize("key", [*FIELDS, "cards"])
@given(value=JSON_VALUES)
def test_any_value_in_any_field_replays_or_is_refused(key, value):
    try:
        record = Record.from_json(changed(**{key: value}))
    except RecordError:
        return
    assert (
        finish(record.replay(seed=1)).history()[: len(record.steps)]
        == record.replay(chance="manual").history()
    )


# Reading


def test_a_file_comes_back(path, records):
    assert write_records(path, iter(records)) == len(records)
    assert path.read_bytes() == "".join(f"{record.to_json()}\n" for record in records).encode()
    assert list(read_records(str(path))) == records
    assert write_records(path, []) == 0
    assert list(read_records(path)) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n\t\n"])
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_file_as_people_save_it(path, records, encoding, line_end, indent):
    text = "\n".join(json.dumps(json.loads(r.to_json()), indent=indent, sort_keys=True) for r in records[-3:])
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert list(read_records(path)) == records[-3:]


def test_files_with_byte_order_marks_may_be_joined(path, short):
    path.write_bytes(f"{LINE}\r\n".encode("utf-8-sig") * 2)
    assert list(read_records(path)) == [short, short]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (LINE[:-20].encode(), "the record is cut off after step 4"),
        (f"{LINE[:-20]}\n{LINE}\n".encode(), "the record is cut off after step 4"),
        (json.dumps(FIELDS, indent=2)[:-20].encode(), "the record is cut off after step 5"),
        (json.dumps(FIELDS, indent=2).replace(":", "=", 1).encode(), "not valid JSON (its line 2, column"),
        (LINE.replace("stop", "skip").encode(), "step 4: "),
        (LINE.encode().replace(b"stop", b"st\xffp"), "step 4: "),
    ],
    ids=["cut at the end", "cut in the middle", "pretty and cut", "pretty and bad", "illegal", "not UTF-8"],
)
def test_records_before_a_bad_one_are_delivered(path, short, rest, message):
    pretty = json.dumps(FIELDS, indent=2)
    path.write_bytes(f"{LINE}\n\n{pretty}\n".encode() + rest)
    reader = read_records(path)
    assert [next(reader), next(reader)] == [short, short]
    with pytest.raises(RecordError) as caught:
        next(reader)
    assert str(caught.value).startswith(f"{path}, line {3 + len(pretty.splitlines())}: {message}")


def test_the_length_limit_is_exact(path, short):
    path.write_text("".join(f"{LINE[:-1].ljust(length - 1)}}}\n" for length in (16_000_000, 16_000_001)))
    reader = read_records(path)
    assert next(reader) == short
    with pytest.raises(RecordError, match="line 2: longer than 16 MB"):
        next(reader)


def test_reading_holds_one_record_at_a_time(path):
    # The file dwarfs Python's own buffers, and the first read does the imports.
    path.write_text(f"{LINE.ljust(20_000)}\n" * 1000)
    next(read_records(path))
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_records(path)) == 1000
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 20


@given(data=st.data())
def test_a_damaged_file_loses_no_earlier_record(records, tmp_path_factory, data):
    content = bytearray("".join(f"{record.to_json()}\n" for record in records).encode())
    # The first bytes tell the encoding.
    start = data.draw(st.integers(4, len(content)))
    intact = content[:start].count(b"\n")
    patch = data.draw(st.binary(max_size=4) | st.text('019-,:"[]{}\\\n', max_size=4).map(str.encode))
    content[start : start + data.draw(st.sampled_from([0, 1, 20, len(content)]))] = patch
    path = tmp_path_factory.getbasetemp() / "damaged.jsonl"
    path.write_bytes(content)
    delivered = []
    with contextlib.suppress(RecordError):
        for record in read_records(path):
            delivered.append(record)
    assert delivered[:intact] == records[:intact]


def test_a_path_that_cannot_be_used_is_named(tmp_path, short):
    for path, message in [
        (tmp_path / "no" / "games.jsonl", "games.jsonl: cannot be .*: No such file"),
        (tmp_path, "cannot be .*: Is a directory"),
        ("a\0b", "not a valid path"),
        ("", "not a valid path"),
    ]:
        with pytest.raises(RecordError, match=message):
            next(read_records(path))
        with pytest.raises(RecordError, match=message):
            write_records(path, [short])
    with pytest.raises(TypeError, match="path must be"):
        next(read_records(0))
    with pytest.raises(TypeError, match="path must be"):
        write_records(1, [short])


# Writing


@pytest.mark.parametrize("error", [KeyboardInterrupt, FileNotFoundError])
@pytest.mark.parametrize("before", [{}, {"games.jsonl": LINE}], ids=["new", "existing"])
def test_a_failing_iterable_leaves_the_directory_as_it_was(path, short, error, before):
    def failing():
        yield from [short] * 1000
        raise error

    for name, text in before.items():
        path.with_name(name).write_text(text)
    with pytest.raises(error):
        write_records(path, failing())
    assert {file.name: file.read_text() for file in path.parent.iterdir()} == before


def test_only_records_are_written(path, short):
    with pytest.raises(TypeError, match="only Records, not <"):
        write_records(path, [short, short.replay()])
    assert not path.exists()


def test_a_file_can_be_filtered_onto_itself(path, records):
    write_records(path, records)
    write_records(path, (record for record in read_records(path) if record.steps))
    assert list(read_records(path)) == records[:-1]


def test_permissions_and_links_are_kept(path, short):
    ordinary, link = path.with_name("ordinary"), path.with_name("link")
    ordinary.touch()
    link.symlink_to(path.name)
    write_records(link, [])
    assert path.stat().st_mode == ordinary.stat().st_mode
    path.chmod(0o640)
    write_records(link, [short])
    assert (link.is_symlink(), stat.S_IMODE(path.stat().st_mode), path.read_text()) == (
        True,
        0o640,
        f"{LINE}\n",
    )


def test_a_pipe_is_written_to_and_not_replaced(path, short):
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        write_records(path, [short])
        assert pipe.read() == f"{LINE}\n"
    assert path.is_fifo()


# Under limits that the system sets


def run_limited(limit, size, code, *arguments):
    """Run `code` in a process with a resource limit, and give the lines that it prints."""
    start = f"import resource, sys\nresource.setrlimit(resource.{limit}, ({size}, {size}))\n"
    command = [sys.executable, "-B", "-c", f"{start}import witchcore as wc\n{code}", *arguments]
    # numpy's BLAS reserves address space for every core.
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.check_output(command, env=env, text=True, timeout=120).splitlines()


WRITE_TOO_MUCH = """
for count in (20, 2000):  # Within the write buffer, and beyond it.
    try:
        wc.write_records(sys.argv[1], [wc.Record.from_json(sys.argv[2])] * count)
    except wc.RecordError as error:
        print(error)
"""


def test_a_full_disk_leaves_the_old_file(path):
    path.write_text(LINE)
    messages = run_limited("RLIMIT_FSIZE", 1000, WRITE_TOO_MUCH, path, LINE)
    assert messages == [f"{path}: cannot be written: File too large"] * 2
    assert [file.read_text() for file in path.parent.iterdir()] == [LINE]


READ_EACH = """
for path in sys.argv[1:]:
    try:
        print(list(wc.read_records(path)))
    except wc.RecordError as error:
        print(error)
"""


def test_hostile_records_are_refused_within_a_gigabyte(tmp_path):
    start = LINE[: LINE.index("[") + 1]
    cases = [
        ("", "must be a JSON object"),
        ("{\n" + (" " * 999 + "\n") * 17_000, "longer than 16 MB"),
        ("{" + "\n" * 17_000_000, "longer than 16 MB"),
        (start + '"}",\n' * 3_000_000, "more nesting"),
        ("[" * 1_000_000, "the array is cut off"),
        (start + "[" * 1_000_000, "more nesting"),
        ('{"a":' * 1_000_000, "more nesting"),
        (start + "[]," * 5_000_000 + "[]]}", "more nesting"),
        ("{" + '"a":0,' * 2_000_000 + '"a":0}', "more keys"),
        ('{"format_version":' + "9" * 15_000_000 + "}", "thousands of digits"),
        (start + '"draw",' * 2_000_000 + '"draw"]}', "step 1: "),
        (start + '"' + "a" * 15_000_000 + '"]}', "step 1: "),
    ]
    paths = [tmp_path / str(number) for number in range(len(cases))]
    for path, (text, _) in zip(paths, cases, strict=True):
        path.write_text(text)
    os.truncate(paths[0], 2**31)
    messages = run_limited("RLIMIT_AS", 2**30, READ_EACH, *paths)
    for path, (_, expected), message in zip(paths, cases, messages, strict=True):
        path.unlink()
        assert message.startswith(f"{path}, line 1: ")
        assert expected in message
        assert len(message) < 500
