"""`Match`, as an application holds it."""

import json
import pickle
import random
import runpy
from pathlib import Path
from xml.etree import ElementTree

import pytest

import witchcore as wc

ROOT = Path(__file__).parents[2]
FRIENDS = {"north": None, "east": None, "south": None}
SHORT = {"witchs_brew": {"max_sets": 2}, "brew_and_fool": {"max_rounds": 4}}
PICKS = {"north": "1 2 3 4 5", "east": "3 4 5 6 7", "south": "8 9 10 11 12"}


def short(name):
    return wc.load(name, players=3, **SHORT.get(name, {}))


def brew(players=FRIENDS):
    return wc.Match(short("witchs_brew"), players, seed=1)


def play(match, pick=lambda waiting: waiting[0], between=lambda match: match, answers=10_000):
    """Each person's moves depend on that person's view alone."""
    while answers and not match.is_over:
        name, answers = pick(match.waiting), answers - 1
        choices = match.prompt(name).choices
        match.answer(name, random.Random(match.view(name).key()).choice(choices).label.upper())
        match = between(match)
    return match


@pytest.mark.parametrize("name", wc.games())
def test_neither_the_order_of_answers_nor_storing_changes_the_game(name):
    def reloaded(match):
        again = wc.Match.from_json(match.to_json())
        assert [again.prompt(each) for each in (*players, None)] == [
            match.prompt(n) for n in (*players, None)
        ]
        return again

    players = {"north": None, "east": wc.bots.Mcts(3, seed=5), "south": None}
    plain = play(wc.Match(short(name), players, seed=2))
    mixed = play(wc.Match(short(name), players, seed=2), lambda waiting: waiting[-1], reloaded)
    assert mixed.record() == plain.record()
    assert (mixed.record().players, mixed.waiting, mixed.seed) == (tuple(players), [], 2)
    winners = plain.record().replay().winners()
    assert [each in mixed.result for each in players] == [seat in winners for seat in range(3)]


def test_sealed_choices_are_made_at_the_same_time():
    match = brew()
    assert match.waiting == ["north", "east", "south"]
    match.answer("south", "witch")
    assert match.view("south").table.hands[2] == ("witch",)
    assert (match.prompt("south").remaining, len(match.prompt("south").choices)) == (4, 11)
    match.answer("south", "1,2, 3 ,4")
    assert (match.waiting, match.prompt("south").question) == (
        ["north", "east"],
        "Waiting for north and east.",
    )
    assert "pick witch" in str(match.prompt("south"))
    assert match.view("south").legal_names() == []
    match.answer("east", PICKS["east"])
    match.answer("north", PICKS["north"])
    assert match.waiting == ["north"]
    assert "east picked a role (x5)." in match.prompt("north").news


@pytest.mark.parametrize("name", ["brew_and_fool", "tricks_and_wits"])
def test_the_last_seat_sees_nothing_of_a_round_that_is_still_sealed(name):
    match = wc.Match(short(name), FRIENDS, seed=1)
    last = match.waiting[-1]
    before = match.prompt(last)
    match.answer(last, "1")
    assert match.waiting
    assert (match.prompt(last).table, match.prompt(last).news) == (before.table, ())


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("7", ["wizard"]),
        ("  Wolf   Keeper\r\n", ["wolf_keeper"]),
        ("PICK WITCH", ["witch"]),
        ("wo", ["wolf_keeper"]),
        ("8 1", ["witch", "wolf_keeper"]),
        ("pick witch, 7", ["witch", "wizard"]),
    ],
)
def test_answers(answer, meant):
    match = brew()
    match.answer("north", answer)
    assert match.record().steps[1:] == tuple(f"pick {role}" for role in meant)


@pytest.mark.parametrize("answer", ["3", "31", "play 31"])
def test_a_number_is_a_line_or_else_a_card(answer):
    match = wc.Match(wc.TricksAndWits(players=4), {**FRIENDS, "west": None}, seed=3)
    match.answer("north", answer)
    assert match.record().steps[-1] == "play 31"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("wi", "could be 'wizard' or 'witch'"),
        ("pick wich", "Did you mean 'witch'"),
        ("witch, druid, witch", "'pick witch' is not a choice after"),
        ("1 2 3 4 5 6", "you have 5 to make"),
        *((text, "not a choice") for text in ("0", "-1", "-", "", ",", "\x1b[2J\0", "9" * 5000)),
    ],
    ids=lambda value: repr(value)[:12],
)
def test_a_bad_answer_lists_the_choices_and_changes_nothing(answer, message):
    match = brew()
    before = match.to_json()
    with pytest.raises(wc.IllegalActionError, match=message) as caught:
        match.answer("east", answer)
    assert str(caught.value).isprintable()
    assert str(caught.value).endswith("12) begging_monk.")
    assert (match.to_json(), caught.value.legal) == (before, match.view("east").legal_names())


def test_a_doubled_late_or_misplaced_answer_changes_nothing():
    match = brew({**FRIENDS, "south": "random"})
    serial = match.prompt("east").serial
    match.answer("north", PICKS["north"])
    match.answer("east", "1", serial=serial)
    before = match.to_json()
    for name, how, message in [
        ("east", serial, "earlier"),
        ("north", None, "turn of east"),
        ("south", None, "turn"),
    ]:
        with pytest.raises(wc.IllegalActionError, match=message):
            match.answer(name, "2", serial=how)
    with pytest.raises(wc.OptionError, match="'east'"):
        match.answer("eats", "2")
    assert match.to_json() == before
    with pytest.raises(wc.IllegalActionError, match="over"):
        play(match).answer("east", "1")


def test_undo_in_a_sealed_round_leaves_the_others_their_answers():
    match = brew()
    for name, answer in [("south", PICKS["south"]), ("north", PICKS["north"]), ("east", "3 4")]:
        match.answer(name, answer)
    assert (match.undo("north"), match.undo("south")) == ([], [])
    assert [match.prompt(name).remaining for name in match.waiting] == [1, 3, 1]
    for name, answer in [("east", "5 6 7"), ("south", "12"), ("north", "5")]:
        match.answer(name, answer)
    plain = brew()
    for name, answer in PICKS.items():
        plain.answer(name, answer)
    assert match.record() == plain.record()
    assert not brew().can_undo("east")


def test_undo_says_who_must_choose_again():
    match = wc.Match(wc.SchokoHexe(), {"north": None, "east": None}, seed=4)
    start = match.prompt("north")
    match.answer("north", "stop")
    match.answer("east", "stop")
    assert match.undo("north") == ["east"]
    assert match.prompt("north").table == start.table
    assert match.prompt("north").serial != start.serial


class Counting:
    def reset(self, seed):
        self.moves = 0

    def __call__(self, view):
        self.moves += 1
        return "stop" if self.moves % 3 == 0 else "draw"


def test_a_users_bot_is_given_again_and_remembers_the_game():
    def new():
        return wc.Match(wc.SchokoHexe(), {"north": None, "mine": Counting()}, seed=3)

    expected = play(new()).record()
    assert (
        play(new(), between=lambda m: wc.Match.from_json(m.to_json(), {"mine": Counting()})).record()
        == expected
    )
    assert play(new(), between=lambda match: pickle.loads(pickle.dumps(match))).record() == expected
    with pytest.raises(wc.OptionError, match="'mine' was a bot of your own"):
        wc.Match.from_json(new().to_json())


def test_an_answer_outlives_a_bots_failure(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    moves = ["nonsense"]
    match = brew({**FRIENDS, "east": lambda view: moves.pop() if moves else view.legal_names()[0]})
    with pytest.raises(wc.BotError, match="seat 1 gave no legal move"):
        match.answer("north", PICKS["north"])
    assert (match.waiting, len(match.record().steps)) == (["south"], 11)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sealed": [[], [], ["pick wich"]]}, "no move of this game"),
        ({"sealed": [[], [], "pick witch"]}, "lists of moves"),
        ({"sealed": [[], [], ["claim"]]}, "cannot be made"),
        ({"sealed": [[], [], ["pick witch"] * 2]}, "cannot be made"),
        ({"read": [0, 0, 99]}, "steps are missing"),
        ({"read": [0, 0]}, "3 whole numbers"),
        ({"serials": [0, 0, -1]}, "3 whole numbers"),
        ({"seeled": []}, "'sealed'"),
        ({"seats": ["human", "human", "os:system"]}, "there is no bot"),
        ({"seed": None}, "seed must be"),
    ],
)
def test_damaged_text_is_refused(change, message):
    fields = json.loads(brew().to_json())
    fields["resume"] |= change
    with pytest.raises(wc.RecordError, match=message):
        wc.Match.from_json(json.dumps(fields))


def test_text_that_is_cut_off_is_refused():
    text = brew().to_json()
    for length in range(len(text)):
        with pytest.raises(wc.RecordError):
            wc.Match.from_json(text[:length])


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/compatibility/v*/*.save")), ids=lambda path: path.stem
)
def test_an_earlier_save_opens(path):
    match = wc.Match.from_json(path.read_bytes())
    assert match.waiting == ["seat 0"] or match.is_over
    steps = wc.Record.from_json(path.read_bytes()).steps
    assert match.record().steps[: len(steps)] == steps


@pytest.mark.parametrize("name", ["", " ", "a\nb", "\x1b[2J", "\u202e", "x" * 41])
def test_a_name_must_be_plain(name):
    with pytest.raises(wc.OptionError, match="printable"):
        brew({name: None, "east": None, "south": None})


def test_names_stay_text():
    names = ["seat 1", r"<b>&\1 {0}", "[{:" * 13]
    match = wc.Match.from_json(play(brew(dict.fromkeys(names)), answers=15).to_json())
    assert [label for label, _ in match.prompt(None).rows if label in names] == names
    assert [event.who for event in match.log(None)[1:4]] == names
    assert f"Seat 1 ({names[1]})" in ElementTree.fromstring(match.svg(None)).itertext()


@pytest.mark.parametrize("name", wc.games())
def test_news_that_begins_late_is_the_end_of_the_whole_log(name):
    match = wc.Match(short(name), dict.fromkeys(FRIENDS, "random"), seed=1)
    for viewer in ("east", None):
        whole = match.log(viewer)
        for place in range(1, len(whole), max(1, len(whole) // 25)):
            if (step := whole[place - 1].step) < whole[place].step:
                first, *rest = match.log(viewer, since=step)
                assert whole[place].what.endswith(first.what.removeprefix("..."))
                assert rest == whole[place + 1 :]


def test_the_news_says_what_was_bought_and_the_result_why():
    match = wc.Match(wc.WitchsBrew(players=3), dict.fromkeys(FRIENDS, "heuristic"), seed=1)
    table, log = match.record().replay().table, " ".join(map(str, match.log(None)))
    for metal, left in table.cauldrons.items():
        assert log.count(f"the {metal} cauldron, worth") == len(match.game.cards["cauldrons"][metal]) - len(
            left
        )
    assert f"After 4 ravens, {max(table.points)} points" in match.result


def test_the_example_keeps_a_match_by_post(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = ROOT / "examples" / "by_post.py"
    reply = runpy.run_path(str(script))["reply"]
    assert reply("ada", "new schoko_hexe ada ben bot").startswith("Match 1 has begun")
    assert "no match" in reply("ada", "2 stop")
    assert "Your choices" in reply("ada", "1 x") + reply("ben", "1 x")
    assert any("game is over" in reply(name, "1 stop") + reply("eve", "1") for name in ["ada", "ben"] * 99)
    assert len(script.read_text().splitlines()) <= 60


@pytest.mark.parametrize(
    "bot",
    [wc.bots.Network(temperature=50), wc.bots.Expert(network=wc.bots.Network(), simulations=3)],
    ids=repr,
)
def test_a_bot_that_its_name_would_change_must_be_given_again(bot):
    stored = wc.Match(wc.SchokoHexe(), {"north": None, "south": bot}, seed=1).to_json()
    with pytest.raises(wc.OptionError, match="give it in bots"):
        wc.Match.from_json(stored)
    assert wc.Match.from_json(stored, {"south": bot}).to_json() == stored
