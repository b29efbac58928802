"""What a notebook shows."""

from xml.etree import ElementTree

import witchcore as wc
from witchcore import pictures


def rows(result):
    return [[cell.text for cell in row] for row in ElementTree.fromstring(result._repr_html_()).iter("tr")]


def test_a_report_is_a_table():
    report = wc.simulate(wc.SchokoHexe(cards={"deck": {"witch": 9}}), n=100, seed=1)
    assert [row[:2] for row in rows(report)[1:3]] == [
        [f"seat {seat}", f"{rate:.2%}"] for seat, rate in enumerate(report.win_rate)
    ]
    assert "cards=&lt;custom&gt;" in report._repr_html_()


def test_standings_are_a_table_in_which_a_name_stays_text():
    standings = wc.tournament(wc.SchokoHexe(), {"<b>&": "random", "other": "heuristic"}, games=20, seed=1)
    assert [row[0] for row in rows(standings)[1:]] == list(standings)


def test_a_state_and_a_view_are_pictures():
    state = wc.TricksAndWits().new_state(1)
    for position in (state, state.view(1)):
        assert position._repr_svg_() == position.svg() == pictures.svg(position)
