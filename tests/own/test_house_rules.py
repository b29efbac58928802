"""A subclass of a built-in game's rules keeps that game's names, table, words and picture."""

import json
import pickle
import runpy
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import witchcore as wc
from support import finish, preferring, walk
from support.lockstep import example
from witchcore.rules import Pile, named
from witchcore.rules.narration import News

EXAMPLES = Path(__file__).parents[2] / "examples"
KindWitch = example("kind_witch.py", "KindWitch")
Lantern = example("lantern.py", "Lantern")
Siphon = example("siphon.py", "Siphon")


class Miser(wc.reference.WitchsBrew):
    """A thirteenth role gains gold, and each seat's uses of it are counted."""

    roles = (*wc.reference.WitchsBrew.roles, "miser")
    hand_size = 6
    hoard: int = 3
    max_sets = 3

    def setup(self):
        super().setup()
        self.hoards = [0 for _ in self.seats]

    async def use(self, seat, role, full):
        if role == "miser":
            self.goods[seat]["gold"] += self.hoard
            self.hoards[seat] += 1
        else:
            await super().use(seat, role, full)


class Butter(wc.reference.SchokoHexe):
    """There is a seventh ingredient, and a stop lays one of the seat's charms face down."""

    ingredients = (*wc.reference.SchokoHexe.ingredients, "butter")
    cards = {"deck": {"butter": 5, "Witch": 10}}  # noqa: RUF012

    def setup(self):
        super().setup()
        self.actions += named("lay", ["sun", "moon"])
        self.charms = [Pile(["sun", "moon"], seen_by=seat) for seat in self.seats]
        self.laid = [Pile(seen_by=seat) for seat in self.seats]

    async def stop(self, seat):
        if self.charms[seat]:
            await self.choose_card(seat, "lay", self.charms[seat], self.laid[seat])
        await super().stop(seat)


#: Each variant with the options that keep it short, and the first word of a move that it adds.
VARIANTS = {
    KindWitch: ({}, "keep"),
    Butter: ({}, "lay"),
    Miser: ({}, "pick miser"),
    Lantern: ({"players": 2}, "lantern"),
    Siphon: ({"max_rounds": 12}, "siphon"),
}


@pytest.fixture(scope="module", params=VARIANTS, ids=lambda rules: rules.__name__)
def ended(request):
    """A game in which the house rule came up."""
    options, move = VARIANTS[request.param]
    game, policy = wc.load(request.param, **options), preferring(move, "play 5", "play siphon", "use")
    states = (finish(game.new_state(seed), policy, seed) for seed in range(20))
    return next(state for state in states if any(step.startswith(move) for step in state.history()))


def replayed(ended):
    state = ended.game.new_state(chance="manual")
    for step in ended.history():
        yield state
        state.apply(step)


def test_check_finds_no_fault(ended):
    assert wc.check(ended.game, 2, seed=1, progress=False).steps


def test_the_table_is_the_game_s_own_and_pickles(ended):
    usual = wc.load(wc.reference.load(ended.game._rules()).rules._spec.name)
    assert {*usual.actions} - {*ended.game.actions} <= {name for name in usual.actions if "stash" in name}
    for table in (ended.table, ended.view(0).table):
        assert isinstance(table, type(usual.new_state(1).table))
        assert pickle.loads(pickle.dumps(table)) == table
        assert json.loads(json.dumps(table.to_dict())) == table.to_dict()
    assert pickle.loads(pickle.dumps(ended)).table == ended.table


def test_every_position_has_words_and_a_picture(ended):
    guide = ended.game.guide()
    assert ended.game._rules().__doc__ in ended.game.rules_text
    for state in replayed(ended):
        if state.current_player >= 0:
            view = state.view()
            assert {*view.legal_names()} <= {*guide.menu(view)}
            words = [guide.question(view), *(guide.meaning(view, name) for name in guide.menu(view))]
            assert all(isinstance(each, str) for each in [*words, *dict(guide.reminders(view)).values()])
            ElementTree.fromstring(view.svg())
    news = " ".join(words for _, words in News(ended, None).lines())
    assert VARIANTS[ended.game._rules()][1].split()[-1] in news
    assert "[" not in news


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("schoko_hexe", {"players": 5, "trading": True}),
        ("witchs_brew", {"max_sets": 3, "barred_roles": True}),
        ("tricks_and_wits", {"players": 2}),
        ("brew_and_fool", {"max_rounds": 8}),
    ],
)
def test_without_changes_the_news_is_the_game_s_own(name, options):
    game, twin = wc.load(name, **options), wc.load(wc.reference.load(name).rules, **options)
    core = finish(game.new_state(1), preferring("offer", "stop", "swap", "push", "stash", "play s"))
    ours = twin.new_state(history=core.history())

    def told(state, seat):
        # What a seat sees of a face-down card is noted only if that is news to it.
        return [
            phrase
            for _, words in News(state, seat).lines()
            for phrase in words.split("; ")
            if " is " not in phrase
        ]

    for seat in (0, 1):
        assert told(ours, seat) == told(core, seat)


def test_a_peek_is_told_as_in_the_usual_game():
    core = finish(wc.TricksAndWits(players=2).new_state(1), preferring("peek", "reveal", "center"))
    ours = wc.load(wc.reference.TricksAndWits, players=2).new_state(history=core.history())
    mine, theirs = (
        [line for line in News(state, 0).lines() if line[1].startswith("center")] for state in (ours, core)
    )
    assert mine == theirs != []


def test_a_bot_for_the_usual_game_makes_the_same_moves_while_the_rules_are_the_same():
    brewer = runpy.run_path(str(EXAMPLES / "brewer.py"))["brewer"]
    core = wc.play(wc.WitchsBrew(), brewer, seed=1)
    ours = wc.load(wc.reference.WitchsBrew).new_state(chance="manual")
    for step in core.history():
        assert ours.current_player < 0 or brewer(ours.view()) == step
        ours.apply(step)


def test_a_program_is_sent_the_game_s_own_table():
    def careful(view):
        stops = "stop" in view.legal_names() and sum(view.table.held.values()) >= 2
        return "stop" if stops else view.legal_names()[0]

    game, program = wc.load(KindWitch), wc.bots.Process([sys.executable, EXAMPLES / "process_bot.py"])
    assert wc.play(game, program, seed=1).history() == wc.play(game, careful, seed=1).history()


def test_the_house_rules_do_what_they_say():
    state = wc.load(KindWitch).new_state(history=["card milk", "draw", "card cocoa", "draw", "card witch"])
    assert state.legal_names() == ["keep cocoa", "keep milk"]
    state.apply("keep milk")
    assert [kind for kind, count in state.table.safe[0].items() if count] == ["milk"]
    first, second, *_ = News(state, None).lines()
    assert (first[0], first[1].endswith("chose keep milk"), second[0]) == ("seat 0", True, "seat 1")

    for state in walk(wc.load(Lantern, players=2).new_state(1), preferring("play 5", "lantern")):
        if state.history()[-1] == "lantern":
            assert state.view(0).table.center == state.table.center != state.view(1).table.center
            break
    else:
        pytest.fail("the lantern was never played")


def test_added_attributes_are_fields_and_options():
    state = finish(wc.load(Miser, hoard=9).new_state(1), preferring("pick miser", "use"))
    assert sum(state.view(0).table.hoards) > 0
    assert ("hoards of seat 1", str(state.table.hoards[1])) in state.table.lines()
    assert state.game.options == {**wc.WitchsBrew(max_sets=3).options, "hoard": 9}


def test_an_added_secret_stays_one():
    game, start = wc.load(Butter), ["card milk", "stop"]
    sun, moon = (
        game.new_state(history=[*start, f"lay {charm}"], chance="manual") for charm in ("sun", "moon")
    )
    assert sun.view(1).table == moon.view(1).table
    assert (sun.view(1).table.laid[0], sun.view(0).table.laid[0]) == ((None,), ("sun",))
    assert game.guide().has_secrets
    assert game.guide().public([sun.view(seat).table for seat in (0, 1)]).charms == ((None,), (None, None))


def test_cards_are_laid_over_the_built_in_ones_and_keep_their_limits():
    game = wc.load(Butter, cards={"deck": {"butter": 2}})
    assert game.cards["deck"] == {**wc.SchokoHexe().cards["deck"], "witch": 10, "butter": 2}
    assert wc.load(Butter).cards["sources"] == {"deck": "rules"}
    assert "stand-in cards" in wc.load(Siphon).setting
    with pytest.raises(wc.CardFileError, match=r"deck\.milk: must be a whole number from 1"):
        wc.load(Butter, cards={"deck": {"milk": 0}})
    with pytest.raises(wc.OptionError, match="needs 5 or 6 players"):
        wc.load(Butter, trading=True)
    with pytest.raises(wc.CardFileError, match=r"'lantren' is not one of .*did you mean 'lantern'"):
        wc.load(
            Lantern,
            cards={"actions": {"kids": [{"number": n, "verbs": ["lantren"]} for n in range(1, 13, 2)]}},
        )


def test_mistakes_are_named():
    class Forgetful(wc.reference.BrewAndFool):
        cards = {"deck": {"hex": 90}}  # noqa: RUF012

    class Clashing(wc.reference.BrewAndFool):
        def setup(self):
            super().setup()
            self.known = 0

    class Empty(wc.reference.SchokoHexe):
        cards = {"deck": {"milk": 0}}  # noqa: RUF012

    with pytest.raises(wc.RulesError, match="a spell that cast does not know"):
        wc.load(Forgetful).playouts(5, seed=1)
    with pytest.raises(wc.RulesError, match=r"Give self\.known another name"):
        wc.load(Clashing)
    with pytest.raises(wc.RulesError, match=r"Empty: deck\.milk: must be"):
        wc.load(Empty)


@pytest.mark.parametrize("rules", [wc.reference.SchokoHexe, KindWitch])
@pytest.mark.parametrize("bot", ["heuristic", "perfect", "network"])
def test_a_bot_that_cannot_play_a_variant_says_so(rules, bot):
    with pytest.raises(wc.OptionError):
        wc.play(wc.load(rules), bot, seed=1)


def test_the_expert_says_that_it_only_searches():
    with pytest.warns(UserWarning, match="expert plays as mcts"):
        wc.bots.Expert()(wc.load(KindWitch).new_state(1).view())
    assert wc.simulate(wc.load(KindWitch), 1, bots="expert", seed=1).bots == ("mcts", "mcts")


def test_a_pickle_shows_its_table_where_the_class_is_missing():
    state = wc.play(wc.load(Butter), "random", seed=1)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).table)"
    run = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True, check=True
    )
    assert run.stdout.decode().splitlines() == str(state.table).splitlines()


def test_a_record_needs_the_class(ended):
    text = ended.record().to_json()
    assert wc.Record.from_json(text, rules=ended.game._rules()) == ended.record()
    with pytest.raises(wc.RecordError):
        wc.Record.from_json(text)


@pytest.mark.parametrize("script", ["kind_witch.py", "lantern.py", "siphon.py"])
def test_an_example_reports_on_both_games(script, capsys, monkeypatch):
    simulate = wc.simulate
    monkeypatch.setattr(wc, "simulate", lambda game, n, **arguments: simulate(game, 2, **arguments))
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    assert capsys.readouterr().out.count("2 games") == 2
