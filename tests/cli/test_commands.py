"""What each command but `play` prints, against the API."""

import json
from pathlib import Path

import pytest

import witchcore as wc
from support import specs
from witchcore.cli.commands import COMMANDS

SMALL_DECK = {**dict.fromkeys(("cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts"), 2), "witch": 4}


@pytest.fixture
def small_deck():
    Path("small.toml").write_text("[deck]\n" + "".join(f"{kind} = {n}\n" for kind, n in SMALL_DECK.items()))
    return wc.load("schoko_hexe", cards={"deck": SMALL_DECK})


def flags(options):
    words = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
    return " ".join(flag if value is True else f"{flag} {value}" for flag, value in words.items())


def test_version(run):
    assert run("--version") == (0, f"witchcore {wc.__version__}\n", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(run, name):
    for words in ("", "--help", f"{name} --help"):
        status, out, _ = run(words)
        assert status == 0
        assert f"\n  witchcore {name}" in out


def test_an_unknown_flag_points_to_the_help_that_lists_the_flags(run):
    assert "--colour; see 'witchcore games --help'" in run("games --colour").refusal


def test_games_lists_every_option(run):
    text, listed = run("games").out, run("games --json").json
    assert [game["name"] for game in listed] == list(wc.games())
    for game in listed:
        assert {each["name"]: each["default"] for each in game["options"]} == wc.load(game["name"]).options
        assert all(f"--{each['name'].replace('_', '-')}" in text for each in game["options"])


def test_simulate_gives_the_report_of_the_api(run, config, game):
    name, options = config
    printed = run(f"simulate {name} {flags(options)} --games 50 --seed 3 --json").json
    assert printed.pop("games_per_second") > 0
    assert printed == {**wc.simulate(game, 50, seed=3).to_dict(), "bots": ["random"] * game.players}


def test_simulate_shows_seats_teams_and_stand_ins(run):
    bots = ["heuristic", "heuristic", "random", "random"]
    report = wc.simulate(wc.load("tricks_and_wits"), 200, bots=bots, seed=1)
    status, out, err = run("simulate Tricks&Wits --games 2e2 --seed 1 --bots", ",".join(bots))
    rows = {line[:24].strip(): line[24:] for line in out.splitlines()}
    assert (status, err) == (0, "")
    assert f"{report.win_rate[2]:.2%}" in rows["seat 2 (random, Witches)"]
    assert f"{report.team_win_rate[0]:.2%}" in rows["team Kids"]
    assert f"{report.no_winner_rate:.2%}" in rows["no winner"]
    assert "stand-in cards" in out
    assert out.endswith(" games per second\n")


def test_compare_gives_the_change_that_the_file_makes(run, small_deck):
    before, after = (wc.simulate(game, 2000, seed=1) for game in (wc.load("schoko_hexe"), small_deck))
    words = "simulate schoko_hexe --games 2,000 --seed 1 --compare small.toml"
    change = after.difference(before)[1]
    assert run(f"{words} --json").json["compare"]["difference"][1] == change._asdict()
    line = [line for line in run(f"{words} --plot a.png").out.splitlines() if line.startswith("seat 1")][1]
    assert f"{change.mean:+.2%}" in line
    assert line.endswith("lower")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_records_are_the_games_of_the_report(run):
    run("simulate brew_and_fool --games 5 --seed 2 --bots heuristic --records games.jsonl")
    played = wc.load("brew_and_fool").playouts(5, seed=2, bots="heuristic")
    assert list(wc.read_records("games.jsonl")) == [played.replay(i).record() for i in range(5)]


def test_tournament_gives_the_standings_of_the_api(run):
    entrants, lineup = {"a": "heuristic", "random": "random"}, ["a", "random", "random", "random"]
    standings = wc.tournament(wc.load("brew_and_fool"), entrants, games=80, seed=1, lineup=lineup)
    words = f"tournament brew_and_fool a=heuristic random --games 80 --seed 1 --lineup {' '.join(lineup)}"
    printed = run(f"{words} --json").json
    assert printed.pop("differences") == [
        {"a": "a", "b": "random", **standings.difference("a", "random")._asdict()}
    ]
    assert printed == standings.to_dict()
    assert "a beats random" in run(words).out


def test_a_bot_can_enter_twice(run):
    assert set(run("tournament schoko_hexe random random --json").json["entrants"]) == {"random", "random#2"}


@pytest.mark.parametrize("columns", [120, 30])
def test_names_stay_text(run, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    out = run("tournament schoko_hexe", "[bold]$x$=random", ":bug:\x1b[31m=heuristic", "--games", "10").out
    assert "\n[bold]$x$" in out
    assert "\n:bug:\\x1b[31m" in out
    assert "\x1b" not in out


@pytest.mark.parametrize("name", wc.games())
def test_cards_show_their_sources_and_read_back(run, name):
    setup, text = specs.resolve(name), " ".join(run(f"cards {name}").out.split())
    for table, label in setup.sources.items():
        assert f"{table}: {label.replace('stand-in', 'STAND-IN')} {setup.notes[table]}" in text
    Path("cards.toml").write_text(run(f"cards {name} --toml").out)
    assert wc.load(name, cards="cards.toml") == wc.load(name)
    assert run(f"cards {name} --json").json["cards"] == setup.cards


def test_changed_cards_are_labelled_custom(run, small_deck):
    assert "deck: custom" in run("cards schoko_hexe --cards small.toml").out


def test_solve_gives_the_value_and_the_best_move(run, small_deck):
    assert "+0.0559745" in run("solve --cards small.toml").out
    history = ["card milk", "draw", "card cocoa"]
    values = wc.solve(small_deck).action_values(small_deck.new_state(history=history).view())
    printed = run("solve --cards small.toml --json --history", ", ".join(history)).json
    assert printed["action_values"] == values
    assert values[printed["best"]] == max(values.values())
    assert f"for seat 0 is {printed['best']}." in run("solve --cards small.toml --history", *history).out


@pytest.mark.parametrize("name", wc.games())
def test_replay_shows_all_or_what_one_seat_saw(run, name):
    states = [wc.play(wc.load(name), "heuristic", seed=1, start=number) for number in (0, 1)]
    wc.write_records("games.jsonl", [state.record() for state in states])
    whole, seen = (run(f"replay games.jsonl --game 1 --json {more}").json for more in ("", "--seat 1"))
    assert [step["text"].split("; ")[0] for step in whole["steps"]] == states[1].history()
    assert whole["table"] == json.loads(json.dumps(states[1].table.to_dict()))
    assert [(step["seat"], step["text"]) for step in seen["steps"]] == states[1].view(1).events()
    assert seen["table"] == json.loads(json.dumps(states[1].view(1).table.to_dict()))
    assert "The game is over" in run("replay games.jsonl").out


def test_replay_draws_tables_without_the_others_hands(run):
    wc.write_records("game.json", [wc.play(wc.load("witchs_brew"), "random", seed=1).record()])
    out = run("replay game.json --steps 6 --seat 3 --tables").out
    assert (out.count("pick ?"), out.count("copper cauldron")) == (5, 6)
    assert "hand: 5 hidden" in out
    assert out.endswith("The game is not over.\n")


def test_bench_times_three_ways(run):
    result = run("bench schoko_hexe --milliseconds 5 --json").json
    speeds = result["decisions_per_second"]
    assert list(result["tight_python_loop"]) == ["schoko_hexe"]
    assert {name: list(each) for name, each in speeds.items()} == {
        "schoko_hexe": ["reference", "one_thread", "all_threads"]
    }


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("simulat", "did you mean 'simulate'"),
        ("simulate", "required: GAME"),
        ("simulate schoko_hex", "did you mean 'schoko_hexe'"),
        ("simulate schoko_hexe --talk", "no option --talk, only --players, --trading"),
        ("simulate schoko_hexe --players 7", "from 2 to 6, not 7"),
        ("simulate schoko_hexe --players 0", "from 2 to 6, not 0"),
        ("simulate schoko_hexe --players two", "--players: must be a whole number"),
        ("simulate schoko_hexe --trading", "needs 5 or 6 players"),
        ("simulate brew_and_fool --emblem rotat", "did you mean 'rotate'"),
        ("simulate schoko_hexe --games 0", "--games: must be from 1"),
        ("simulate schoko_hexe --games 1e30", "--games: must be from 1"),
        ("simulate schoko_hexe --games 1,5", "--games: must be a whole number"),
        ("simulate schoko_hexe --seed -1", "seed must be from 0"),
        ("simulate schoko_hexe --threads 0", "--threads: must be from 1"),
        ("simulate schoko_hexe --bots heuristc", "did you mean 'heuristic'"),
        ("simulate schoko_hexe --bots mcts:0", "from 1 to 10000000"),
        ("simulate schoko_hexe --bots random random random", "each of the 2 seats"),
        ("simulate schoko_hexe --cards none.toml", "none.toml"),
        ("simulate schoko_hexe --games 1e15 --compare none.toml", "none.toml"),
        ("simulate schoko_hexe --games 1e15 --plot a.doc", "must end in one of"),
        ("simulate schoko_hexe --games 1e15 --plot none/a.png", "no folder none"),
        ("simulate schoko_hexe --games 1e15 --records .", "not the name of a file"),
        ("tournament schoko_hexe random", "at least two entrants"),
        ("tournament schoko_hexe a=random a=mcts", "a name of its own"),
        ("tournament schoko_hexe random mcts --lineup random", "each of the 2 sides"),
        ("replay none.json", "none.json: cannot be read"),
        ("replay one.json --game 1", "games 0 to 0, and no game 1"),
        ("replay one.json --seat 2", "--seat must be from 0 to 1"),
        ("replay one.json --steps 2", "--steps must be from 0 to 1"),
        ("solve witchs_brew", "only two-player"),
        ("solve --history draw", "'draw'"),
        ("cards schoko_hexe --toml --json", "not allowed with"),
        ("bench chess", "no game 'chess'"),
        ("play", "name a GAME"),
        ("play schoko_hexe --seat 2", "--seat must be from 0 to 1"),
        ("play schoko_hexe --humans 3", "at most the 2 seats"),
        ("play witchs_brew --bots perfect", "only two-player"),
        ("play schoko_hexe --save one.json", "unfinished game"),
        ("play --resume .", "an ordinary file"),
        ("play --resume one.json --seed 1", "from the file"),
        ("play witchs_brew --resume one.json", "from the file"),
    ],
)
def test_bad_input_gets_one_line(run, words, message):
    wc.write_records("one.json", [wc.Record(wc.load("schoko_hexe"), ["card milk"])])
    result = run(words)
    assert message in result.refusal
    assert result.out == ""


def test_solve_needs_a_history_that_ends_at_a_decision(run):
    assert "add one of card cocoa" in run("solve --history", "card milk, draw").refusal
