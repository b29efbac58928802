"""What a game's folder is built from. Nothing here knows any one game."""
