"""What a game is built from. These are the names that your own rules are written in."""

from witchcore.rules.language import EVERYONE, NOBODY, Payoffs, Pile, Rules, Win, named, option

__all__ = ["EVERYONE", "NOBODY", "Payoffs", "Pile", "Rules", "Win", "named", "option"]
