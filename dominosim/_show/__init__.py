"""Showing a table to a person: as text, as a picture, in a replay and in a terminal game."""
