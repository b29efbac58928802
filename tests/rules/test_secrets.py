"""What a seat knows, against the whole tree of small games. Two games look the same if their events do."""

import functools
import math
import pickle
import random
from collections import Counter, defaultdict

import pytest

import witchcore as wc
from support.lockstep import define, example
from witchcore.rules import NOBODY, Pile, Rules, Win, named
from witchcore.rules.narration import News

SAMPLES = 600


class Small(Rules):
    players: int = 2
    deck_of = ("a", "a", "b", "b", "c")

    def setup(self):
        self.actions = ["go", "stay", *named("play", sorted({*self.deck_of})), *named("ask", "abc")]
        self.deck = Pile(self.deck_of, seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]
        self.aside = Pile(seen_by=NOBODY)
        self.open = Pile()
        self.told = [0, 0, 0]

    async def deal_out(self, count):
        for seat in self.seats:
            for _ in range(count):
                await self.deal(self.deck, self.hands[seat])

    async def pause(self):
        await self.choose(0, ["go"])


class Showdown(Small):
    """An announcement that compares two hands."""

    async def play(self):
        await self.deal_out(2)
        self.told[0] = self.announce(max(self.hands[0]) > max(self.hands[1]))
        await self.pause()
        await self.deal(self.deck, self.open)
        self.told[1] = self.announce(min(self.hands[1]))
        await self.pause()
        return Win()


class Fishing(Small):
    """A void that a later draw may fill, and choices that show what a seat holds."""

    deck_of = ("a", "a", "b", "b", "c", "c")

    async def play(self):
        await self.deal_out(2)
        for seat in self.seats:
            card = await self.choose(seat, named("ask", self.hands[seat]))
            self.told[seat] = self.announce(card in self.hands[1 - seat])
            if self.told[seat]:
                self.hands[1 - seat].move(card, self.hands[seat])
            else:
                await self.deal(self.deck, self.hands[seat])
        await self.pause()
        return Win()


class Following(Small):
    """Only the legal moves show a void."""

    players: int = 3
    deck_of = ("a1", "a2", "a3", "b1", "b2", "c1")

    async def play(self):
        await self.deal_out(2)
        led = await self.choose_card(0, "play", self.hands[0], self.open)
        for hand, seat in zip(self.hands[1:], self.seats[1:], strict=True):
            await self.choose_card(
                seat, "play", hand, self.open, [card for card in hand if card[0] == led[0]] or hand
            )
        await self.pause()
        return Win()


class Stealing(Small):
    """A look at a hand, and cards that go on unseen, some of them known."""

    async def play(self):
        await self.deal_out(2)
        self.show(self.hands[1], to=0)
        await self.deal(self.hands[1], self.aside)
        await self.deal(self.deck, self.hands[1])
        await self.pause()
        await self.deal(self.hands[1], self.hands[0])
        self.told[0] = self.announce(self.hands[1].count("a"))
        await self.pause()
        return Win()


class Reshuffling(Small):
    """Open cards go back into the deck, which keeps the cards that it had."""

    async def play(self):
        await self.deal_out(1)
        await self.deal(self.deck, self.open)
        await self.choose_card(1, "play", self.hands[1], self.open)
        self.open.move_all(self.deck)
        await self.deal(self.deck, self.hands[1])
        self.told[0] = self.announce(sum(card != "a" for card in self.deck) >= 2)
        await self.deal(self.deck, self.aside)
        await self.pause()
        return Win()


class Sealing(Small):
    """A hidden choice, which has no odds, but must be one that was allowed."""

    async def play(self):
        await self.deal_out(2)
        for seat in self.seats:
            self.told[seat] = self.announce(any(card != "a" for card in self.hands[seat]))
            if self.told[seat]:
                await self.choose_card(seat, "play", self.hands[seat], self.aside, ["b", "c"])
        await self.pause()
        return Win()


def world(state):
    table = state.table
    return (table.deck, table.hands, table.aside)


@functools.cache
def information_sets(rules):
    """For each seat and what it has seen and heard: its views, and each true world with its odds by chance
    alone.
    """
    views, odds = defaultdict(list), defaultdict(Counter)

    def walk(state, reach, told):
        told = (*told, state.table.told)
        if state.current_player >= 0:
            for seat in range(state.game.players):
                key = (seat, tuple(state.view(seat).events()), told)
                views[key].append(state.view(seat))
                odds[key][world(state)] += reach
        for action, chance in state.chance_outcomes() or [(action, 1) for action in state.legal_actions()]:
            child = state.clone()
            child.apply(action)
            walk(child, reach * chance, told)

    walk(wc.load(rules).new_state(chance="manual"), 1.0, ())
    return [(views[key], odds[key]) for key in views]


ONLY_DEALS_HIDDEN = [Showdown, Fishing, Following, Stealing, Reshuffling]


@pytest.mark.parametrize("rules", [*ONLY_DEALS_HIDDEN, Sealing])
def test_games_that_look_the_same_give_the_same(rules):
    def all_of(view):
        return (
            view.key(),
            bytes(view.observation()),
            view.table.to_dict(),
            view.__reduce__()[1][1],
            world(view.sample(3)),
        )

    for (first, *others), _ in information_sets(rules):
        assert all(all_of(view) == all_of(first) for view in others[-2:])


@pytest.mark.parametrize("rules", ONLY_DEALS_HIDDEN)
def test_samples_have_the_exact_odds(rules):
    unsure = [(views[0], odds) for views, odds in information_sets(rules) if len(odds) > 1]
    misfit = freedom = 0
    for view, odds in random.Random(1).sample(unsure, min(len(unsure), 25)):
        seen = Counter(world(view.sample(seed)) for seed in range(SAMPLES))
        assert set(seen) == set(odds)
        expected = {each: SAMPLES * reach / odds.total() for each, reach in odds.items()}
        misfit += sum((seen[each] - count) ** 2 / count for each, count in expected.items())
        freedom += len(odds) - 1
    # All the sets share their seeds, so the bound is wider than that for independent ones.
    assert misfit < freedom + 8 * math.sqrt(2 * freedom)


def test_a_sealed_card_is_one_that_could_be_chosen():
    for views, odds in information_sets(Sealing):
        assert {world(views[0].sample(seed)) for seed in range(150)} == set(odds)


@functools.cache
def hearts():
    return wc.load(example("hearts.py", "Hearts"))


@pytest.mark.parametrize("seed", range(6))
def test_hearts_keeps_voids_and_passed_cards_in_its_samples(seed):
    luck, state = random.Random(seed), hearts().new_state(seed, history=["pass left"])
    voids, passed = defaultdict(set), set()
    while sum(map(len, state.table.hands)) > 16:
        seat, led, name = state.current_player, state.table.led, luck.choice(state.legal_names())
        voids[seat] |= {led} - {name[-1], None}
        passed |= {name[-2:]} if seat == 0 and name.startswith("pass") else set()
        state.apply(name)
    view = pickle.loads(pickle.dumps(state.view(0)))
    assert any(voids[seat] for seat in (1, 2, 3))
    assert {*view.table.hands[1]} >= passed.intersection(state.table.hands[1])
    for sample in map(view.sample, range(50)):
        assert sample.view(0).key() == view.key()
        assert not any(
            card[1] in voids[seat] for seat, hand in enumerate(sample.table.hands) for card in hand
        )
        assert {*sample.table.hands[1]} >= passed.intersection(state.table.hands[1])
    assert not view.playouts(200, seed=1).truncated.any()


class LongFishing(Rules):
    """Go Fish with a whole deck, whose history is too long to retrace."""

    players: int = 4

    def setup(self):
        self.actions = [*named("ask", range(13))]
        self.deck = Pile(dict.fromkeys(range(13), 4), seen_by=NOBODY)
        self.hands = [Pile(seen_by=seat) for seat in self.seats]

    async def play(self):
        for card in range(20):
            await self.deal(self.deck, self.hands[card % 4])
        seat = 0
        while self.deck and all(self.hands):
            hand, other = self.hands[seat], self.hands[(seat + 1) % 4]
            rank = await self.choose(seat, named("ask", hand))
            for _ in range(count := self.announce(other.count(rank))):
                other.move(rank, hand)
            if not count:
                await self.deal(self.deck, hand)
            seat = (seat + 1) % 4
        return Win()


@pytest.mark.parametrize("seed", range(4))
def test_what_was_announced_long_ago_still_binds(seed):
    luck, state = random.Random(seed), wc.load(LongFishing).new_state(seed)
    least, most = Counter(), defaultdict(lambda: 4)
    for _ in range(30):
        seat, before, rank = state.current_player, state.table.hands, luck.choice(state.legal_actions())
        state.apply(rank)
        if state.is_terminal:
            break
        other, taken = (seat + 1) % 4, before[(seat + 1) % 4].count(rank)
        least[seat, rank] = max(least[seat, rank], 1) + taken
        for each in range(13):
            most[seat, each] += taken if each == rank and taken else not taken
        least[other, rank] = most[other, rank] = 0
        for hands in (state.view(0).sample(each).table.hands for each in range(3)):
            assert all(least[key] <= hands[key[0]].count(key[1]) <= most[key] for key in [*most, *least])


def test_the_engine_finds_no_broken_invariant():
    for game in [hearts(), *map(wc.load, [*ONLY_DEALS_HIDDEN, Sealing, LongFishing])]:
        assert game._engine.audit(0, 640) > 0


class Drawing(Small):
    """So many cards are drawn and then played that no deal would get through them all by luck."""

    players: int = 3
    deck_of = tuple("aabbccddee")

    async def play(self):
        await self.deal_out(2)
        for turn in range(18):
            hand = self.hands[turn % 3]
            await self.choose_card(turn % 3, "play", hand, self.open)
            if len(self.deck) < 2:
                self.open.move_all(self.deck)
            await self.deal(self.deck, hand)
        return Win()


def posterior(state, seat):
    """Follow a seat's events through every world, with the odds that chance gives each."""
    worlds = [(state.game.new_state(chance="manual"), 1.0)]
    for _, text in state.view(seat).events():
        name, merged = text.split(";")[0], {}
        for before, reach in worlds:
            odds = [odds for _, odds in before.chance_outcomes()] or [1] * 99
            for step, chance in zip(before.legal_names(), odds, strict=False):
                if name in (step, "deal ?"):
                    after = before.clone()
                    after.apply(step)
                    merged[world(after)] = (after, merged.get(world(after), (None, 0))[1] + reach * chance)
        worlds = list(merged.values())
    return Counter({world(each): reach for each, reach in worlds})


@pytest.mark.parametrize("seed", range(2))
def test_the_odds_stay_exact_late_in_a_small_game(seed):
    luck, state = random.Random(seed), wc.load(Drawing).new_state(seed)
    for _ in range(17):
        state.apply(luck.choice(state.legal_names()))
    odds, view, count = posterior(state, 0), state.view(0), 5000
    seen = Counter(world(view.sample(each)) for each in range(count))
    expected = {each: count * reach / odds.total() for each, reach in odds.items()}
    assert set(seen) <= set(odds)
    misfit = sum((seen[each] - share) ** 2 / share for each, share in expected.items())
    assert misfit < len(odds) + 5 * math.sqrt(2 * len(odds))


def test_each_announcement_in_a_row_is_told_whole():
    rules = define("""
        class Game(Rules):
            players: int = 2

            def setup(self):
                self.actions, self.deck = ["ask"], Pile([1], seen_by=NOBODY)

            async def play(self):
                await self.choose(0, ["ask"])
                for card in (1, 2):
                    self.announce(card in self.deck)
                return Win()
    """)
    state = wc.load(rules).new_state(history=["ask"])
    assert News(state, 1).lines()[-1] == ("", "card in deck: yes; card in deck: no")
