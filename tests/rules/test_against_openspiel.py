"""The examples play OpenSpiel's games of the same names."""

import random
from collections import defaultdict

import pyspiel
import pytest
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.policy import UniformRandomPolicy

import witchcore as wc
from support.lockstep import example
from witchcore.adapters.openspiel import SpielGame

KUHN_NAMES = {
    "Deal:0": "deal jack",
    "Deal:1": "deal queen",
    "Deal:2": "deal king",
    "Pass": "pass",
    "Bet": "bet",
}
DIRECTIONS = {"No Pass": "keep", "Left": "pass left", "Across": "pass across", "Right": "pass right"}


def same_step(ours, theirs, name_of):
    """Compare who is to move, the moves and the odds, and give OpenSpiel's action for each of our names."""
    actions = {name_of(theirs.action_to_string(action)): action for action in theirs.legal_actions()}
    assert ours.current_player == theirs.current_player()
    assert sorted(ours.legal_names()) == sorted(actions)
    if theirs.is_chance_node():
        odds = {actions[ours.game.outcomes[outcome]]: odds for outcome, odds in ours.chance_outcomes()}
        assert odds == pytest.approx(dict(theirs.chance_outcomes()))
    return actions


def test_kuhn_poker_has_the_same_tree_and_the_same_information_sets():
    keys, leaves = defaultdict(set), []

    def walk(ours, theirs):
        if theirs.is_terminal():
            assert list(ours.returns()) == theirs.returns()
            leaves.append(ours.ending)
            return
        if not theirs.is_chance_node():
            keys[theirs.information_state_string()].add(ours.view().key())
        for name, action in same_step(ours, theirs, KUHN_NAMES.get).items():
            child = ours.clone()
            child.apply(name)
            walk(child, theirs.child(action))

    game = wc.load(example("kuhn_poker.py", "KuhnPoker"))
    walk(game.new_state(chance="manual"), pyspiel.load_game("kuhn_poker").new_initial_state())
    assert (leaves.count("fold"), leaves.count("showdown")) == (12, 18)
    assert [len(each) for each in keys.values()] == [1] * 12
    assert len(set().union(*keys.values())) == 12


def test_kuhn_poker_is_zero_sum_and_as_exploitable():
    ours, theirs = SpielGame(example("kuhn_poker.py", "KuhnPoker")), pyspiel.load_game("kuhn_poker")
    assert ours.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    found = [exploitability(game, UniformRandomPolicy(game)) for game in (ours, theirs)]
    assert found[0] == pytest.approx(found[1])


def test_leduc_poker_has_the_same_tree_and_an_observation_for_each_information_set():
    seen, ranks = set(), ["deal jack", "deal queen", "deal king"]

    def walk(ours, theirs):
        if theirs.is_terminal():
            assert list(ours.returns()) == theirs.returns()
            return
        if theirs.is_chance_node():
            odds = defaultdict(float)
            for card, share in theirs.chance_outcomes():
                odds[ranks[card // 2]] += share
            assert {game.outcomes[card]: share for card, share in ours.chance_outcomes()} == pytest.approx(
                odds
            )
            actions = {ranks[card // 2]: card for card in theirs.legal_actions()}
        else:
            actions = same_step(ours, theirs, str.lower)
            seen.add(ours.view().observation().tobytes())
        for name, action in actions.items():
            child = ours.clone()
            child.apply(name)
            walk(child, theirs.child(action))

    game = wc.load(example("leduc_poker.py", "LeducPoker"))
    walk(game.new_state(chance="manual"), pyspiel.load_game("leduc_poker").new_initial_state())
    # OpenSpiel counts 936, since it tells apart the two suits, which decide nothing.
    assert len(seen) == 288


def test_hearts_goes_in_lock_step():
    game, peer, endings = wc.load(example("hearts.py", "Hearts")), pyspiel.load_game("hearts"), set()
    for seed in range(300):
        ours, theirs, luck = game.new_state(chance="manual"), peer.new_initial_state(), random.Random(seed)
        while not theirs.is_terminal():
            verb = ours.legal_names()[0].split()[0]
            actions = same_step(ours, theirs, lambda name, verb=verb: DIRECTIONS.get(name, f"{verb} {name}"))
            name = luck.choice(sorted(actions))
            ours.apply(name)
            theirs.apply_action(actions[name])
        assert list(ours.returns()) == theirs.returns()
        endings.add(ours.ending)
    assert endings == {"last trick", "shot the moon"}
