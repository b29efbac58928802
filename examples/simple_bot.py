"""A Schoko-Hexe bot of a few lines, and a tournament that tells whether it beats random play."""

import witchcore as wc


def weigh_the_odds(view: wc.View[wc.SchokoHexeTable]) -> str:
    """Draw while the next card is expected to gain more ingredients than it loses."""
    table = view.table
    safe = table.safe[view.seat]
    missing = [kind for kind in safe if not safe[kind] and not table.held[kind]]
    gain = sum(table.deck[kind] for kind in missing)
    loss = table.deck["witch"] * sum(table.held.values())
    return "draw" if gain >= loss else "stop"


if __name__ == "__main__":
    standings = wc.tournament(
        wc.SchokoHexe(), {"odds": weigh_the_odds, "random": "random"}, games=1000, seed=1
    )
    print(standings)
    mean, low, high = standings.difference("odds", "random")
    print(f"The bot is {mean:+.3f} a game ahead of random play (95% interval {low:+.3f} to {high:+.3f}).")
