"""From a class, with its options and cards, to its start and to its program. Compiling is done once."""

import functools
import json
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from witchcore._base.errors import RulesError
from witchcore.rules.compiler import compile_rules
from witchcore.rules.declaration import as_declared
from witchcore.rules.digest import digest_of, digest_of_values
from witchcore.rules.language import Rules
from witchcore.rules.setting_up import Beginning, located, set_up

_SHUFFLED = (
    "setup runs only once, so what it draws at random would be the same in every game. Leave chance to "
    "`await self.deal(...)` and `await self.lot(...)`, in play."
)


@dataclass(frozen=True)
class _Order:
    """All that a program depends on. A notebook may change a constant and keep its class."""

    rules: type[Rules]
    arguments: str
    digests: tuple[str, str]
    beginning: Beginning = field(compare=False)


def begin(rules: type[Rules], options: Mapping[str, Any], cards: Mapping[str, Any]) -> Beginning:
    """Run `setup`, for complete options and for cards as a `Setup` holds them."""
    return set_up(rules, options, as_declared(rules.cards, cards))


def program_of(
    rules: type[Rules], options: Mapping[str, Any], cards: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """Give the digest of the rules, and their program. Treat that as read-only."""
    try:
        digest = digest_of(rules)
    except RecursionError:
        raise RulesError(
            f"{rules.__name__}: a line or a constant is nested too deeply. Split it into steps."
        ) from None
    luck = random.getstate()
    beginning = begin(rules, options, cards)
    made = digest_of_values(rules, vars(beginning.rules))
    # Another thread may have used `random`, so only a second run can convict.
    if luck != random.getstate() and made != digest_of_values(
        rules, vars(begin(rules, options, cards).rules)
    ):
        raise located(RulesError(_SHUFFLED), rules.setup)
    return digest, _compiled(_Order(rules, json.dumps([options, cards]), (digest, made), beginning))


@functools.lru_cache(maxsize=32)
def _compiled(order: _Order) -> dict[str, Any]:
    return compile_rules(order.beginning)
