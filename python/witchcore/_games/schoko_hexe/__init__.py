"""All of Schoko-Hexe that is written in Python."""
