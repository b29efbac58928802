"""The `Game` that `load` makes of a `Rules` class."""

import contextlib
import functools
import hashlib
import json
import pkgutil
import weakref
import zlib
from typing import Any, Self

from witchcore._base import hooks
from witchcore._base.checks import check_version
from witchcore._base.errors import RecordError, RulesError
from witchcore._base.exports import pickled_from
from witchcore._core import Engine
from witchcore.core import specs
from witchcore.core.game import Game
from witchcore.rules.boxed import origin_of
from witchcore.rules.declaration import declaration_of, require_rules, spec_of
from witchcore.rules.language import Rules
from witchcore.rules.own.table import field_name, items_of, table_type

#: The version of what a pickle holds, the program's instructions included.
FORMAT = 1

#: The classes that this process has loaded, by their games' names and digests.
_LOADED: weakref.WeakValueDictionary[tuple[str, str | None], type[Rules]] = weakref.WeakValueDictionary()


class OwnGame(Game[Any]):
    """It plays from `contents` alone, which its pickle carries, so a worker needs no class."""

    # Each game has its own.
    _spec: Any = None
    _contents: dict[str, Any]
    _class: type[Rules] | None

    def __new__(cls, *_: object) -> Self:
        """Make a game, whose options have been checked."""
        return object.__new__(cls)

    def __init__(self, contents: dict[str, Any], rules: type[Rules] | None = None) -> None:
        spec, program = spec_of(contents["declaration"]), contents["program"]
        setup = specs.resolve(spec, contents["cards"], contents["options"])
        names = [name for name, _ in program["table"]]
        table = table_type(spec.title, len(program["teams"]), json.dumps([names, contents["items"]]))
        vars(self).update(
            name=spec.name,
            rules_digest=contents["digest"],
            _spec=spec,
            _table_type=table,
            _contents=contents,
            _class=rules,
        )
        presenter = _presented if "inherited" in contents else None
        self._adopt(setup, Engine.compiled(json.dumps(program), table, names, presenter))
        # States of equal games can stand in for each other, so their programs must agree, but for the lines.
        steps = hashlib.sha256(json.dumps({**program, "lines": None, "origins": None}).encode()).hexdigest()
        vars(self)["_identity"] = (f"{spec.name} {contents['digest']} {steps}", setup.to_json())

    @property
    def _class_name(self) -> str:
        return str(self._contents["class"]).replace(":", ".").rpartition(".")[2]

    def replace(self, **options: Any) -> Self:
        """Give this game with some options changed, which compiles its class again."""
        arguments = {**self.options, "cards": self._setup.cards, **options}
        setup = specs.resolve(self._spec, arguments.pop("cards"), arguments)
        game: Any = (
            self if setup == self._setup else load_rules(self._rules(), **setup.options, cards=setup.cards)
        )
        return game  # type: ignore[no-any-return]

    def _rules(self) -> type[Rules]:
        """Give the class, which an unpickled game looks for only now."""
        from witchcore.rules.digest import digest_of

        if rules := self._class or _LOADED.get((self.name, self.rules_digest)):
            return rules
        path = self._contents["class"]
        with contextlib.suppress(ImportError, AttributeError, ValueError, TypeError):
            if digest_of(rules := require_rules(pkgutil.resolve_name(path))) == self.rules_digest:
                return rules
        raise RulesError(
            f"this needs the class {path}, which this process lacks or has with other rules. A pickled game "
            "can be played anywhere, but change or check it where its class is."
        )

    def _parts(self) -> "hooks.Parts":  # type: ignore[override]
        return _parts_of(self)

    @functools.cached_property
    def _heir(self) -> Any:
        from witchcore.rules.own.heir import Heir

        return Heir(self._contents)

    @functools.cached_property
    def _packed(self) -> bytes:
        return zlib.compress(json.dumps(self._contents, separators=(",", ":")).encode())

    def __repr__(self) -> str:
        return self._class_name + super().__repr__().removeprefix(type(self).__name__)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_own_game, (FORMAT, self._packed)

    def __deepcopy__(self, _memo: object = None) -> Self:
        return self

    __copy__ = __deepcopy__


def _presented(raw: Any, game: OwnGame, seat: int | None) -> Any:
    return game._heir.table(raw, seat)


def load_rules(rules: Any, /, *, cards: specs.Cards | None = None, **options: Any) -> OwnGame:
    """Compile a class with options and cards."""
    # A process that only unpickles games never loads the compiler.
    from witchcore.rules.program import program_of

    declaration = declaration_of(require_rules(rules))
    setup = specs.resolve(spec_of(declaration), cards, options)
    digest, program = program_of(rules, setup.options, setup.cards)
    program = {**program, "table": [[field_name(name), shown] for name, shown in program["table"]]}
    contents = {
        "class": f"{rules.__module__}:{rules.__qualname__}",
        "digest": digest,
        "declaration": declaration,
        "options": setup.options,
        "cards": setup.cards,
        "items": items_of(rules, program),
        "program": program,
    }
    if origin := origin_of(rules):
        from witchcore.rules.own.heir import inheritance

        contents["inherited"] = inheritance(rules, origin, setup.options, program)
        program["table"].append(["_reaches", "Reaches"])
    _LOADED[setup.name, digest] = rules
    return OwnGame(contents, rules)


@pickled_from("witchcore._stored")
def restore_own_game(format_version: int, packed: bytes) -> OwnGame:
    """Make a game from its pickle. Pickles name this function, so it keeps its name and arguments."""
    check_version("the pickle's format version", format_version, FORMAT)
    try:
        return _unpacked(packed)
    except (zlib.error, TypeError, ValueError, KeyError) as error:
        raise RecordError(f"the pickle is damaged: {error}") from error


@functools.lru_cache(maxsize=16)
def _unpacked(packed: bytes) -> OwnGame:
    """Every pickled state and view holds its game, which takes far longer to load than they do."""
    game = OwnGame(json.loads(zlib.decompress(packed)))
    vars(game)["_packed"] = packed
    return game


@functools.lru_cache(maxsize=16)
def _parts_of(game: OwnGame) -> "hooks.Parts":
    from witchcore.rules.own.guide import OwnGuide
    from witchcore.rules.own.picture import picture_of

    goal, _, details = game._contents["declaration"]["text"].partition("\n\n")
    has_secrets = any(pile["seen_by"] != 255 for pile in game._contents["program"]["piles"])
    if "inherited" in game._contents:
        parts: hooks.Parts = game._heir.parts(has_secrets)
        return parts
    guide = type("Guide", (OwnGuide,), {"rules": goal, "details": details, "has_secrets": has_secrets})
    return hooks.Parts(guide=guide, picture=picture_of(game))
