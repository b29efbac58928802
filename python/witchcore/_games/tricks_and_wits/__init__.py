"""All of Hocus Pocus: Tricks & Wits that is written in Python."""
