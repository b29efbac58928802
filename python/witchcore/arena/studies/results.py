"""What a study found."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from witchcore._base.exports import pickled_from
from witchcore._base.files import Source
from witchcore._base.text import printable
from witchcore.arena.report import Report
from witchcore.arena.studies.part import Part
from witchcore.core.game import Game
from witchcore.pictures import findings
from witchcore.records.files import writing
from witchcore.records.outputs import check_output


@pickled_from("witchcore")
@dataclass(frozen=True, repr=False)
class Study:
    """The results of `study`. The intervals of all its parts hold together, with a probability of 95%."""

    game: Game[Any]
    seed: int
    #: For each bot, weakest first, the report on its games at every seat, with `moves`.
    reports: Mapping[str, Report]
    seats: Part
    length: Part
    endings: Part
    worth: Part
    useless: Part
    leader: Part
    ladder: Part

    @property
    def parts(self) -> dict[str, Part]:
        """Each part under its name, in the order of the page."""
        return {name: part for name, part in vars(self).items() if isinstance(part, Part)}

    @property
    def caption(self) -> str:
        """What the findings hold for, and how to read them."""
        *weaker, best = self.reports
        bots = f"{best} bots" + f", checked against the weaker {' and '.join(weaker)}" * bool(weaker)
        searches = not self.game.has_heuristic and best.startswith("mcts")
        stand_in = " This game has no heuristic, so search with random rollouts stands in." * searches
        return printable(
            f"{self.game.setting}; seed {self.seed}. The findings are of {bots}, and people may play "
            f"differently.{stand_in} With 95% confidence, all the ranges in brackets hold together."
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the study as plain values, ready for JSON."""
        about = {"game": self.game.name, "options": dict(self.game.options), "seed": self.seed}
        return (
            about | {"bots": list(self.reports)} | {name: part.to_dict() for name, part in self.parts.items()}
        )

    def to_html(self, path: Source | None = None) -> str:
        """Give one page that needs no other file, and save it if given a path."""
        sections = [
            findings.Section(
                part.title,
                part.finding,
                part.method,
                *(part.pictured or (part.by_bot, part.form)),
                part.table(),
            )
            for part in self.parts.values()
        ]
        page = findings.page(self.game.title, self.caption, sections)
        if path is not None:
            check_output(path, "a page of a game or study")
            with writing(path) as write:
                write(page.encode())
        return page

    def __repr__(self) -> str:
        return "\n\n".join([f"{printable(self.game.title)}: {self.caption}", *map(repr, self.parts.values())])
