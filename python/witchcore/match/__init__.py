"""One game between people and bots."""
