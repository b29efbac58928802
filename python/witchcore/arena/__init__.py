"""Many games, and what they show: simulations and tournaments, here or on an executor."""
