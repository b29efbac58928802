"""Compiles `choose` and `lot`, and what all steps share."""

import ast
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from witchcore.rules import language
from witchcore.rules.compiler.built_ins import BuiltIns
from witchcore.rules.compiler.cards import ABSENT, Region, is_pile
from witchcore.rules.compiler.code import Fault, Site
from witchcore.rules.compiler.containers import SHORT
from witchcore.rules.compiler.leaks import Leaks
from witchcore.rules.compiler.values import (
    Crash,
    Layout,
    Refusal,
    Register,
    Scalar,
    Value,
    cases_of,
)
from witchcore.rules.setting_up import MAX_NAMES

MAX_STEP_KINDS = 60


@dataclass(eq=False)
class Question:
    """The choices of one `choose` or `lot`."""

    key: Hashable
    is_lot: bool
    depth: int
    #: What each id stands for, as long as that is always the same.
    meanings: dict[int, Value] = field(default_factory=dict)
    #: Otherwise, all that a choice can stand for. Each is then offered with its value.
    values: Layout | None = None


@dataclass(frozen=True)
class Naming:
    """How items become choices: as `named(verb, items)` does, or as they are."""

    verb: Value = None
    #: Whether a choice stands for its name, although it came from a mapping.
    gives_name: bool = False


class Questions(BuiltIns):
    """Choices are offered one by one as they are worked out, so no list of them is ever made."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._with_values: set[Hashable] = set()
        self._action_ids = {name: id_ for id_, name in enumerate(self.beginning.actions)}

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        self.outcomes = {name: id_ for id_, name in enumerate(self.beginning.outcomes or ())}
        self.step_kinds: dict[str, int] = {}

    def _within(
        self, title: str, work: Callable[[Site], Value], *, seat: Value = None, reads_all: bool = False
    ) -> tuple[Site, Value]:
        """Compile the code that leads up to a question or an announcement."""
        first, origin = len(self.blocks), self.origin
        site = Site(self.fall_into_block())
        facts: dict[Hashable, Any] = {
            key: fact for key, fact in self.known.items() if isinstance(key, tuple) and key[0] == "holds"
        }
        self.region = Region(title, site, seat, reads_all, self.site("region"))
        result = work(site)
        self.region, self.known, self.origin, site.blocks = None, facts, origin, self.blocks[first:]
        self.secrets, self.pairs, self.pairs_read = set(), [], []
        return site, result

    def _step(
        self, name: str, site: Site, kind: str, reads: tuple[Register, ...], results: int
    ) -> list[Register]:
        kind = kind if kind in self.step_kinds or len(self.step_kinds) < MAX_STEP_KINDS else "choice"
        site.step_kind = kind
        self.step_kinds.setdefault(kind, len(self.step_kinds))
        writes = [self.new_register() for _ in range(results)]
        self.emit(name, writes, reads, site)
        self.fall_into_block()
        return writes

    def _seat(self, seat: Value) -> Value:
        def check(case: Value) -> int:
            if not isinstance(case, int) or case not in self.rules.seats:
                raise Crash(language.no_such_seat(repr(case)))
            return int(case)

        return self.tabulate(
            check, self.packed(seat), window=self.rules.seats, beyond=language.no_such_seat("{value}")
        )

    def _id(self, name: Value, *, is_outcome: bool) -> int:
        if not isinstance(name, str):
            raise Crash(
                f'a choice must be a name, not {name!r:.60}. Give things names with named("verb", things).'
            )
        ids, attribute = (self.outcomes, "outcomes") if is_outcome else (self._action_ids, "actions")
        if name not in ids and is_outcome and self.beginning.outcomes is None:
            self._add_outcome(name)
        if name not in ids:
            raise Crash(f"{name!r} is not in self.{attribute}. Add it to that list in setup.")
        return ids[name]

    def _add_outcome(self, name: str) -> None:
        if len(self.outcomes) == MAX_NAMES:
            raise Refusal(
                f"chance seems to have more than {MAX_NAMES} outcomes. List them in self.outcomes, in setup."
            )
        self.outcomes[name] = len(self.outcomes)

    def _menu(self, names: Iterable[Value], *, is_outcome: bool = False) -> tuple[int | Fault, ...]:
        def entry(name: Value) -> int | Fault:
            try:
                return self._id(name, is_outcome=is_outcome)
            except Crash as crash:
                return Fault(str(crash))

        return tuple(Fault("") if name is ABSENT else entry(name) for name in names)

    def _choose(self, seat: ast.expr, choices: ast.expr, kind: ast.expr | None = None) -> Value:
        mover = self._seat(self.evaluate(seat))
        return self._ask("Choose", "the choices of a seat", mover, choices, self._step_kind(kind))

    def _step_kind(self, node: ast.expr | None) -> str:
        kind = "" if node is None else self.evaluate(node)
        if not isinstance(kind, str):
            raise Refusal("the kind of a step must be one fixed string. Write a call for each kind.")
        return kind

    def _lot(self, choices: ast.expr) -> Value:
        return self._ask("Lot", "the choices of a lot", None, choices)

    def _ask(self, instruction: str, title: str, seat: Value, choices: ast.expr, kind: str = "") -> Value:
        question = Question(self.site("question"), is_lot=seat is None, depth=self.depth)
        question.values = Layout([]) if question.key in self._with_values else None
        reads = () if seat is None else (self.register(seat),)

        def offer(site: Site) -> None:
            origin = self.origin
            self._offer_node(question, choices, Naming())
            self.origin = origin
            if question.values is not None and self.secrets and self.revision is None:
                self._keep_secrets(site)

        site, _ = self._within(title, offer, seat=seat)
        if not question.meanings:
            raise Crash(language.NO_CHOICES)
        names = list(self.outcomes if question.is_lot else self._action_ids)
        verb, *others = {names[id_].partition(" ")[0] for id_ in question.meanings}
        kind = kind or (("lot" if question.is_lot else "choice") if others else verb)
        id_, value = self._step(instruction, site, kind, reads, 2)
        if question.values is None:
            return self.scalar(id_, question.meanings)
        site.results, question.values.registers = (self.constant(0),), [value]
        return self.read(question.values)

    def _offer_node(self, question: Question, node: ast.expr, naming: Naming) -> None:
        """Offer the choices that an expression gives, without making a list or a dict of them."""
        self.enter(node)
        may_map = naming.verb is None and not (question.is_lot and naming.gives_name)
        if isinstance(node, ast.List | ast.Tuple):
            for item in node.elts:
                if isinstance(item, ast.Starred):
                    self._offer_node(
                        question, item.value, Naming(naming.verb, naming.gives_name or naming.verb is None)
                    )
                else:
                    self._offer_item(question, self.evaluate(item), naming)
        elif isinstance(node, ast.ListComp):
            self._offer_all(question, self.comprehension(node), naming)
        elif isinstance(node, ast.Dict) and may_map:
            for key, value in zip(node.keys, node.values, strict=True):
                if key is None:
                    self._offer_node(question, value, naming)
                else:
                    self._offer_pair(question, (self.evaluate(key), self.evaluate(value)), naming)
        elif isinstance(node, ast.DictComp) and may_map:
            self._offer_all(question, self.comprehension(node), naming, are_pairs=True)
        elif may_map and self._is_named(node):
            verb, things = node.args  # type: ignore[attr-defined]
            self._offer_node(question, things, Naming(self.evaluate(verb), naming.gives_name))
        else:

            def offer(choices: Value) -> None:
                self.split(
                    choices, self.sort_of, lambda case: self._offer_value(question, case, naming, may_map)
                )

            self.deliver(node, lambda part: self._offer_node(question, part, naming), offer)

    def _is_named(self, node: ast.expr) -> bool:
        if not (isinstance(node, ast.Call) and len(node.args) == 2 and not node.keywords):
            return False
        is_plain_call = isinstance(node.func, ast.Name) and not any(
            isinstance(each, ast.Starred) for each in node.args
        )
        return is_plain_call and self.lazily(node.func) is language.named

    def _offer_value(self, question: Question, choices: Value, naming: Naming, may_map: bool) -> None:
        if isinstance(choices, str):
            raise Refusal(f"the choices are a list of names, not one string. Write [{choices!r}].")
        if may_map and any(isinstance(case, Mapping) for case in cases_of(choices)):
            self._offer_all(question, self.view(choices, "items"), naming, are_pairs=True)
        else:
            self._offer_all(question, choices, naming)

    def _offer_all(
        self, question: Question, items: Value, naming: Naming, *, are_pairs: bool = False
    ) -> None:
        def pair_of(item: Value) -> tuple[Value, Value]:
            name, value = (
                item if are_pairs else (item if naming.verb is None else f"{naming.verb} {item}", item)
            )
            return name, name if naming.gives_name else value

        are_tickets = question.is_lot and not are_pairs and naming.verb is None
        if question.values is None and not are_tickets and self.is_plain(naming.verb):
            places = None if is_pile(items) else self.fixed_places(items)
            if places is not None and self.is_plain(places):
                ids = self._menu((pair_of(item)[0] for item in places), is_outcome=question.is_lot)
                if fault := next((each for each in ids if isinstance(each, Fault)), None):
                    raise Refusal(fault.cause)
                self._mean(question, zip(ids, (pair_of(item)[1] for item in places), strict=True))
                self.emit("OfferAll", (), (), ids)
                return
            if selection := self.sifted(items, "items"):
                pairs = [(ABSENT, None) if item is ABSENT else pair_of(item) for item in selection.items]
                menu = self._menu((name for name, _ in pairs), is_outcome=question.is_lot)
                self._mean(
                    question,
                    (
                        (id_, value)
                        for id_, (_, value) in zip(menu, pairs, strict=True)
                        if not isinstance(id_, Fault)
                    ),
                )
                self.emit("OfferCards", (), (self.readable(selection.pile), selection.kinds), menu)
                return
        offer = self._offer_pair if are_pairs else self._offer_item
        self.each(items, lambda item: offer(question, item, naming), 2 * SHORT)

    def _offer_item(self, question: Question, item: Value, naming: Naming) -> None:
        if naming.verb is not None:
            item = self._single(item)
            self._offer_pair(
                question,
                (self.tabulate(lambda verb, thing: f"{verb} {thing}", naming.verb, item), item),
                naming,
            )
        else:
            self._offer_pair(question, (item, item), naming, is_ticket=question.is_lot)

    def _offer_pair(
        self, question: Question, pair: Value, naming: Naming, *, is_ticket: bool = False
    ) -> None:
        key, meaning = self.unpack(pair, [ast.Name("")] * 2)
        name, value = self._single(key), self._single(meaning)
        try:
            id_ = self.tabulate(lambda case: self._id(case, is_outcome=question.is_lot), name)
        except Crash as crash:
            # Under a condition, the name may never be offered.
            raise crash if self.depth > question.depth else Refusal(str(crash)) from None
        value = self.narrowed(name if naming.gives_name else value)
        if question.values is not None:
            self.note_pair(key, key if naming.gives_name else meaning)
            self.widen(question.values, self.lay_out(value).layout)
            question.meanings |= dict.fromkeys(cases_of(id_))
        elif not isinstance(value, Scalar):
            self._mean(question, ((each, value) for each in cases_of(id_)))
        elif isinstance(id_, Scalar) and id_.register == value.register and not value.is_wide:
            self._mean(question, ((each, value.cases[word]) for word, each in id_.cases.items()))
        else:
            self._mean(question, ((each, case) for each in cases_of(id_) for case in (0, 1)))
        reads = self.register(id_), self.register(value if question.values else 0)
        self.emit("AddTicket" if is_ticket else "Offer", (), reads)

    def _keep_secrets(self, site: Site) -> None:
        if Leaks(self, self.blocks[self.blocks.index(site.start) :]).found():
            raise Refusal(
                "what a choice stands for here may depend on hidden cards, and everyone would learn it. Let "
                "each choice stand for what its name says, and work out or announce the rest after it."
            )

    def _single(self, value: Value) -> Value:
        value = self.packed(value)
        is_fixed = isinstance(value, Scalar) or self.identity(value) is not None
        # A list that the question has filled would carry its secrets out.
        if not is_fixed or any(map(self.is_made_in_region, self.nested([value]))):
            raise Refusal(
                "a choice can stand for a number, a constant, a pile, or a tuple of those. Look the "
                "rest up after it."
            )
        return value

    def _mean(self, question: Question, meanings: Iterable[tuple[Any, Value]]) -> None:
        for id_, value in meanings:
            old = question.meanings.setdefault(id_, value)
            if old is not value and self.identity(old) != self.identity(value):
                self._with_values.add(question.key)
                self.revise()
