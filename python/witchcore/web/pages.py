"""What a page is sent. All of it comes from what the match gives for that page's name."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from witchcore import Match
from witchcore.web.store import Row

#: Only the latest of a long run of moves are shown one at a time.
_MOST_PICTURES = 16


class Seen(NamedTuple):
    """What a page already has: the news up to `step`, from when the table had had so many `undos`."""

    step: int = 0
    undos: int = -1
    is_narrow: bool = False
    wants_pictures: bool = False


def people(match: Match) -> list[str]:
    """Name the players who are not bots."""
    return [name for name, bot in match.players.items() if bot is None]


def page(match: Match, row: Row, name: str | None, seen: Seen) -> dict[str, Any]:
    """Give the table, the question, and the news that the page lacks."""
    game, prompt, spoken = match.game, match.prompt(name), _speaker(match)
    goes_on = seen.undos == row.undos
    events = match.log(name, since=seen.step if goes_on else 0)
    log: list[dict[str, Any]] = [
        {"step": event.step, "who": event.who, "what": spoken(event.what)} for event in events
    ]
    if goes_on and seen.wants_pictures:
        for entry in log[-_MOST_PICTURES:]:
            if entry["who"] not in ("you", ""):
                entry["picture"] = match.svg(name, step=entry["step"], narrow=seen.is_narrow)
    moves = [
        {**each._asdict(), "label": spoken(each.label), "meaning": spoken(each.meaning)}
        for each in prompt.choices
    ]
    guide = game.guide()
    return {
        "revision": row.revision,
        "undos": row.undos,
        "serial": prompt.serial,
        "title": game.title,
        "setting": game.setting,
        "name": name,
        "picture": match.svg(name, narrow=seen.is_narrow),
        "goes_on": goes_on,
        "log": log,
        "question": spoken(prompt.question) + f" ({prompt.remaining} to go)" * (prompt.remaining > 1),
        "notes": [] if moves else [f"{label}: {spoken(text)}" for label, text in prompt.notes],
        "moves": moves,
        "can_undo": name is not None and not row.request and match.can_undo(name),
        "asker": row.request[0] if row.request else None,
        "undecided": [each for each in people(match) if row.request and each not in row.request],
        "is_over": match.is_over,
        "rules": list(filter(None, [guide.goal, guide.details, prompt.explanation])),
        "glossary": list(guide.glossary()),
        # It is text, since JavaScript would round it.
        "seed": str(match.seed) if match.is_over else None,
    }


def hint(match: Match, name: str) -> list[dict[str, Any]]:
    """Give a row for each of that person's moves, the best first."""
    labels = {choice.name: choice.label for choice in match.prompt(name).choices}
    return [{"move": labels[move], **row._asdict()} for move, row in match.hint(name).items()]


def _speaker(match: Match) -> Callable[[str], str]:
    """Make the function that writes `wolf_keeper` as two words, and leaves the players' names as they are."""
    names = sorted((name for name in match.players if "_" in name), key=len, reverse=True)
    pattern = re.compile("|".join([*map(re.escape, names), "_"]))
    return lambda text: pattern.sub(lambda found: " " if found[0] == "_" else found[0], text)
