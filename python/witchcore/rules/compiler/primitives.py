"""Compiles the primitives: questions, chance, moving and showing cards, and the end of the game."""

import ast
import inspect
import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from witchcore.rules import language
from witchcore.rules.compiler.calls import Calls
from witchcore.rules.compiler.cards import ABSENT, ALL_KINDS, Region, is_pile, kinds_word
from witchcore.rules.compiler.code import Fault, Site
from witchcore.rules.compiler.containers import SHORT
from witchcore.rules.compiler.leaks import Leaks
from witchcore.rules.compiler.values import (
    Cell,
    Crash,
    Layout,
    Method,
    Refusal,
    Register,
    Scalar,
    Unreachable,
    Value,
    cases_of,
    is_number,
)
from witchcore.rules.language import Payoffs, Pile, Rules, Win
from witchcore.rules.setting_up import MAX_NAMES

#: Beside the one for a game that reaches `max_decisions`.
MAX_ENDINGS = 31
MAX_STEP_KINDS = 60
_LONGEST_TITLE = 48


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


class Primitives(Calls):
    """A primitive gets the syntax of its arguments, since where they are worked out decides what they may
    read.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._with_values: set[Hashable] = set()
        self._action_ids = {name: id_ for id_, name in enumerate(self.beginning.actions)}
        self._primitives: dict[Any, Callable[..., Value]] = {
            Rules.choose: self._choose,
            Rules.choose_card: self._choose_card,
            Rules.deal: self._deal,
            Rules.lot: self._lot,
            Rules.show: self._show,
            Rules.announce: self._announce,
            Rules.next_turn: self._next_turn,
            Pile.move: self._move,
            Pile.move_all: self._move_all,
        }

    def begin(self) -> None:
        """Begin a pass over the rules."""
        super().begin()
        self.outcomes = {name: id_ for id_, name in enumerate(self.beginning.outcomes or ())}
        self.endings: dict[str, int] = {}
        self.step_kinds: dict[str, int] = {}

    def call(self, function: Value, node: ast.Call) -> Value:
        """Compile the arguments of a call, and the call."""
        if not isinstance(function, Method):
            return super().call(function, node)
        piles = any(isinstance(case, Pile) for case in cases_of(function.receiver))
        primitive: Any = (
            vars(Pile).get(function.name) if piles else self.implementation(function, function.receiver)
        )
        if not inspect.isfunction(primitive) or primitive not in self._primitives:
            return super().call(function, node)
        try:
            if any(isinstance(each, ast.Starred) for each in node.args):
                raise TypeError("write each argument out, without a *")
            keywords = {str(each.arg): each.value for each in node.keywords}
            arguments = inspect.signature(primitive).bind(function.receiver, *node.args, **keywords).arguments
        except TypeError as error:
            raise Refusal(f"{function.name} cannot be called so: {error}.") from None
        if not (primitive is Rules.announce and self.region is not None and self.region.reads_all):
            self.note_effect(f"Calling {function.name}")
        self.moves += 1
        receiver = arguments.pop("self")
        return self._primitives[primitive](*[receiver] * piles, **arguments)

    def invoke(self, function: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        """Compile a call."""
        if inspect.isfunction(function) and function in self._primitives:
            raise Refusal(f"{function.__name__} must be called directly, as a method.")
        return super().invoke(function, arguments, keywords)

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

    def _seat_set(self, seats: Value) -> Value:
        """Give one seat, some seats or `None` as a number with a bit for each."""
        if self.is_mixed(seats, self.sort_of):
            return self.split(seats, self.sort_of, self._seat_set)
        if self.sort(seats) is None:
            return self.split(
                seats, lambda case: case is None, lambda seat: 0 if seat is None else self._bit(seat)
            )
        if seats is language.EVERYONE:
            return 2**self.rules.players - 1
        bits = self.new_register()
        self.copy(bits, self.constant(0))
        self.each(
            seats, lambda seat: self.emit("Or", (bits,), (bits, self.register(self._bit(seat))), pure=True)
        )
        return self.number(bits)

    def _bit(self, seat: Value) -> Value:
        return self.tabulate(operator.lshift, 1, self._seat(seat))

    # Questions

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
        if not isinstance(value, Scalar) and self.identity(value) is None:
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

    # Cards

    def _choose_card(
        self, seat: ast.expr, verb: ast.expr, source: ast.expr, to: ast.expr, among: ast.expr | None = None
    ) -> Value:
        origin = self.origin
        mover, word, *piles = self._seat(self.evaluate(seat)), *map(self.evaluate, (verb, source, to))
        self.origin = origin

        def offer(site: Site, verb: str) -> None:
            site.menu = self._menu(f"{verb} {card}" for card in self.kinds)
            if all(isinstance(entry, Fault) for entry in site.menu):
                raise Refusal(
                    f'no name in self.actions is "{verb} CARD". Add them in setup, with '
                    f"named({verb!r}, cards)."
                )
            kinds = self.constant(ALL_KINDS) if among is None else self._among(among, piles[0])
            site.is_telling |= among is not None and not all(map(self.is_public, cases_of(piles[0])))
            self.origin = origin
            self.emit("OfferCards", (), (self.readable(piles[0], is_telling=False), kinds), site.menu)

        def ask(verb: str) -> Value:
            reads = (self.register(mover), *map(self.pile_register, piles))
            site, _ = self._within("the choices of a seat", lambda site: offer(site, verb), seat=mover)
            [kind] = self._step("ChooseCard", site, str(verb).partition(" ")[0], reads, 1)
            return self._card(kind, site, piles)

        return self.split(word, lambda case: case, ask)

    def _among(self, node: ast.expr, source: Value) -> Register:
        """Give a register with the kinds that an expression lists."""
        kinds = self.new_register()
        self.copy(kinds, self.constant(0))

        def add(more: Register) -> None:
            self.emit("Or", (kinds,), (kinds, more), pure=True)

        def take(cards: Value) -> None:
            if cards is None:
                add(self.constant(ALL_KINDS))
            elif self.is_simple(cards) and self.sort(cards) in (list, tuple, set, dict):
                masks = self.tabulate(
                    lambda case: (kinds_word(kind for kind, card in enumerate(self.kinds) if card in case),),
                    cards,
                )
                entries = (
                    {word: mask for word, (mask,) in masks.cases.items()} if isinstance(masks, Scalar) else {}
                )
                add(self.look_up(masks.register, entries, 0) if entries else self.constant(masks[0]))
            elif (chosen := self.sifted(cards, "items")) and all(
                item in (card, ABSENT) for item, card in zip(chosen.items, self.kinds, strict=True)
            ):
                self.either(
                    self.identical(chosen.pile, source), lambda: add(chosen.kinds), lambda: one_by_one(chosen)
                )
            else:
                one_by_one(cards)

        def one_by_one(cards: Value) -> None:
            self.each(cards, lambda card: add(self.kinds_equal_to(self.kinds, self._single(card))))

        def take_node(part: ast.expr) -> None:
            self.deliver(
                part,
                take_node,
                lambda cards: self.split(cards, lambda case: (case is None, self.sort_of(case)), take),
            )

        take_node(node)
        return kinds

    def _card(self, kind: Register, site: Site, piles: list[Value]) -> Value:
        """Give the card that a step moved, which is `None` unless everyone saw it."""
        are_public = {
            self.is_public(source, to)
            for source in cases_of(self.narrowed(piles[0]))
            for to in cases_of(self.narrowed(piles[1]))
        }
        cases = {
            kind: card
            for kind, card in enumerate(self.kinds)
            if True in are_public and not isinstance(site.menu[kind], Fault)
        }
        return self.scalar(kind, cases | ({-1: None} if False in are_public else {}))

    def _deal(self, source: ast.expr, to: ast.expr, kind: ast.expr | None = None) -> Value:
        piles, step_kind = [self.evaluate(source), self.evaluate(to)], self._step_kind(kind) or "deal"
        reads, names = tuple(map(self.pile_register, piles)), list(self.rules._deal_names.values())
        if not names:
            raise Refusal("there is no card to deal. Give a pile some cards in setup.")
        if not any(name in self.outcomes for name in names):
            for name in names:
                self._add_outcome(name)
        site, _ = self._within("a deal", lambda _: None)
        site.menu = self._menu(names, is_outcome=True)
        [card] = self._step("Deal", site, step_kind, reads, 1)
        return self._card(card, site, piles)

    def _move(self, pile: Value, card: ast.expr, to: ast.expr) -> None:
        def kind_of(case: Value) -> int:
            if case not in self.kinds:
                hint = " A step gives None for a card that not everyone saw." * (case is None)
                raise Crash(f"{case!r:.60} is not a card of this game.{hint}")
            return self.kinds.index(case)

        numbers = [each for each in self.kinds if is_number(each)] or [0]
        kind = self.tabulate(
            kind_of,
            self._single(self.evaluate(card)),
            window=numbers,
            beyond="{value} is not a card of this game.",
        )
        self.emit(
            "MoveCard",
            (),
            (self.register(kind), self.pile_register(pile), self.pile_register(self.evaluate(to))),
        )

    def _move_all(self, pile: Value, to: ast.expr) -> None:
        self.emit("MoveAll", (), (self.pile_register(pile), self.pile_register(self.evaluate(to))))

    def _show(self, pile: ast.expr, to: ast.expr | None = None) -> None:
        number = self.pile_register(self.evaluate(pile))
        self.emit(
            "Show",
            (),
            (number, self.register(self._seat_set(language.EVERYONE if to is None else self.evaluate(to)))),
        )

    def _announce(self, expression: ast.expr) -> Value:
        if self.region is not None:
            return self.lazily(expression)

        def work(_: Site) -> Layout:
            value = self.lazily(expression)
            source, result = (
                self.lay_out(self.lasting(value)),
                self.new_layout(),
            )
            # Only these registers outlive the secrets, and they hold nothing but the value.
            self.widen(result, source.layout)
            self.copy_all(self.copies(Cell(result), source))
            return result

        site, result = self._within("announce", work, reads_all=True)
        title = ast.unparse(expression).replace("self.", "")
        site.results = self._registers_of(result)
        site.news = (title if len(title) <= _LONGEST_TITLE and ";" not in title else "announced", result)
        self.emit("Announce", (), (), site)
        self.fall_into_block()
        return self.read(result)

    def _registers_of(self, layout: Layout) -> list[Register]:
        """List the registers of a value, with those of the new containers in it."""
        registers = [*layout.registers]
        for part in (part for parts in layout.parts.values() for part in parts):
            registers += self._registers_of(part)
        for case in layout.cases.values():
            if (box := self.box_of(case)) is not None and not box.is_state:
                if isinstance(case, set):
                    raise Refusal(
                        "the order within a set could give a card away. Announce sorted(...) of it."
                    )
                cells = [box.length, box.items[0]] if box.length else box.cells.values()
                registers += [each for cell in cells for each in self._registers_of(cell.layout)]
        return registers

    def _next_turn(self) -> None:
        self.emit("CountTurn", (), ())

    # The end

    def finished(self, result: Value) -> Value:
        """Drop the variables of a function that returns. If that is `play`, the game ends."""
        if len(self.stack) == 1:
            self.finish(result)
        return super().finished(result)

    def finish(self, result: Value) -> None:
        """End the game with what `play` returned."""
        if not any(isinstance(case, Win | Payoffs) for case in cases_of(result)):
            raise Crash(
                "play must return Win(...) or Payoffs(...). Make sure that every path through it does."
            )
        if self.is_mixed(result, type):
            self.split(result, type, self.finish)
            return
        ending = self.register(self.tabulate(self._ending, self._single(self.attribute(result, "why"))))
        if isinstance(next(iter(cases_of(result))), Win):
            seats, truncated = (
                self._seat_set(self.attribute(result, "seats")),
                self.truth(self.attribute(result, "truncated")),
            )
            self.emit("Win", (), (self.register(seats), ending, self.register(truncated)))
        else:
            self.emit("Pay", (), (ending,), self._payoffs(self.attribute(result, "payoffs")))
        raise Unreachable

    def _ending(self, why: Value) -> int:
        if not isinstance(why, str | None):
            raise Crash(f"why must be a string, not {why!r:.60}. For several winners, write Win([0, 2]).")
        if len(self.endings) == MAX_ENDINGS and why not in self.endings:
            raise Refusal(
                f"a game can have at most {MAX_ENDINGS} ways to end. Leave numbers and cards out of `why`."
            )
        return self.endings.setdefault(why or language.PLAIN_ENDING, len(self.endings))

    def _payoffs(self, payoffs: Value) -> list[Register]:
        if self.rules.payoff_range is None:
            raise Refusal("Payoffs need a range. Give the class `payoff_range = (least, most)`.")
        (least, most), players = self.rules.payoff_range, self.rules.players
        self.require(
            self.equal(self.length(payoffs), players),
            f"Payoffs needs one number for each of the {players} seats.",
        )
        registers = []
        for seat in self.rules.seats:
            payoff = self.numeric(self.subscript(payoffs, seat))
            self.require(
                self.contains(range(least, most + 1), payoff), language.outside_range(seat, (least, most))
            )
            registers.append(self.register(payoff))
        return registers
