"""A game at the keyboard, for `witchcore play`."""
