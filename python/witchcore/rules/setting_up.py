"""Runs a class's `setup`, and checks what it made."""

import dataclasses
import enum
import inspect
import linecache
import traceback
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from witchcore._base.errors import RulesError
from witchcore.rules.language import MAX_SEATS, Card, Pile, Rules

MAX_NAMES = 192
MAX_PILES = 64
MAX_KINDS = 128
MAX_PAYOFF = 1_000_000
MAX_DECISIONS = 1_000_000

#: The attributes that say what the game is, and not where it stands.
_SETTINGS = {"seats", "cards", "actions", "outcomes", "teams", "payoff_range", "max_decisions", "_deal_names"}
_STEPS = ("choose", "choose_card", "deal", "lot")


@dataclasses.dataclass(frozen=True)
class Beginning:
    """A game as `setup` left it."""

    rules: Rules
    #: The attributes that are its state.
    state: dict[str, Any]
    piles: list[Pile]
    #: Every kind of card, in the order in which piles give them.
    kinds: list[Card]
    actions: list[str]
    #: `None` if the rules do not list them.
    outcomes: list[str] | None
    teams: list[int]


def set_up(rules_type: type[Rules], options: Mapping[str, Any], cards: Mapping[str, Any]) -> Beginning:
    """Make the start of a game, for complete options and cards."""
    try:
        rules = rules_type()
    except Exception as error:
        cause = f"{rules_type.__name__}() fails with {error!r}. Make the state in setup, not in __init__."
        raise RulesError(cause) from error
    vars(rules).update(options, cards=cards)
    try:
        _require(
            2 <= rules.players <= MAX_SEATS, f"a game has 2 to {MAX_SEATS} players, not {rules.players}."
        )
        rules.seats = range(rules.players)
        _require(not inspect.iscoroutinefunction(rules.setup), "setup asks nothing. Write `def setup(self)`.")
        _require(inspect.iscoroutinefunction(rules.play), "play must be async. Write `async def play(self)`.")
        _require(rules_type.play is not Rules.play, "the class needs a method `async def play(self)`.")
        _run_setup(rules)
        _require(rules.cards is cards, "self.cards holds the class's tables of cards. Use another attribute.")
        return _checked(rules, options)
    except Exception as error:
        raise located(error, rules_type.setup) from error


def _run_setup(rules: Rules) -> None:
    """A step that nothing awaits would silently not happen, so each is barred meanwhile."""
    held = vars(rules)
    steps = [name for name in _STEPS if getattr(type(rules), name) is getattr(Rules, name)]
    held.update(dict.fromkeys(steps, _refuse_step))
    rules.setup()
    for name in steps:
        if held[name] is _refuse_step:
            del held[name]


def _refuse_step(*_arguments: object, **_keywords: object) -> None:
    raise RulesError("setup cannot deal or ask. Do that at the start of play, with `await`.")


def located(error: Exception, function: Any, history: Sequence[str] = ()) -> RulesError:
    """Give an error from a user's rules with the line at which it arose, or else with that of `function`."""
    package = Path(__file__).parent
    lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(file, line) for file, line in lines if Path(file).parent != package]
    code = inspect.unwrap(function).__code__
    cause = str(error) if isinstance(error, RulesError) else f"{type(error).__name__}: {error}"
    if not own and Path(code.co_filename).parent == package:
        return RulesError(cause, history)
    file, line = own[-1] if own else (code.co_filename, code.co_firstlineno)
    return RulesError(quote((file, line), cause), history)


def quote(origin: tuple[str, int], cause: str) -> str:
    """Give a cause with its file and line, and the line itself below it."""
    file, line = origin
    return f"{file}, line {line}: {cause}\n    {linecache.getline(file, line).strip()}".rstrip()


def is_record(value: object) -> bool:
    """Tell whether a value is an object of the user's own whose attributes can change."""
    if (
        isinstance(value, enum.Enum | type | Pile | tuple | Mapping | list)
        or callable(value)
        or inspect.ismodule(value)
    ):
        return False
    is_frozen = dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen  # type: ignore[union-attr]
    return hasattr(value, "__dict__") and not is_frozen


def parts_of(value: Any) -> Mapping[Any, Any]:
    """Give what a container or an object holds, by index, key or name."""
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    if isinstance(value, Mapping):
        return value
    return getattr(value, "__dict__", {}) if is_record(value) or dataclasses.is_dataclass(value) else {}


def walk(state: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Give each container, object and pile in the state once, under its shortest path."""
    seen, queue = set(), [*state.items()]
    for path, value in queue:
        if not isinstance(value, int | str | None | type) and id(value) not in seen:
            seen.add(id(value))
            yield path, value
            has_names = not isinstance(value, list | tuple | Mapping)
            queue += [
                (f"{path}.{key}" if has_names else f"{path}[{key!r}]", part)
                for key, part in parts_of(value).items()
                if not isinstance(part, int | str | None | Rules)
            ]


def _checked(rules: Rules, options: Mapping[str, Any]) -> Beginning:
    for name, value in options.items():
        _require(getattr(rules, name) == value, f"setup changes the option {name}. Use another attribute.")
    _require(hasattr(rules, "actions"), "setup must list the name of every move in self.actions.")
    actions = _names("actions", rules.actions)
    _require(bool(actions), "self.actions is empty. List the name of every move in it.")
    outcomes = _names("outcomes", rules.outcomes) if hasattr(rules, "outcomes") else None
    state = {
        name: value for name, value in vars(rules).items() if name not in _SETTINGS and name not in options
    }
    piles, kinds = _piles(rules, state)

    rules._deal_names = {card: f"deal {card}" for card in kinds}
    if outcomes:
        # Rules that list their outcomes may have another word for a deal, as in "card witch".
        by_card = {name.partition(" ")[2] or name: name for name in reversed(outcomes)}
        for card, name in rules._deal_names.items():
            if name not in outcomes:
                rules._deal_names[card] = str(card) if str(card) in outcomes else by_card.get(str(card), name)

    limit = rules.max_decisions
    _require(
        type(limit) is int and 1 <= limit <= MAX_DECISIONS, f"max_decisions must be 1 to {MAX_DECISIONS:,}."
    )
    if (bounds := rules.payoff_range) is not None:
        _require(
            isinstance(bounds, Sequence)
            and len(bounds) == 2
            and all(type(end) is int and abs(end) <= MAX_PAYOFF for end in bounds)
            and bounds[0] < bounds[1],
            f"payoff_range must be two rising whole numbers within {MAX_PAYOFF:,} of 0, not {bounds!r}.",
        )
    teams = list(rules.seats if rules.teams is None else rules.teams)
    _require(
        len(teams) == rules.players,
        f"teams must name a team for each of the {rules.players} seats, as (0, 1, 0, 1) does for four.",
    )
    numbers = {team: number for number, team in enumerate(dict.fromkeys(teams))}
    return Beginning(rules, state, piles, kinds, actions, outcomes, [numbers[team] for team in teams])


def _piles(rules: Rules, state: Mapping[str, Any]) -> tuple[list[Pile], list[Card]]:
    parts = list(walk(state))
    for path, row in parts:
        if isinstance(row, list) and len(row) > 1 and isinstance(row[0], Pile):
            _require(
                any(pile is not row[0] for pile in row),
                f"{path} holds one pile {len(row)} times. Write [Pile(...) for seat in self.seats].",
            )
    found = sorted(
        ((path, pile) for path, pile in parts if isinstance(pile, Pile)),
        key=lambda each: each[1]._number,
    )
    piles = [pile for _, pile in found]
    order = {
        card: place
        for place, card in enumerate(dict.fromkeys(card for pile in piles for card in pile._order))
    }
    for path, pile in found:
        _require(not isinstance(getattr(type(rules), path, None), Pile), f"{path} must be made in setup.")
        if len(pile.seen_by) == MAX_SEATS:
            pile.seen_by = frozenset(rules.seats)
        _require(
            pile.seen_by.issubset(rules.seats),
            f"{path} is seen by {set(pile.seen_by)}, which are not all seats.",
        )
        pile._name, pile._order = path, order
    for count, most, what in [
        (len(piles), MAX_PILES, "piles"),
        (len(order), MAX_KINDS, "kinds of card"),
    ]:
        _require(count <= most, f"a game can have at most {most} {what}, not {count}.")
    _require(
        len({*map(str, order)}) == len(order), "two cards have the same name, as a number and as a string."
    )
    return piles, list(order)


def _names(attribute: str, given: Any) -> list[str]:
    _require(not isinstance(given, str | set | frozenset), f"self.{attribute} must be a list of names.")
    names = list(given)
    for name in names:
        is_name = isinstance(name, str) and name.isprintable() and name == name.strip() != ""
        _require(is_name, f'self.{attribute} must hold names such as "bid 3", not {name!r}.')
    if len({*names}) < len(names):
        raise RulesError(f"self.{attribute} lists {Counter(names).most_common(1)[0][0]!r} twice.")
    _require(
        len(names) <= MAX_NAMES,
        f"a game can have at most {MAX_NAMES} {attribute}, not {len(names)}. Ask for a large move in "
        "two steps.",
    )
    return [*map(str, names)]


def _require(holds: bool, cause: str) -> None:
    if not holds:
        raise RulesError(cause)
