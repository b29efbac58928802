"""A compiled `Rules` class as a `Game`, with a table, words and a picture made from its names."""
