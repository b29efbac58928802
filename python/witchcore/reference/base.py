"""Where pickles of version 0.1 look for the reference's games and states."""

from witchcore._kit.reference import CHANCE, TERMINAL, Game, Playouts, Position, State

__all__ = ["CHANCE", "TERMINAL", "Game", "Playouts", "Position", "State"]
