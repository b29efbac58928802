"""A game that a test plays by hand, chance included."""

from support.playing import table_of


class Script:
    def __init__(self, game):
        self.state = game.new_state(chance="manual")

    def play(self, *lines):
        """Take the steps that each line lists, as in "card milk, stop"."""
        for line in lines:
            for name in filter(None, line.split(", ")):
                self.state.apply(name)
        return self

    @property
    def seat(self):
        return self.state.current_player

    @property
    def legal(self):
        return list(self.state.legal_names())

    @property
    def asks(self):
        """The seat to move, and its choices on one line."""
        return self.seat, ", ".join(self.legal)

    @property
    def odds(self):
        return {self.state.game.outcomes[outcome]: p for outcome, p in self.state.chance_outcomes()}

    @property
    def table(self):
        return table_of(self.state)

    @property
    def result(self):
        """The winners of a game that has ended by its own rules, or else `None`."""
        ended = self.state.is_terminal and not self.state.is_truncated
        return self.state.winners() if ended else None

    def offers(self, verb):
        """Tell whether any legal name starts with `verb`."""
        return any(name.startswith(verb) for name in self.legal)


def cards(kinds):
    """Turn "milk witch" into the steps "card milk, card witch"."""
    return ", ".join(f"card {kind}" for kind in kinds.split())
