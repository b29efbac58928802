"""What everything else stands on: errors, checks of arguments, text and files. Nothing here knows a game."""
