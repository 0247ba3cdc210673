"""Text and pictures of a position, from plain data."""
