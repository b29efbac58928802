"""All of Witch's Brew that is written in Python."""
