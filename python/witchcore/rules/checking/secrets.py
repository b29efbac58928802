"""Tests what a seat is shown, and the samples of its view, against games that look the same to it."""

import contextlib
import copy
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from witchcore._base.errors import IllegalActionError, RulesError
from witchcore._core import State, View
from witchcore.core.game import CHANCE, Game
from witchcore.rules import reference
from witchcore.rules.checking.lockstep import fault
from witchcore.rules.checking.witness import Witness
from witchcore.rules.own.game import OwnGame

_SAMPLES, _SAMPLES_FOR_ODDS = 8, 2000
#: Changes that are tried to find a game that looks the same, and the most worlds that are all listed.
_TRIES, _MOST_WORLDS = 6, 200
#: Right odds are taken for wrong ones less than once in e to this power.
_SURPRISE = 25

_SHOWN: dict[str, Callable[[View[Any]], object]] = {
    "table": lambda view: (view._raw_table, view.table),
    "events": lambda view: view.events(),
    "legal moves": lambda view: view.legal_names(),
    "key": lambda view: view.key(),
    "observation": lambda view: view.observation().tobytes(),
    "picture": lambda view: view.svg(),
}


class _Sight(NamedTuple):
    """What a seat saw of a game, with the places in its history of the steps that it did not see."""

    seen: object
    hidden: list[int]
    witness: Witness | None = None


class Secrets:
    """Tests a few positions of each game, and counts what could be tested."""

    def __init__(self, game: Game[Any], plain: reference.Game) -> None:
        self._game, self._plain = game, copy.copy(plain)
        self._begin = self._plain._begin
        #: Faults in the play of samples. A real game mostly has the same one, and shows it more plainly.
        self.unplayable: list[RulesError] = []
        self._views = self._lookalikes = 0
        self._with_odds: set[View[Any]] = set()

    def counts(self) -> tuple[int, int, int]:
        """Give the numbers of views, of games that looked the same, and of views with exact odds."""
        return self._views, self._lookalikes, len(self._with_odds)

    def test(self, history: list[str], luck: random.Random) -> None:
        """Test one position anywhere in a game, and one near its start, where the worlds are few."""
        for length in (luck.randint(0, len(history)), min(len(history), luck.randint(1, 8))):
            steps, seat = history[:length], luck.randrange(self._game.players)
            for cause in self._faults(steps, seat, luck):
                raise fault(f"for seat {seat}, {cause}", steps)
            self._views += 1

    def _state(self, steps: Sequence[str]) -> State[Any]:
        return self._game.new_state(0, chance="manual", history=steps)

    def _sight(self, steps: Sequence[str], seat: int) -> _Sight:
        if not isinstance(self._game, OwnGame):
            # A built-in game says what is seen in its events.
            events = self._state(steps).view(seat).events()[-len(steps) :] if steps else []
            return _Sight(
                events, [place for place, (_, text) in enumerate(events) if "?" in text.split(";")[0]]
            )
        witness = Witness(rules := self._begin(), seat)
        self._plain._begin = lambda: rules
        state, hidden = self._plain.new_state(0, chance="manual"), []
        for place, name in enumerate(steps):
            before = len(witness.sights)
            state.apply(name)
            is_hidden = before in witness.unseen
            hidden += [place] * is_hidden
            witness.sights.append(None if is_hidden else name)
        return _Sight(witness.sights, hidden, witness)

    def _looks_so(self, steps: Sequence[str], seat: int, sight: _Sight) -> bool:
        with contextlib.suppress(IllegalActionError):
            self._state(steps)
            return self._sight(steps, seat).seen == sight.seen
        return False

    def _faults(self, steps: list[str], seat: int, luck: random.Random) -> Iterator[str]:
        state, sight = self._state(steps), self._sight(steps, seat)
        view = state.view(seat)
        seeds = [luck.getrandbits(64) for _ in range(_SAMPLES)]
        yield from self._sample_faults(state, view, sight, seeds)
        worlds = self._all_worlds(steps, sight.hidden)
        others = self._changed(steps, sight.hidden, luck) if worlds is None else [*worlds]
        alike = [other for other in others if self._looks_so(other, seat, sight)]
        unlike_ours = [other for other in alike if list(other) != steps]
        for other in luck.sample(unlike_ours, min(3, len(unlike_ours))):
            self._lookalikes += 1
            for what in _differing(view, self._state(other).view(seat), seeds[0]):
                changes = ", ".join(
                    f"{new} for {old}" for new, old in zip(other, steps, strict=True) if new != old
                )
                yield f"a secret shows in the {what}: it differs with {changes}, which looks the same"
        is_only_chance = all(self._state(steps[:place]).current_player == CHANCE for place in sight.hidden)
        if worlds and sight.hidden and is_only_chance and view not in self._with_odds:
            self._with_odds.add(view)
            odds = Counter[Any]()
            for other in alike:
                odds[self._state(other)._raw_table] += worlds[other]  # type: ignore[assignment]
            yield from _odds_faults(view, odds, seeds[0])

    def _sample_faults(
        self, state: State[Any], view: View[Any], sight: _Sight, seeds: list[int]
    ) -> Iterator[str]:
        truth, known = _piles(state._raw_table), _piles(view._raw_table)
        for name, cards in known.items():
            for card in Counter(cards) - Counter([*truth[name], *[None] * len(cards)]):
                yield f"the true world is ruled out: the view has {card} in {name}"
        for cause in sight.witness.forgotten(known) if sight.witness else ():
            yield f"the view forgets that {cause}"
        for seed in seeds:
            sample = view.sample(seed, chance="manual")
            for cause in sight.witness.faults(_piles(sample._raw_table)) if sight.witness else ():
                yield f"in view.sample({seed}), {cause}"
            for what, shown in _SHOWN.items():
                if (what != "picture" or seed == seeds[0]) and shown(sample.view(view.seat)) != shown(view):
                    yield f"view.sample({seed}) gives the seat another {what}"
            try:
                sample.playouts(1, seed=seed, threads=1)
            except RulesError as error:
                cause = f"for seat {view.seat}, view.sample({seed}) does not play to its end: {error}"
                self.unplayable.append(fault(f"{cause}\nThe sample is of the view", state.history()))

    def _all_worlds(self, steps: list[str], hidden: list[int]) -> dict[tuple[str, ...], float] | None:
        """Give every legal history that differs only in hidden steps, with its odds, if they are few."""
        worlds = [(self._state(()), 1.0)]
        for place, name in enumerate(steps):
            following = []
            for state, odds in worlds:
                names = state.legal_names()
                weights = [weight for _, weight in state.chance_outcomes()] or [1.0] * len(names)
                for each, weight in zip(names, weights, strict=True):
                    if each == name or place in hidden:
                        following.append((state.clone() if place in hidden else state, each, odds * weight))
                if len(following) > _MOST_WORLDS:
                    return None
            for state, each, _ in following:
                state.apply(each)
            total = sum(odds for *_, odds in following)
            worlds = [(state, odds / total) for state, _, odds in following]
        return {tuple(state.history()): odds for state, odds in worlds}

    def _changed(self, steps: list[str], hidden: list[int], luck: random.Random) -> list[tuple[str, ...]]:
        """Give histories in which two cards change places in the hidden steps. Many are not legal."""
        changed = []
        for _ in range(_TRIES):
            place = luck.choice(hidden)
            old, new = (
                _card(name) for name in (steps[place], luck.choice(self._state(steps[:place]).legal_names()))
            )
            swap, other = {old: new, new: old}, [*steps]
            for each in hidden if luck.random() < 0.7 else [place]:
                if (card := _card(other[each])) in swap:
                    other[each] = other[each].removesuffix(card) + swap[card]
            changed.append(tuple(other))
        return changed


def _card(step: str) -> str:
    return step.partition(" ")[2] or step


def _piles(table: Any) -> dict[str, Sequence[Any]]:
    return {item.pile: item.of(table) for item in getattr(table, "_items", ()) if item.pile}


def _differing(view: View[Any], other: View[Any], seed: int) -> Iterator[str]:
    yield from (what for what, shown in _SHOWN.items() if shown(view) != shown(other))
    if view != other:
        yield "view"
    if view.sample(seed, chance="manual")._raw_table != other.sample(seed, chance="manual")._raw_table:
        yield "samples"


def _odds_faults(view: View[Any], odds: Counter[Any], seed: int) -> Iterator[str]:
    seeds = range(seed // 2, seed // 2 + _SAMPLES_FOR_ODDS)
    drawn = Counter(view.sample(each, chance="manual")._raw_table for each in seeds)
    for table in [*drawn, *odds]:
        expected, share = odds[table] / odds.total(), drawn[table] / len(seeds)
        if len(seeds) * _divergence(share, expected) > _SURPRISE:
            world = "; ".join(f"{label} {words}" for label, words in table.lines())
            yield f"{share:.1%} of the samples are a world whose odds are {expected:.1%}: {world}"


def _divergence(share: float, odds: float) -> float:
    """Give the exponent, for one draw, of the Chernoff bound on seeing such a share."""
    pairs = [(share, odds), (1 - share, 1 - odds)]
    return sum(seen * math.log(seen / due) if due > 1e-12 else math.inf for seen, due in pairs if seen)
