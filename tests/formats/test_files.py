"""Records and cards in files as people have them, and on file systems that refuse things."""

import bz2
import errno
import gzip
import io
import itertools
import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import pytest

import witchcore as wc
from witchcore.records import json_format

RECORDS = [wc.play(wc.load(name), "random", seed=1).record() for name in wc.games()]
FIELDS = [json.loads(record.to_json()) for record in RECORDS]
LINES = "".join(f"{record.to_json()}\n" for record in RECORDS)
ONE = RECORDS[0].to_json()
GENTLE = wc.SchokoHexe(cards={"deck": {"witch": 3}})


@pytest.fixture(autouse=True)
def _empty_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


def read(source):
    return list(wc.read_records(source))


def python(code, **how):
    return subprocess.run([sys.executable, "-c", f"import witchcore as wc\n{code}"], check=True, **how)


def test_gzip_is_written_by_the_ending_and_read_by_the_bytes():
    wc.write_records("a.jsonl.gz", RECORDS)
    assert gzip.decompress(Path("a.jsonl.gz").read_bytes()).decode() == LINES
    Path("joined").write_bytes(Path("a.jsonl.gz").read_bytes() * 2)
    Path("plain.gz").write_text(LINES)
    assert read("a.jsonl.gz") == read("plain.gz") == RECORDS
    assert read("joined") == RECORDS * 2


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:-8] + bytes(8)])
def test_damaged_gzip_gives_its_first_records_and_then_the_cause(damage):
    Path("a.gz").write_bytes(damage(gzip.compress(LINES.encode())))
    reader = wc.read_records("a.gz")
    assert next(reader) == RECORDS[0]
    with pytest.raises(wc.RecordError, match=r"a\.gz: cannot be read: (Compressed file ended|CRC check)"):
        list(reader)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array(encoding, indent):
    Path("a.json").write_text(f"\n{json.dumps(FIELDS, indent=indent)}\n" * 2, encoding)
    assert read("a.json") == RECORDS * 2
    Path("a.json").write_text("[ ]", encoding)
    assert read("a.json") == []


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("", "line 1, record 1: the array is cut off"),
        (",\n", "the array is cut off"),
        (f",\n{ONE[:-30]}", "line 2, record 2: the record is cut off after step"),
        (", 7]", "record 2: a record must be a JSON object, not '7]'"),
        (f",\n\n{ONE.replace('card', 'cart', 1)}]", "line 3, record 2: step 1: "),
    ],
    ids=["no end", "comma", "cut", "number", "illegal"],
)
def test_a_bad_array_gives_its_first_records_and_then_the_place(rest, message):
    reader = wc.read_records(io.StringIO(f"[{ONE}{rest}"))
    assert next(reader) == RECORDS[0]
    with pytest.raises(wc.RecordError, match=message):
        next(reader)


def test_an_array_on_one_line_may_be_longer_than_a_record_and_is_streamed(monkeypatch):
    monkeypatch.setattr(json_format, "MAX_LENGTH", 20_000)
    Path("a.json").write_text(f"[{','.join([ONE + ' ' * 20_000] * 200)}]")
    tracemalloc.start()
    try:
        assert sum(1 for _ in wc.read_records("a.json")) == 200
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "make",
    [
        io.StringIO,
        io.BytesIO,
        lambda: tempfile.NamedTemporaryFile("w+"),  # noqa: SIM115
        lambda: tempfile.NamedTemporaryFile("w+b"),  # noqa: SIM115
        lambda: tempfile.SpooledTemporaryFile(),  # noqa: SIM115
    ],
)
def test_an_open_file_is_added_to_and_left_open(make):
    with make() as file:
        wc.write_records(file, RECORDS[:1])
        wc.write_records(file, RECORDS[1:])
        file.seek(0)
        assert read(file) == RECORDS
        assert not file.closed
    with pytest.raises(wc.RecordError, match="it is closed"):
        read(file)


def test_a_file_that_is_open_the_wrong_way_is_named():
    with open("a", "w") as file, pytest.raises(wc.RecordError, match="a: cannot be read: not readable"):
        read(file)
    with open("a") as file, pytest.raises(wc.RecordError, match="a: cannot be written: not writable"):
        wc.write_records(file, RECORDS)


def test_a_dash_is_a_standard_stream_and_a_path_of_that_name_is_a_file():
    done = python(
        "wc.write_records('-', wc.read_records('-'))", input=gzip.compress(LINES.encode()), stdout=-1
    )
    assert done.stdout.decode() == LINES
    wc.write_records(Path("-"), RECORDS)
    assert read("./-") == RECORDS


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link", "-"])
def test_standard_output_is_appended_to(name):
    os.symlink("/dev/stdout", "link")
    Path("all.jsonl").write_text(LINES)
    with open("all.jsonl", "a") as file:
        python(f"print(); wc.write_records({name!r}, [wc.Record.from_json({ONE!r})]); print()", stdout=file)
    assert Path("all.jsonl").read_text() == f"{LINES}\n{ONE}\n\n"


def test_a_tilde_is_the_home_folder():
    wc.write_records("~/a.jsonl", RECORDS)
    assert read("a.jsonl") == read(Path("~/a.jsonl")) == RECORDS
    Path("deck.toml").write_text("deck.witch = 3")
    assert wc.SchokoHexe(cards="~/deck.toml") == GENTLE
    wc.simulate(GENTLE, 5).plot("~/a.svg")
    assert Path("a.svg").exists()


def test_cards_come_from_an_open_file_and_from_json(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("deck.witch = 3"))
    Path("deck.json").write_text(json.dumps(GENTLE.cards), "utf-16")
    for cards in ("-", io.BytesIO(b"deck.witch = 3"), io.StringIO('{"Deck": {"witch": 3}}'), "deck.json"):
        assert wc.SchokoHexe(cards=cards) == GENTLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"deck": {"witch": 3,\n}}', "line [12]: not valid JSON"),
        ('{"deck": {"witch": 3, "witch": 4}}', "'witch' appears twice"),
        ('{"deck": {"witch": NaN}}', "must be a whole number"),
        ('{"deck":' * 9999, "nested more than"),
        ('{"game": "brew_and_fool", "cards": {}}', "cards of 'brew_and_fool', not of schoko_hexe"),
        ('{"cards": "deck.toml"}', "must be a table"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_cards_are_refused(text, message):
    with pytest.raises(wc.CardFileError, match=message):
        wc.SchokoHexe(cards=io.StringIO(text))


@pytest.mark.parametrize("content", [b"", b" \n\t", b"\xef\xbb\xbf\r\n", "\r\n".encode("utf-16")])
def test_an_empty_card_file_is_refused_with_the_likely_cause(content):
    Path("mine.toml").write_bytes(content)
    for cards in ("mine.toml", io.BytesIO(content)):
        with pytest.raises(wc.CardFileError, match="is empty; a shell empties the file after >"):
            wc.SchokoHexe(cards=cards)


def test_a_card_file_with_every_change_commented_out_gives_the_built_in_cards():
    assert wc.SchokoHexe(cards=io.StringIO("# deck.witch = 3")) == wc.SchokoHexe()


@pytest.mark.parametrize(
    ("packer", "pack"),
    [
        ("xz", lzma.compress),
        ("lzma", lambda data: lzma.compress(data, lzma.FORMAT_ALONE)),
        ("bzip2", bz2.compress),
        ("zstd", lambda data: b"\x28\xb5\x2f\xfd" + data),
        ("zip", lambda _: Path(shutil.make_archive("packed", "zip", "folder")).read_bytes()),
        ("tar", lambda _: Path(shutil.make_archive("packed", "tar", "folder")).read_bytes()),
    ],
)
def test_a_packed_file_is_refused_with_its_packer(packer, pack):
    os.mkdir("folder")
    Path("folder/a.jsonl").write_text(LINES)
    packed, message = pack(LINES.encode()), f"is packed with {packer}; unpack it first"
    for data in (packed, gzip.compress(packed)):
        with pytest.raises(wc.RecordError, match=message):
            read(io.BytesIO(data))
    with pytest.raises(wc.CardFileError, match=message):
        wc.SchokoHexe(cards=io.BytesIO(packed))


def test_blank_lines_are_passed_over_in_bulk_and_counted():
    packed, calls = gzip.compress(b"\n" * 20_000_000 + ONE.encode() + b"\nx", 1), itertools.count()
    reader = wc.read_records(io.BytesIO(packed))
    sys.setprofile(lambda *_: next(calls))
    try:
        assert next(reader) == RECORDS[0]
    finally:
        sys.setprofile(None)
    assert next(calls) < 500_000
    with pytest.raises(wc.RecordError, match="line 20000002: "):
        next(reader)


@pytest.mark.parametrize("size", [1, 7, 100])
def test_a_record_is_given_as_soon_as_it_has_arrived_in_whatever_pieces(size):
    class Trickle(io.BytesIO):
        def read1(self, _):
            return self.read(size)

    record = wc.Record(GENTLE, [])
    text = json.dumps(json.loads(record.to_json()), indent=1).replace("witch", "\\u0077itch")
    file = Trickle(f"{text}\r\n".encode("utf-16") + f"{text}\r\n".encode("utf-16-le") * 3)
    reader = wc.read_records(file)
    assert next(reader) == record
    assert file.tell() <= 2 * len(text) + 2 + size
    assert list(reader) == [record] * 3


def test_writing_records_replaces_only_records():
    save = {**json.loads(wc.Record(GENTLE, []).to_json()), "resume": {}}
    for text, message in [("deck.witch = 3", "not a file of records"), (json.dumps(save), "unfinished game")]:
        Path("a").write_text(text)
        with pytest.raises(wc.RecordError, match=message):
            wc.write_records("a", RECORDS)
        assert Path("a").read_text() == text
    for text in ("", "\n", ONE[:40], json.dumps(FIELDS, indent=1, sort_keys=True)):
        Path("a").write_text(text)
        wc.write_records("a", RECORDS)
        assert read("a") == RECORDS


# Root may write anywhere, so it gives that up once everything is imported.
SAVE_AS_A_USER = f"""
import os
record = wc.Record.from_json({ONE!r})
if os.getuid() == 0:
    os.setuid(65534)
wc.write_records("a.jsonl", [record])
try:
    wc.write_records("a.jsonl", [record, record, None])
except TypeError:
    pass
"""


@pytest.mark.parametrize("mode", [0o555, 0o1777], ids=["read-only", "sticky"])
def test_a_writable_file_is_saved_whatever_its_folder_allows(mode):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as drafts:
        path = Path(folder, "a.jsonl")
        path.write_text(LINES)
        for each, permissions in ((path, 0o666), (folder, mode), (drafts, 0o777)):
            os.chmod(each, permissions)
        python(SAVE_AS_A_USER, cwd=folder, env=os.environ | {"TMPDIR": drafts})
        assert read(path) == RECORDS[:1]
        assert os.listdir(folder) + os.listdir(drafts) == ["a.jsonl"]


def test_a_private_file_is_saved_and_stays_private_where_chmod_is_refused(monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    Path("a.jsonl").touch(0o600)
    monkeypatch.setattr(os, "chmod", refuse)
    wc.write_records("a.jsonl", RECORDS)
    assert (read("a.jsonl"), os.stat("a.jsonl").st_mode & 0o777) == (RECORDS, 0o600)
