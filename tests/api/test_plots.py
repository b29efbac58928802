"""What the plots hold, and that they leave matplotlib's global state alone."""

import dataclasses
import subprocess
import sys

import pytest

import witchcore as wc
from witchcore.arena import plots

# As math, the second would not even parse.
NAMES = ["[bold]$x$", r"_$\nonsense{$"]


@pytest.fixture(scope="module")
def report():
    return wc.simulate(wc.load("schoko_hexe", players=3), 2000, seed=1)


def heights(axes):
    return [bar.get_height() for bar in axes.patches]


def spans(axes, along):
    return [tuple(segment[:, along]) for lines in axes.collections for segment in lines.get_segments()]


def test_a_report_shows_rates_intervals_and_lengths(report):
    wins, lengths = report.plot().axes
    assert heights(wins) == pytest.approx([*report.win_rate, report.no_winner_rate])
    assert spans(wins, 1) == [pytest.approx(ci) for ci in (*report.win_rate_ci, report.no_winner_rate_ci)]
    shown = {round(bar.get_center()[0]): round(2000 * bar.get_height()) for bar in lengths.patches}
    assert {length: games for length, games in shown.items() if games} == report.length_histogram


@pytest.mark.parametrize("games", [1, 300])
@pytest.mark.parametrize("name", wc.games())
def test_the_bins_hold_every_game(name, games):
    _, lengths = wc.simulate(wc.load(name), games, seed=1).plot().axes
    assert sum(heights(lengths)) == pytest.approx(1)


def test_a_comparison_shows_both_under_their_labels(report, tmp_path):
    other = wc.simulate(report.game.replace(cards={"deck": {"witch": 5}}), 500, seed=1)
    figure = plots.comparison(report, other, tmp_path / "a.png", labels=NAMES)
    rates = [rate for each in (report, other) for rate in (*each.win_rate, each.no_winner_rate)]
    assert heights(figure.axes[0]) == pytest.approx(rates)
    (legend,) = figure.legends
    assert [text.get_text() for text in legend.get_texts()] == NAMES
    colors = [figure.axes[0].patches[index].get_facecolor() for index in (0, -1)]
    assert [patch.get_facecolor() for patch in legend.get_patches()] == colors


def test_standings_show_each_interval_and_names_as_text(tmp_path):
    entrants = dict(zip(NAMES, ("random", "heuristic"), strict=True))
    standings = wc.tournament(wc.load("schoko_hexe"), entrants, games=400, seed=1)
    (axes,) = standings.plot(tmp_path / "a.png").axes
    assert [(each.get_text(), each.get_parse_math()) for each in axes.get_yticklabels()] == [
        (name, False) for name in standings
    ]
    assert spans(axes, 0) == [pytest.approx(each.mean_return_ci) for each in standings.values()]


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_name_sets_the_format(report, tmp_path, name, start):
    report.plot(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("name", ["plot", "plot.doc"])
def test_an_unknown_format_is_refused(report, tmp_path, name):
    with pytest.raises(wc.OptionError, match=r"\.png"):
        report.plot(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_bots_name_stays_text_in_the_title(report, tmp_path):
    figure = dataclasses.replace(report, bots=(*NAMES, "\x1b")).plot(tmp_path / "a.png")
    assert f"by {NAMES[0]}, {NAMES[1]}, \\x1b," in figure.get_suptitle().replace("\n", " ")


def test_the_title_has_room_for_every_bots_whole_name(report):
    names = tuple(f"students/second_year/{seat}/a_rather_long_name.py:greedy" for seat in range(3))
    figure = dataclasses.replace(report, bots=names).plot()
    assert all(name in figure.get_suptitle() for name in names)
    figure.draw_without_rendering()
    assert figure.texts[0].get_window_extent().width < figure.bbox.width


def test_a_full_disk_keeps_the_old_picture_and_is_named(tmp_path):
    program = """
import resource, signal, witchcore as wc
report = wc.simulate(wc.SchokoHexe(), 9)
report.plot()
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
report.plot("a.png")
"""
    (tmp_path / "a.png").write_bytes(b"old")
    failed = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, text=True, capture_output=True, check=False
    )
    assert "RecordError: a.png: cannot be written" in failed.stderr
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"a.png": b"old"}


def test_pyplot_is_never_imported(tmp_path):
    plotting = "import witchcore as wc; wc.simulate(wc.load('schoko_hexe'), 9).plot('a.png')"
    program = f"{plotting}; import sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split()
    assert "matplotlib.figure" in modules
    assert "matplotlib.pyplot" not in modules
