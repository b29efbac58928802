"""Draws the pictures in the README and in `pictures.md`: `python docs/pictures.py`."""

from pathlib import Path
from typing import Any

import witchcore as wc

IMAGES = Path(__file__).parent / "images"


def moment(name: str, seed: int, kind: str, nth: int) -> wc.View[Any]:
    """Give seat 0's view at its `nth` decision of a kind, in a game between heuristic bots."""
    game = wc.load(name)
    state, views = game.new_state(0, chance="manual"), []
    for step in wc.play(game, "heuristic", seed=seed).history():
        view = state.view(0)
        if view.current_player == 0 and view.decision and view.decision.kind == kind:
            views.append(view)
        state.apply(step)
    return views[nth]


if __name__ == "__main__":
    for view in (moment("witchs_brew", 2, "claim", 9), moment("brew_and_fool", 4, "play", 3)):
        (IMAGES / f"table_{view.game.name}.svg").write_text(view.svg() + "\n", encoding="utf-8")
