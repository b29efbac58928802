"""A folder for each game. `catalog.py` lists them, and no game imports another."""
