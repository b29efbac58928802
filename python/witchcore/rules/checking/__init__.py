"""`check`: random games on the compiled and the plain rules, with what each seat knows tested on the way."""

import random
import textwrap
from dataclasses import asdict, dataclass
from typing import Any, SupportsIndex

from witchcore._base import checks
from witchcore._base.errors import RulesError
from witchcore._base.exports import pickled_from
from witchcore._base.progress import Bar
from witchcore.core.game import Game
from witchcore.rules import reference
from witchcore.rules.checking.lockstep import play_both
from witchcore.rules.checking.secrets import Secrets
from witchcore.rules.language import Rules
from witchcore.rules.own.game import OwnGame, load_rules

#: The core's audit tests knowledge in one of this many games, and is fast enough to play them all.
_AUDITS = 64


@pickled_from("witchcore")
@dataclass(frozen=True)
class Checked:
    """What `check` did. It gives this only if it found no fault."""

    game: Game[Any]
    games: int
    seed: int
    steps: int
    #: The views that were tested, the other games that looked the same, and the views with exact odds.
    views: int
    lookalikes: int
    odds: int
    #: The actions that no seat could ever take, and how many games reached `max_decisions`.
    never_legal: tuple[str, ...]
    truncated: int

    def to_dict(self) -> dict[str, Any]:
        """Give all of it as plain values, ready for JSON."""
        return {**asdict(self), "game": self.game.name, "never_legal": list(self.never_legal)}

    def __str__(self) -> str:
        lines = [
            f"{self.game.title} ({self.game.setting}): no fault in {self.games:,} games, seed {self.seed}.",
            f"The compiled and the plain rules agreed at {self.steps:,} steps.",
            f"Secrets held in {self.views:,} views and {self.lookalikes:,} games that looked the same.",
            f"The odds of the samples could be worked out, and were right, in {self.odds:,} of those views."
            if self.odds
            else "The odds of the samples were not tested, since too many games fit each of those views.",
        ]
        if self.truncated:
            lines.append(f"{self.truncated:,} games were truncated at the cap on their length.")
        if self.never_legal:
            lines += textwrap.wrap(f"Never legal in these games: {', '.join(self.never_legal)}.", 100)
        return "\n".join(lines)


def check(
    game: Game[Any] | type[Rules],
    games: SupportsIndex = 100,
    *,
    seed: SupportsIndex | None = None,
    progress: bool = True,
) -> Checked:
    """Test a game, and raise `RulesError` with the shortest history found if it has a fault."""
    game = load_rules(game) if isinstance(game, type) else game
    checks.require_game(game)
    count, seed = checks.at_least("games", games, 1), checks.seed(seed)
    rules = game._rules() if isinstance(game, OwnGame) else game._parts().reference
    plain = reference.Game(game.name, rules, game.options, game._setup.cards)
    secrets, legal, steps, truncated = Secrets(game, plain), set[str](), 0, 0
    shortest: RulesError | None = None
    with Bar("Checking", progress) as bar:
        for number in range(count):
            # Once there is a fault, the other games only look for a shorter way to one.
            luck, most = (
                random.Random(seed * 2**64 + number),
                max(0, len(shortest.history) - 1) if shortest else None,
            )
            try:
                state = play_both(game, plain, luck, legal, most)
                steps, truncated = steps + len(state.history()), truncated + state.is_truncated
                secrets.test(state.history(), luck)
            except RulesError as fault:
                shortest = min(shortest or fault, fault, key=lambda each: len(each.history))
            bar((number + 1) / count)
    if shortest or secrets.unplayable:
        raise shortest or min(secrets.unplayable, key=lambda each: len(each.history))
    try:
        game._engine.audit(seed, _AUDITS * count)
    except AssertionError as error:
        raise RulesError(f"the core's audit failed at {error}") from None
    never_legal = tuple(name for name in game.actions if name not in legal)
    return Checked(game, count, seed, steps, *secrets.counts(), never_legal, truncated)
