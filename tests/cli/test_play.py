"""`witchcore play`, with answers piped in."""

import json
import random
import re
from pathlib import Path

import pytest

import witchcore as wc
from witchcore.rules.guide import Guide, Step
from witchcore.rules.narration import News

FIRSTS = "1\n" * 2000
# A role keeps its number once it is picked, so four are picked by name. No other menu takes those lines.
PICKS = "pick snake\npick herb\npick alchemist\npick fortune\n1\n" * 500
SHORTER = {"witchs_brew": "--players 3 --max-sets 2", "brew_and_fool": "--players 3 --deposits 5"}


def saved(path="game.json"):
    (record,) = wc.read_records(path)
    return record


def news(game, history, seat=0):
    return News(game.new_state(chance="manual", history=history), seat).lines()


@pytest.mark.parametrize("name", wc.games())
def test_a_resumed_game_goes_on_as_if_never_stopped(run, name):
    start = f"play {name} --seed 5 --seat 1 --bots mcts:3 {SHORTER.get(name, '')}"
    typed = PICKS if name == "witchs_brew" else FIRSTS
    whole = run(f"{start} --save whole.json", typed=typed)
    winners = saved("whole.json").replay().winners()
    ending = whole.out.splitlines()[-2]
    assert tuple(map(int, re.findall(r"seat (\d)", ending))) == winners

    begun = typed[: typed.index("1\n") + 2]
    assert run(f"{start} --save game.json", typed=begun).out.endswith("play --resume game.json\n")
    assert not saved().replay().is_terminal
    assert run("replay game.json").out.endswith("The game is not over.\n")
    run("play --resume game.json", typed=typed)
    assert saved() == saved("whole.json")


def test_leaving_without_a_file_loses_nothing(run):
    out = run("play witchs_brew", typed="witch\nquit\n1\n").out
    assert saved(out.split()[-1]).steps[-1] == "pick witch"


def test_a_plain_record_can_be_resumed(run):
    wc.write_records("game.json", [wc.Record(wc.load("schoko_hexe"), ["card milk"])])
    run("play --resume game.json", typed="stop\n")
    assert saved().steps[:2] == ("card milk", "stop")


@pytest.mark.parametrize(
    ("resume", "message"),
    [
        ([], "must be an object"),
        ({"seed": 1}, "must be an object"),
        ({"seed": -1, "seats": ["human", "random"]}, "seed must be"),
        ({"seed": True, "seats": ["human", "random"]}, "seed must be"),
        ({"seed": 1, "seats": ["human"]}, "seats must be 2 names"),
        ({"seed": 1, "seats": ["random", "random"]}, "at least one of them 'human'"),
        ({"seed": 1, "seats": ["human", "bot.py:mine"]}, "there is no bot"),
    ],
)
def test_a_damaged_save_is_refused(run, resume, message):
    fields = json.loads(wc.Record(wc.load("schoko_hexe"), []).to_json())
    Path("game.json").write_text(json.dumps({**fields, "resume": resume}))
    assert message in run("play --resume game.json").refusal


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_save_survives_an_editor(run, encoding):
    run("play schoko_hexe --seed 3 --save whole.json", typed=FIRSTS)
    run("play schoko_hexe --seed 3 --save game.json", typed="1\n")
    text = json.dumps(json.loads(Path("game.json").read_text()), indent=2)
    Path("game.json").write_text(f"\n{text}\n\n", encoding, newline="\r\n")
    run("play --resume game.json", typed=FIRSTS)
    assert saved() == saved("whole.json")


def test_saving_spares_other_files(run):
    Path("notes.txt").write_text("mine")
    assert "is not a save" in run("play schoko_hexe --save notes.txt").refusal
    assert Path("notes.txt").read_text() == "mine"


def test_typos_and_questions_play_nothing(run):
    typed = "pick wich\nhlep\n\n99\nhelp\nhint\ntable\nlog\n"
    out = run("play witchs_brew --seed 1 --hints heuristic --save game.json", typed=typed).out
    assert len(saved().steps) == 1
    assert "Did you mean 'witch'?" in out
    assert "Did you mean 'help'?" in out
    assert "get 3 red; favor: get 1 red" in out
    number, name = re.search(r"Hint: (\d+)\) (.*)", out).groups()
    assert saved().replay().legal_names()[int(number) - 1] == f"pick {name}"


def test_several_choices_are_made_all_or_none(run):
    out = run("play witchs_brew --save game.json", typed="witch, druid, witch, wizard\n").out
    assert saved().steps[1:] == ()
    assert "'pick witch' is not a choice after 'pick druid'" in out


def test_forced_moves_play_themselves(run):
    out = run("play witchs_brew --seed 1 --max-sets 2 --players 3 --save game.json", typed=PICKS).out
    state, choices = saved().replay(steps=0, chance="manual"), []
    for step in saved().steps:
        choices += [len(state.legal_names())] * (state.current_player == 0)
        state.apply(step)
    assert 1 in choices
    assert out.count("seat 0> ") - out.count("is not a choice") == len(choices) - choices.count(1)
    assert "stopped at its length cap" in out


def test_tricks_and_wits_shows_the_team_and_the_verbs(run):
    out = run("play tricks_and_wits --seat 2 --save game.json").out
    verbs = {card["number"]: card["verbs"] for card in saved().game.cards["actions"]["witches"]}
    assert "seat 2 (you, Witches)" in out
    for number in saved().replay().table.hands[2]:
        assert re.search(rf"\) play {number} +{' or '.join(verbs[number])}\n", out)


def test_the_screen_depends_only_on_what_the_seat_knows(run):
    screens = set()
    for roles in (
        ["wizard", "witch", "druid", "warlock", "cutpurse"],
        ["alchemist", "assistant", "witch", "druid", "wizard"],
    ):
        steps = ["spell copia", *(f"pick {role}" for role in roles)]
        Path("game.json").write_text(wc.Record(wc.load("witchs_brew"), steps).to_json())
        screens.add(run("play --resume game.json --seat 1", typed="help\nlog\ntable\n").out)
    (screen,) = screens
    assert "picked a role (x5)" in screen


def test_guides_have_words_for_every_step(game):
    rng = random.Random(1)
    for seed in range(3):
        state, guide = game.new_state(seed), game.guide()
        while not state.is_terminal:
            view = state.view()
            assert type(guide) is Guide or view.decision.kind in guide.decisions
            words = [guide.question(view), *(guide.meaning(view, name) for name in guide.menu(view))]
            assert set(view.legal_names()) <= set(guide.menu(view))
            assert not re.search(r"None|\+\d", " ".join(words + [text for _, text in guide.reminders(view)]))
            state.apply(rng.choice(state.legal_actions()))
        assert not re.search(r"None|\+\d|\?", " ".join(text for _, text in News(state, seed % 2).lines()))


def test_a_game_without_a_guide_is_told_by_its_names():
    game = wc.load("brew_and_fool")
    view, guide = game.new_state(1).view(), Guide(game)
    assert guide.question(view) == "Your move (play)."
    told = guide.tell(Step(3, "target +2", ["seat 1 holds 2 dew"], view, view))
    assert list(told) == [(3, "target seat 1"), (None, "seat 1 holds 2 dew")]


def test_news_of_schoko_hexe_follows_the_turn():
    history = ["card milk", "draw", "card sugar", "stop", "card witch", "card cocoa", "draw", "card witch"]
    assert news(wc.load("schoko_hexe", players=3), history) == [
        ("you", "drew milk, sugar; stopped"),
        ("seat 1", "hit a witch"),
        ("seat 2", "drew cocoa; hit a witch and lost 1 cocoa"),
    ]


def test_news_of_witchs_brew_says_who_gained():
    picks = [f"pick {role}" for role in ("wolf_keeper", "alchemist", "wizard", "warlock", "cutpurse")]
    history = ["spell copia", *picks * 3, "lead wolf_keeper", "favor", "use", "claim", "use"]
    assert news(wc.load("witchs_brew", players=3), history)[-2:] == [
        ("seat 1", "took the favor; got 1 red"),
        ("seat 2", "claimed it; got 3 red"),
    ]


def test_news_of_witchs_brew_opens_each_set_once():
    state = wc.play(wc.load("witchs_brew", max_sets=12), "random", seed=1)
    sets = re.findall(r"set (\d+) began", " ".join(text for _, text in News(state, 0).lines()))
    assert sets == [str(number) for number in range(1, 13)]


def test_news_of_brew_and_fool_names_thief_and_victim():
    game = wc.load("brew_and_fool", players=3, emblem="rotate", hand=0)
    draws = ["card dew", "card dew", "card fern", "card fern", "card steal", "card amber"]
    history = [*draws, "play fern", "play steal", "target +2", "card fern"]
    assert news(game, history)[-1] == ("seat 2", "aimed steal at seat 1; stole a card from seat 1")


def test_news_of_tricks_and_wits_tells_the_card_that_left_from_the_one_that_came():
    kinds = ["trick", "mop", "book", "special", "special", *["trick"] * 3, "mop", *["broom", "vacuum"] * 2]
    deals = [f"deal {number}" for number in (31, 33, 35, 24, 26, 28)]
    history = [*(f"card {kind}" for kind in kinds), *deals, "play 35", "play 24"]
    history += ["card first", "swap", "stash +1 1", "stash +0 1"]
    assert news(wc.load("tricks_and_wits", players=2), history)[-2:] == [
        ("seat 1", "swapped your card 1 with seat 1 card 1"),
        ("", "seat 0 card 1 was trick; seat 0 card 1 is book"),
    ]
