"""How often a sample places a hidden card rightly, with and without `model=`, and what it costs."""

import argparse
import random
import statistics
import time
from collections import Counter

from strength import GAMES, SEED, row, table

import witchcore as wc

SAMPLES = 100


def roles(table, seen):
    """Count the roles in the hands that `seen` does not show."""
    hidden = [seat for seat, hand in enumerate(seen.hands) if hand is None]
    return Counter((seat, role) for seat in hidden for role in table.hands[seat])


def face_down_cards(table, seen):
    """Count the cards in the rows and stashes of which `seen` does not know the kind."""
    cards, known = (
        [card for pile in (*each.center.values(), *each.stashes) for card in pile] for each in (table, seen)
    )
    return Counter((place, card.kinds) for place, card in enumerate(cards) if len(known[place].kinds) > 1)


def hand_cards(table, seen):
    """Count the cards in the hands, beyond those that `seen` knows to be there."""
    unknown = (Counter(hand) - Counter(known) for hand, known in zip(table.hands, seen.known, strict=True))
    return Counter((seat, kind) for seat, cards in enumerate(unknown) for kind in cards.elements())


HIDDEN = {"witchs_brew": roles, "tricks_and_wits": face_down_cards, "brew_and_fool": hand_cards}


def a_decision(game, bots, number):
    """Give one of the decisions of a game, at random."""
    steps = wc.play(game, bots, seed=SEED, start=number).history()
    decisions = [index for index, step in enumerate(steps) if step in game.actions]
    return game.new_state(history=steps[: random.Random(number).choice(decisions)])


def share_right(state, model):
    view, hidden = state.view(), HIDDEN[state.game.name]
    truth = hidden(state.table, view.table)
    guesses = (hidden(view.sample(seed, model=model).table, view.table) for seed in range(SAMPLES))
    return statistics.fmean((guess & truth).total() for guess in guesses) / truth.total()


def with_interval(shares, sign=""):
    margin = 1.96 * statistics.stdev(shares) / len(shares) ** 0.5
    return f"{statistics.fmean(shares):{sign}.1%} ± {margin:.1%}"


def accuracy(views):
    table("game", "played by", "views", "plain", "with the model", "gain", names=2)
    for name, hidden in HIDDEN.items():
        for bots in ("network", "heuristic"):
            states = [a_decision(wc.load(name), bots, number) for number in range(views)]
            states = [state for state in states if hidden(state.table, state.view().table)]
            plain, weighted = ([share_right(state, model) for state in states] for model in (None, "network"))
            gains = [after - before for before, after in zip(plain, weighted, strict=True)]
            row(
                name,
                bots,
                f"{len(states)}",
                *map(with_interval, (plain, weighted)),
                with_interval(gains, "+"),
            )
    print("\nSchoko-Hexe has no hidden cards, so its samples are the same with a model.")


def seconds_each(views, model, samples):
    began = time.process_time()
    for seed in range(samples):
        for view in views:
            view.sample(seed, model=model)
    return (time.process_time() - began) / samples / len(views)


def costs():
    table("game", "plain sample", "a view's first with the model", "each later one")
    network = wc.bots.Network()
    for name in GAMES:
        views = [a_decision(wc.load(name), network, number).view() for number in range(1000, 1016)]
        plain, first, later = (
            seconds_each(views, *each) for each in ((None, 200), (network, 1), (network, 200))
        )
        row(name, f"{plain * 1e6:.1f} µs", f"{first * 1e3:.2f} ms", f"{later * 1e6:.1f} µs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--views", type=int, default=300, help="how many games give one decision each")
    accuracy(parser.parse_args().views)
    costs()
