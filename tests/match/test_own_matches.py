"""Matches of users' own games."""

import pickle

import pytest

import witchcore as wc
from support.own_games import Hearts, HighestCard, Keyhole, KuhnPoker
from witchcore.rules import Pile, Rules, Win, named

NAMES = ("north", "east", "south", "west")


class Aliased(Rules):
    """One pile has two names, a move's name looks hidden, and a card goes straight to the other hand."""

    players: int = 2

    def setup(self):
        self.actions = ["ready ?", "wait ?", *named("give", "abcd")]
        self.hands = [Pile(["a", "b"], seen_by=0), Pile(["c", "d"], seen_by=1)]
        self.first = self.hands[0]
        self.by_name = {"one": Pile(["a"], seen_by=0)}

    async def play(self):
        for seat in self.seats:
            await self.choose(seat, ["ready ?", "wait ?"])
        for seat in self.seats:
            await self.choose_card(seat, "give", self.hands[seat], self.hands[1 - seat])
        return Win()


class Announcing(Rules):
    """Something of the first hidden card is announced before the second is chosen."""

    players: int = 2

    def setup(self):
        self.actions = list(named("put", "ab"))
        self.hands = [Pile(["a", "b"], seen_by=seat) for seat in self.seats]
        self.put = [Pile(seen_by=seat) for seat in self.seats]
        self.was_a = False

    async def play(self):
        for seat in self.seats:
            await self.choose_card(seat, "put", self.hands[seat], self.put[seat])
            self.was_a = self.announce("a" in self.put[seat])
        return Win()


def finish(match, place, rules=None):
    while not match.is_over:
        name = match.waiting[place]
        match.answer(name, match.prompt(name).choices[-1].name)
        match = wc.Match.from_json(match.to_json(), rules=rules) if rules else match
    return match


@pytest.mark.parametrize("rules", [KuhnPoker, Hearts, Keyhole, HighestCard])
def test_neither_the_order_of_answers_nor_storing_changes_the_game(rules):
    game = wc.load(rules)
    players = dict(zip(NAMES[: game.players], [None, None, "mcts:3", "random"], strict=False))
    plain, mixed = (
        finish(wc.Match(game, players, seed=2), 0),
        finish(wc.Match(game, players, seed=2), -1, rules),
    )
    assert mixed.record() == plain.record() == pickle.loads(pickle.dumps(mixed)).record()
    verdict, winners = mixed.result.partition(" won.")[0], mixed.record().replay().winners()
    assert [name in verdict for name in players] == [seat in winners for seat in range(game.players)]


def test_cards_are_passed_at_the_same_time_and_in_secret():
    game = wc.load(Hearts)
    seeds = [seed for seed in range(12) if game.new_state(seed).history()[0].endswith("left")]
    shown = set()
    for seed, place in zip(seeds, (0, -1), strict=False):
        match = wc.Match(game, dict.fromkeys(NAMES), seed=seed)
        hand = set(match.view("west").table.hands[3])
        for name in ("west", "east") * 3:
            assert match.waiting[0] == "north"
            match.answer(name, match.prompt(name).choices[place].name)
        assert match.waiting == ["north", "south"]
        assert {
            card for card in game.new_state(seed).table.hands[2] if card in match.prompt("west").table
        } == set()
        assert set(match.view("west").table.hands[3]) == hand
        shown.add((match.prompt(None), match.svg(None)))
    assert (len(seeds) > 1, len(shown)) == (True, 1)


def test_a_choice_that_another_seat_sees_is_not_sealed():
    match = wc.Match(wc.load(Aliased), dict.fromkeys(NAMES[:2]))
    assert set(match.prompt(None).table.replace(",", " ").split()).isdisjoint("abcd")
    for name in NAMES[:2] * 2:
        assert match.waiting == [name]
        match.answer(name, "1")


def test_an_announcement_ends_a_sealed_round():
    match = wc.Match(wc.load(Announcing), dict.fromkeys(NAMES[:2]))
    assert (match.waiting, match.view("east").table.was_a) == (["north"], False)
