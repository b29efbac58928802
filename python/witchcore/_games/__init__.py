"""A folder for each game. `witchcore.catalog` lists them, and no game imports another."""
