"""`bots.load` and `bots.load_folder`, on files as people hand them in."""

import gzip
import pickle
import sys
import unicodedata

import pytest

import witchcore as wc

GAME = wc.SchokoHexe()
VIEW = GAME.new_state(1).view()
LAST = "def play(view):\n    return view.legal_names()[-1]\n"
CLASS = "class Mine:\n    def __call__(self, v):\n        return v.legal_names()[-1]\n"
FIRST = "def first(view):\n    return view.legal_names()[0]\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def plays_last(bot):
    return bot(VIEW) == VIEW.legal_actions()[-1] != VIEW.legal_actions()[0]


@pytest.mark.parametrize(
    "source",
    [
        LAST,
        CLASS,
        CLASS + "mine = Mine()",
        CLASS + "class Better(Mine): pass\nclass Card: pass",
        FIRST + LAST + "bot = play",
        FIRST + "TABLE = {0: first}\ndef play(view):\n    return TABLE and view.legal_names()[-1]",
        "from random import choice\ndef score(card): pass\ndef add(a, b): pass\n" + LAST,
        LAST + "if __name__ == '__main__':\n    print(play)",
        "mine = lambda view: view.legal_names()[-1]",
        "import witchcore as wc\n@wc.bots.Batched\ndef mine(_, masks):\n    return masks.cumsum(1).argmax(1)",
        ("\ufeff# Zoë\n" + LAST).replace("\n", "\r\n"),
    ],
    ids=range(11),
)
def test_a_file_with_one_bot_needs_no_name(tmp_path, source):
    write(tmp_path, {"my bot.py": source})
    assert plays_last(pickle.loads(pickle.dumps(wc.bots.load(tmp_path / "my bot.py"))))


@pytest.mark.parametrize(
    "files",
    [
        {"bot.py": LAST, "old.py": FIRST},
        {"Ada.py": LAST, "old.py": FIRST},
        {"mine.py": "import tools\n" + LAST, "tools.py": FIRST, "test_mine.py": "import mine"},
        {"ada/src/mine.py": LAST, "__MACOSX/ada/._mine.py": "\0", "README.md": "", ".venv/x.py": FIRST},
    ],
)
def test_a_folder_is_its_main_file(tmp_path, files):
    write(tmp_path / "ada", files)
    assert plays_last(wc.bots.load(str(tmp_path / "ada")))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": FIRST + LAST}, "several bots, first, play"),
        ({"a.py": ""}, "defines no bot"),
        ({"a.py": FIRST, "b.py": LAST}, "several files that may be its bot, a.py, b.py"),
        ({"report.pdf": "%PDF"}, "holds no Python file"),
        ({"a.py": LAST.encode("utf-16")}, "a.py is saved as UTF-16; save it as UTF-8"),
        ({"a.py": LAST.encode("utf-16-be")}, "a.py is saved as UTF-16"),
        ({"a.py": "import b\n" + LAST, "b.py": FIRST.encode("utf-16")}, "b.py is saved as UTF-16"),
        ({"a.py": f"NAME = 'Zoë'\n{LAST}".encode("cp1252")}, "a.py is not saved as UTF-8"),
        ({"a.py": gzip.compress(LAST.encode())}, "a.py is packed with gzip"),
        ({"run": "#!/bin/sh"}, "make it executable"),
    ],
)
def test_the_cause_is_named(tmp_path, files, cause):
    write(tmp_path, files)
    with pytest.raises(wc.BotError, match=cause):
        wc.bots.load(tmp_path)


def test_it_takes_the_commands_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"random/bot.py": LAST, "two.py": FIRST + LAST})
    assert type(wc.bots.load("random")) is wc.bots.Random
    assert all(map(plays_last, map(wc.bots.load, ["./random", "two.py:play", "two:play"])))
    program = wc.bots.load(f"exec:{sys.executable} 'a b'", timeout=3)
    assert (program.command, program.timeout) == ((sys.executable, "a b"), 3)
    with pytest.raises(FileNotFoundError):
        wc.bots.load("absent/")
    with pytest.raises(wc.OptionError, match="more than 0 seconds"):
        wc.bots.load("two.py:play", timeout=0)


def test_each_entry_has_a_name_and_clutter_has_none(tmp_path):
    clutter = [
        "README.md",
        "readme",
        ".DS_Store",
        "__MACOSX/._ada.py",
        "Thumbs.db",
        "ada.py~",
        "weights.json",
    ]
    entries = ["ada.py", "ada/bot.py", unicodedata.normalize("NFD", "Zoë Ng.py"), "J. Doe/bot.py", "cy.ipynb"]
    write(tmp_path, dict.fromkeys(clutter + entries, "open('weights.json')") | {"di.zip": b"PK\x03\x04"})
    bots = wc.bots.load_folder(tmp_path)
    assert set(bots) == {"ada.py", "ada", "Zoë Ng", "J. Doe", "cy", "di"}
    for name, cause in {"cy": "is no Python file", "di": "unpack it first"}.items():
        with pytest.raises(wc.BotError, match=cause):
            bots[name](VIEW)
