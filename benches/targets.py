"""The games that every benchmark runs."""

import witchcore as wc

GAMES = wc.games()
