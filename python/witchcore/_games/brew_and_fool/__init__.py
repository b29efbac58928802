"""All of Brew & Fool that is written in Python."""
