"""Compiles the primitives: moving and showing cards, announcements, and the end of the game."""

import ast
import inspect
import operator
from collections.abc import Callable
from typing import Any

from witchcore.rules import language
from witchcore.rules.compiler.announcements import announced
from witchcore.rules.compiler.cards import ABSENT, ALL_KINDS, kinds_word
from witchcore.rules.compiler.code import Fault, Site
from witchcore.rules.compiler.questions import Questions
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

#: Beside the one for a game that reaches `max_decisions`.
MAX_ENDINGS = 31
_LONGEST_TITLE = 48


class Primitives(Questions):
    """A primitive gets the syntax of its arguments, since where they are worked out decides what they may
    read.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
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
        self.endings: dict[str, int] = {}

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

        def work(site: Site) -> Layout:
            value = self.lazily(expression)
            source, result = (
                self.lay_out(self.lasting(value)),
                self.new_layout(),
            )
            # Only these registers outlive the secrets, and they hold nothing but the value.
            self.widen(result, source.layout)
            self.copy_all(self.copies(Cell(result), source))
            site.results = announced(self, result)
            return result

        site, result = self._within("announce", work, reads_all=True)
        title = ast.unparse(expression).replace("self.", "")
        site.news = (title if len(title) <= _LONGEST_TITLE and ";" not in title else "announced", result)
        self.emit("Announce", (), (), site)
        self.fall_into_block()
        return self.read(result)

    def _next_turn(self) -> None:
        self.emit("CountTurn", (), ())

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
