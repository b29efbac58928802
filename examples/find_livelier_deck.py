"""Find a deck for Brew & Fool in which both ways to win occur and skill counts, and print its card file.

Quick bots narrow the field, and then a network is trained for one deck after another. It needs the extra
`train`, and takes a few minutes. `livelier_deck.toml` is what it printed.
"""

import itertools
import sys
from typing import Any

import witchcore as wc

OTHERS = ("brimstone", "coral", "dew", "ember", "fern", "garnet", "hemlock")
LEAST_SHARE, LEAST_WINS = 0.15, 0.35
STEPS = 3_000_000


def against_heuristics(game: wc.Game[Any], bot: wc.bots.Bot, games: int, seed: int) -> wc.Report:
    """Play `bot` in seat 0. The Royal is drawn by lot, so all seats are alike."""
    return wc.simulate(game, games, bots=[bot, *["heuristic"] * 3], seed=seed)


def rarer_win(report: wc.Report) -> float:
    """Give the share of the games that the rarer way to win ends."""
    return min(report.ending_rates["potion"], report.ending_rates["seven_of_a_kind"])


def candidates() -> list[wc.Game[Any]]:
    """Give decks with one plentiful ingredient, first those in which a small search gains most."""
    decks = [
        {"amber": amber, "spoil": spoil, "scry": 0} | dict.fromkeys(OTHERS, others)
        for amber, others, spoil in itertools.product((14, 17, 20, 24), (3, 4, 6), (2, 4))
    ]
    reports = wc.sweep(wc.BrewAndFool(), {"cards.deck": decks}, bots="heuristic", games=2000, seed=1)
    games = [each.game for each in reports if rarer_win(each) > LEAST_SHARE and each.truncated_rate < 0.002]
    return sorted(games, key=lambda game: -against_heuristics(game, "mcts:60", 300, seed=1).win_rate[0])


def main() -> None:
    """Print the first deck that meets both targets with a network of its own."""
    for game in candidates():
        network = wc.train(game, steps=STEPS, start="network", seed=1)
        table = wc.simulate(game, 20_000, bots=network, seed=2)
        match = against_heuristics(game, network, 20_000, seed=2)
        print(game.cards["deck"], table, match, sep="\n", file=sys.stderr)
        if rarer_win(table) > LEAST_SHARE and match.win_rate_ci[0][0] > LEAST_WINS:
            print("# A livelier deck for Brew & Fool. It is a stand-in, and not the boxed game's.\n\n[deck]")
            print(*(f"{kind} = {count}" for kind, count in game.cards["deck"].items()), sep="\n")
            return
    sys.exit("No deck met both targets.")


if __name__ == "__main__":
    main()
