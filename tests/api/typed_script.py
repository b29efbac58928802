"""A user's script for `mypy --strict`, under which an ignore comment that silences nothing is an error."""

from typing import TYPE_CHECKING, Any, assert_type

import numpy as np
from numpy.typing import NDArray

import witchcore as wc


def bare(view: wc.View) -> int | str:
    return "claim" if "claim" in view.legal_names() else view.legal_actions()[0]


def careful(view: wc.View[wc.SchokoHexeTable]) -> str:
    assert_type(view.table.deck["witch"], int)
    return "stop"


def main() -> None:
    state = wc.SchokoHexe(players=3).new_state(np.uint64(1))
    assert_type(state.table, wc.SchokoHexeTable)
    assert_type(state.clone().view().sample().view().table, wc.SchokoHexeTable)
    assert_type(state.playouts(1).replay(0).table, wc.SchokoHexeTable)
    assert_type(state.view().observation(), NDArray[np.uint8])
    assert_type(state.view().decision, wc.Decision | None)
    assert_type(wc.WitchsBrew().replace(players=3).new_state().view().table, wc.WitchsBrewTable)
    assert_type(wc.load("tricks_and_wits", talk=True).playouts(1).replay(0).table, wc.TricksAndWitsTable)
    assert_type(wc.play(wc.BrewAndFool(), bare).table, wc.BrewAndFoolTable)
    assert_type(wc.load("Brew & Fool"), wc.Game[Any])

    any_game: wc.Game = state.game
    report = wc.simulate(any_game, 2, bots=[careful, "random", wc.bots.Mcts(2)])
    assert_type(report.win_rate_ci[0], tuple[float, float])
    standings = wc.tournament(state.game, {"bare": bare, "careful": careful, "base": "random"}, games=3)
    assert_type(standings["bare"].mean_return, float)
    assert_type(standings.difference("bare", "base")[1], float)

    if TYPE_CHECKING:
        wc.SchokoHexe(players="two")  # type: ignore[arg-type]
        wc.TricksAndWits(lone="cats")  # type: ignore[arg-type]
        state.apply(1.5)  # type: ignore[arg-type]
        print(state.table.cauldrons)  # type: ignore[attr-defined]
