"""`witchcore replay`."""

import argparse
import unicodedata
from collections.abc import Iterator
from typing import Any

from witchcore import Record, State, View, read_records
from witchcore.bots import Analysis
from witchcore.cli import bot_loading, files, flags
from witchcore.cli.errors import UsageError
from witchcore.cli.screen import Screen
from witchcore.tools import Guide, as_analyst, events, integer, nearest, shown, shown_path, writing

SUMMARY = "show a saved game step by step"
EXAMPLES = (
    "replay game.json",
    "replay game.json --analyze mcts",
    "replay games.jsonl --game 2 --seat 1 --steps 20 --tables",
    "replay games.jsonl --player random --lost",
)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    number = flags.whole_number
    files.add_input(parser, "file", "a file from 'play --save', or from --records of simulate or tournament")
    parser.add_argument("--game", metavar="N", type=number, default=0, help="which one in the file, from 0")
    parser.add_argument("--player", metavar="NAME", help="count only the games that this entrant played")
    parser.add_argument("--lost", action="store_true", help="count only those that it lost or forfeited")
    parser.add_argument("--seat", metavar="N", type=number, help="show only what this seat saw")
    parser.add_argument("--steps", metavar="N", type=number, help="stop after this many steps")
    parser.add_argument("--tables", action="store_true", help="draw the table before every decision")
    parser.add_argument(
        "--analyze", metavar="BOT", help="show what mcts, network, expert or perfect thinks of each decision"
    )
    page = "a page of a game or study"
    files.add_output(parser, "--html", page, "write a page that steps through the game", streams=True)
    flags.add_rules(parser)
    flags.add_json(parser)


def run(args: argparse.Namespace, screen: Screen) -> None:
    """Show the steps, and the position that they lead to."""
    record, found = _find(args)
    game, seat = record.game, args.seat
    if seat is not None:
        flags.check_seat(seat, game)
    played = len(record.steps) if args.steps is None else integer("--steps", args.steps, 0, len(record.steps))
    forfeits = record.forfeits if played == len(record.steps) else ()
    if args.html is not None:
        _write_page(Record(game, record.steps[:played], record.players, forfeits), args)
        return
    analyst = None if args.analyze is None else as_analyst(bot_loading.load_bot(args.analyze), game)
    end = record.replay(steps=played, chance="manual")
    steps = events(end, seat)
    if args.json:
        fields = _as_dict(_seen(end, seat), seat, steps)
        fields |= {"players": record.players, "forfeits": forfeits} | (
            {"found": found} if args.player else {}
        )
        for step, state in zip(fields["steps"], _states(record), strict=False) if analyst else ():
            analysis = _analysis(analyst, state, seat)
            step["analysis"] = analysis.to_dict() if analysis else None
        screen.json(fields)
        return

    guide = game.guide()
    screen.colors = guide.colors
    screen.say(f"{game.title}: {game.setting}{'' if seat is None else f', as seat {seat} saw it'}", "bold")
    if args.player is not None:
        did = f"{args.player} {'lost' if args.lost else 'played'} {len(found):,} of the file's games"
        others = f" --game 0 to {len(found) - 1} chooses among them." * (len(found) > 1)
        screen.plain(f"{did}, and this is its game {found[args.game]}.{others}")
    for number, name in enumerate(record.players or ()):
        screen.plain(f"{guide.seat_name(number)}: {name}")
    for number, ((actor, text), state) in enumerate(zip(steps, _states(record), strict=False), 1):
        if args.tables and actor >= 0:
            _draw(screen, guide, _seen(state, seat))
        line = f"seat {actor}  {guide.absolute(text, actor)}" if actor >= 0 else f"chance  {text}"
        screen.say(f"{number:>{len(str(played))}}  {line}")
        if analysis := _analysis(analyst, state, seat):
            verdict = _verdict(analysis, record.steps[number - 1], guide, actor)
            screen.plain(verdict, indent=len(str(played)) + len("  seat 0  "))
    _draw(screen, guide, _seen(end, seat))
    screen.say(guide.result(end) if end.is_terminal else "The game is not over.", "bold")
    for number in forfeits:
        screen.say(f"Seat {number} forfeited.", "bold")


def _states(record: Record) -> Iterator[State[Any]]:
    """Give one state again and again, as it stands before each step."""
    state = record.replay(steps=0, chance="manual")
    for name in record.steps:
        yield state
        state.apply(name)


def _analysis(analyst: Any, state: State[Any], seat: int | None) -> Analysis | None:
    """Analyze a real choice, unless it is another's than `seat`'s, since that would show a hand."""
    mover = state.current_player
    if analyst is None or mover < 0 or seat not in (None, mover) or len(state.legal_names()) < 2:
        return None
    analysis: Analysis = analyst.analyze(state.view())
    return analysis


def _verdict(analysis: Analysis, played: str, guide: Guide, actor: int) -> str:
    def figures(name: str) -> str:
        weight, value = analysis[name]
        return f"weight {weight:.1%}" + ("" if value is None else f", value {value:+.3f}")

    if played == analysis.best:
        return f"the best move: {figures(played)}"
    return f"{figures(played)}; the best is {guide.absolute(analysis.best, actor)}: {figures(analysis.best)}"


def _write_page(record: Record, args: argparse.Namespace) -> None:
    if args.json or args.tables:
        raise UsageError("--html writes a page, and takes neither --json nor --tables")
    page = record.to_html(seat=args.seat, bot=args.analyze and bot_loading.load_bot(args.analyze))
    with writing(args.html) as write:
        write(page.encode())


def _find(args: argparse.Namespace) -> tuple[Record, list[int]]:
    """Give the game that is asked for, and with `--player` the numbers of all that could have been."""
    if args.lost and args.player is None:
        raise UsageError("--lost needs --player, to say who lost")
    chosen, found, count, names = None, list[int](), 0, dict[str, str]()
    # An accent may be typed as a letter of its own, or as part of one.
    wanted = unicodedata.normalize("NFC", args.player or "")
    for count, record in enumerate(read_records(args.file, rules=args.rules), 1):
        if args.player is None:
            if count - 1 == args.game:
                return record, []
            continue
        seated = {unicodedata.normalize("NFC", name): name for name in record.players or ()}
        names |= seated
        if wanted in seated and (not args.lost or record.outcome(seated[wanted]) in ("lost", "forfeited")):
            chosen = record if len(found) == args.game else chosen
            found.append(count - 1)
    if chosen:
        return chosen, found
    if not count:
        holds = f"no games: it {files.EMPTY}"
    elif args.player is None:
        holds = f"games 0 to {count - 1}, and no game {args.game}"
    elif wanted in names:
        holds = f"{len(found):,} games that {shown(wanted)} {'lost' if args.lost else 'played'}"
        holds += f", and --game counts them from 0 to {len(found) - 1}" * bool(found)
    else:
        holds = f"no game of {shown(wanted)}{nearest(wanted, names)}" if names else "no names of players"
    raise UsageError(f"{'standard input' if args.file == '-' else shown_path(args.file)} holds {holds}")


def _seen(state: State[Any], seat: int | None) -> State[Any] | View[Any]:
    return state if seat is None else state.view(seat)


def _draw(screen: Screen, guide: Guide, position: State[Any] | View[Any]) -> None:
    screen.plain()
    screen.pairs(guide.table_lines(position.table))
    screen.plain()


def _as_dict(end: State[Any] | View[Any], seat: int | None, steps: list[tuple[int, str]]) -> dict[str, Any]:
    return {
        "game": end.game.name,
        "options": end.game.options,
        "seat": seat,
        "steps": [{"seat": actor, "text": text} for actor, text in steps],
        "table": end.table.to_dict(),
        "is_terminal": end.is_terminal,
        "is_truncated": end.is_truncated,
        "winners": end.winners(),
        "returns": end.returns(),
    }
