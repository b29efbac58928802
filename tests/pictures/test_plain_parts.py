"""A game with no parts of its own and no entry in the catalog still has words and a picture."""

from dataclasses import dataclass
from xml.etree import ElementTree

import witchcore as wc


@dataclass(frozen=True)
class BareTable(wc.Table):
    deck: dict
    safe: tuple
    held: dict


class Bare(wc.Game):
    name = "schoko_hexe"
    _spec = wc.SchokoHexe().spec
    _table_type = BareTable

    def __init__(self):
        super().__init__(None, {})


def test_the_fields_are_enough():
    state = Bare().new_state(chance="manual", history=["card milk", "stop", "card sugar"])
    assert list(state.table.lines())[1:] == [("safe", "(1 milk), (-)"), ("held", "1 sugar")]
    texts = list(ElementTree.fromstring(state.svg()).itertext())
    assert "held: 1 sugar" in texts
    assert texts.index("Seat 0") + 1 == texts.index("safe: 1 milk")
    assert state.game.guide().question(state.view()) == "Your move (draw)."
