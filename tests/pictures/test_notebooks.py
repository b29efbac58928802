"""What a notebook shows."""

from xml.etree import ElementTree

import witchcore as wc


def rows(result):
    return [[cell.text for cell in row] for row in ElementTree.fromstring(result._repr_html_()).iter("tr")]


def test_a_report_is_a_table():
    report = wc.simulate(wc.SchokoHexe(cards={"deck": {"witch": 9}}), n=100, seed=1)
    assert [row[:2] for row in rows(report)[1:3]] == [
        [f"seat {seat}", f"{rate:.2%}"] for seat, rate in enumerate(report.win_rate)
    ]
    assert "cards=&lt;custom&gt;" in report._repr_html_()
