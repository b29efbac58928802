"""The arguments that several commands share. A game's own flags come from its declaration."""

import argparse
import contextlib
import functools
import re
import sys
from collections import defaultdict
from fractions import Fraction
from typing import Any

from witchcore import Game, OptionError, WitchcoreError, games, load, tools
from witchcore.cli import files
from witchcore.cli.errors import UsageError
from witchcore.tools import Option, Spec, shown

# Keeps a game's options apart from a command's own, whatever they are called.
_OPTION = "option:"
GAME_HELP = f"{', '.join(games(installed=False))}, or your own as FILE.py or FILE.py:Class"


@functools.cache
def specs() -> list[Spec]:
    """Give the declaration of each built-in game."""
    return [tools.spec_of(name) for name in games(installed=False)]


def whole_number(text: str) -> int:
    """Read a whole number, also as `1,000,000`, `1_000_000` or `1.5e6`."""
    if match := re.fullmatch(r"(-?\d{1,30}|\d{1,3}(?:[,_]\d{3}){1,9})(?:[eE](\d\d?))?", text.strip()):
        return int(match[1].replace(",", "") + "0" * int(match[2] or 0))
    # Without an exponent, "1.000" could mean a thousand.
    if re.fullmatch(r"-?\d{1,30}(\.\d{1,30})?[eE]\+?\d\d?", text.strip()):
        number = Fraction(text)
        if number.denominator == 1:
            return int(number)
    raise argparse.ArgumentTypeError(f"must be a whole number, not {shown(text)}")


def count(text: str) -> int:
    """Read a whole number from 1 to 2**64."""
    if not 1 <= (number := whole_number(text)) <= 2**64:
        raise argparse.ArgumentTypeError(f"must be from 1 to 2**64, not {text}")
    return number


def add_game(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    """Add the game's name and `--cards`. `add_options` adds the rest, once the game is known."""
    parser.add_argument("game", metavar="GAME", nargs="?" if optional else None, help=GAME_HELP)
    group = parser.add_argument_group("the game's options ('witchcore games' gives their values)")
    add_cards(group)
    parser.set_defaults(option_group=group)


def add_options(parser: argparse.ArgumentParser, own: Spec | None) -> None:
    """Give a command that takes a game a flag for each option of the `own` game, or of every built-in one."""
    group, games = parser.get_default("option_group"), [own] if own else specs()
    owners: dict[str, dict[str, Option]] = defaultdict(dict)
    for spec in games if group else ():
        for option in spec.options:
            owners[option.name][spec.name] = option
    for name, by_game in owners.items():
        option = next(iter(by_game.values()))
        where = "" if len(by_game) == len(games) else f" ({', '.join(by_game)})"
        kind: dict[str, Any] = {"action": argparse.BooleanOptionalAction if own else "store_true"}
        if not isinstance(option.default, bool):
            kind = {
                "metavar": _metavar(option),
                "type": whole_number if isinstance(option.default, int) else str,
            }
        kind |= {"dest": _OPTION + name, "default": None, "help": option.help.replace("%", "%%") + where}
        try:
            group.add_argument(_flag(name), **kind)
        except argparse.ArgumentError:
            # The command has a flag of that name itself.
            group.add_argument(_flag(f"option_{name}"), **kind)


def loadable(text: str) -> Any:
    """Give what `load` takes for a GAME argument: a name as it is, and for a file its class."""
    with contextlib.redirect_stdout(sys.stderr):
        return tools.rules_in_file(text) or text


def own_rules(args: argparse.Namespace) -> type | None:
    """Give the class of the GAME argument, if there is one and it names a file."""
    return None if isinstance(kind := loadable(args.game or ""), str) else kind


def game_spec(text: str | None) -> Spec | None:
    """Give the declaration of the game that an argument names, if it names one."""
    if text is None or text.startswith("-"):
        return None
    kind = loadable(text)
    with contextlib.suppress(OptionError):
        return tools.spec_of(kind)
    return None


def add_rules(parser: argparse.ArgumentParser) -> None:
    """Add `--rules`, whose value `read_records` takes."""
    parser.add_argument(
        "--rules", metavar="FILE.py", type=_rules, help="your own game's file, or FILE.py:Class"
    )


def _rules(text: str) -> Any:
    try:
        rules = loadable(text)
    except (WitchcoreError, OSError) as error:
        raise argparse.ArgumentTypeError(str(error).partition("\n")[0]) from None
    if isinstance(rules, str):
        raise argparse.ArgumentTypeError(f"must be FILE.py or FILE.py:Class, not {shown(text)}")
    return rules


def add_cards(parser: argparse._ActionsContainer) -> None:
    """Add `--cards`."""
    files.add_input(parser, "--cards", "a card file to use in place of the built-in cards")


def add_seed(parser: argparse.ArgumentParser) -> None:
    """Add `--seed`."""
    parser.add_argument("--seed", metavar="N", type=whole_number, help="the same seed gives the same cards")


def add_json(parser: argparse._ActionsContainer) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print JSON and nothing else")


def add_run(parser: argparse.ArgumentParser, games: int | None, plot: bool = True) -> None:
    """Add the flags of a command that plays many games: by default, `games` of them."""
    usual = f"{games:,}" if games else "fewer for slower bots"
    parser.add_argument(
        "--games", metavar="N", type=count, default=games, help=f"how many (default: {usual})"
    )
    add_seed(parser)
    parser.add_argument(
        "--threads", metavar="N", type=count, help="default: all cores, or 1 in each Dask task"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="play on the Dask cluster at this address")
    if plot:
        files.add_output(
            parser, "--plot", files.told_by_its_ending, "save a picture, such as a .png, .svg or .pdf"
        )
    add_json(parser)


def add_train(parser: argparse.ArgumentParser, help: str) -> None:
    """Add `--train`."""
    parser.add_argument("--train", metavar="STEPS", type=count, help=help)


def add_records(parser: argparse.ArgumentParser) -> None:
    """Add `--records`. Its value is a path or an open file, as `write_records` takes them."""
    help = "save every game, for 'witchcore replay'; a name in .gz is compressed, and - is standard output"
    files.add_output(parser, "--records", "records", help, streams=True)


def spelled(option: Option) -> str:
    """Give an option as it is typed, as in `--players N`."""
    return _flag("no_" * (option.default is True) + option.name) + (
        "" if isinstance(option.default, bool) else f" {_metavar(option)}"
    )


def given_options(args: argparse.Namespace) -> dict[str, Any]:
    """Give the game's options that the arguments set."""
    given = {name: value for name, value in vars(args).items() if value is not None}
    return {name.removeprefix(_OPTION): value for name, value in given.items() if name.startswith(_OPTION)}


def game(args: argparse.Namespace) -> Game[Any]:
    """Load the game that the arguments describe."""
    kind, options = loadable(str(args.game)), given_options(args)
    spec = tools.spec_of(kind)
    known = [option.name for option in spec.options]
    for name in options:
        if name not in known:
            raise UsageError(f"{spec.name} has no option {_flag(name)}, only {', '.join(map(_flag, known))}")
    loaded: Game[Any] = load(kind, cards=args.cards, **options)
    return loaded


def check_seat(seat: int, game: Game[Any]) -> None:
    """Refuse a `--seat` that the game does not have."""
    if not 0 <= seat < game.players:
        raise UsageError(f"--seat must be from 0 to {game.players - 1}, not {seat}")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _metavar(option: Option) -> str:
    return "|".join(map(str, getattr(option, "choices", "N"))) or "TEXT"
