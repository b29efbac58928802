"""What a game's folder is built from. Nothing here knows any one game."""

from witchcore.rules.language import EVERYONE, NOBODY, Payoffs, Pile, Rules, Win, named, option

__all__ = ["EVERYONE", "NOBODY", "Payoffs", "Pile", "Rules", "Win", "named", "option"]
