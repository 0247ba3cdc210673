"""The engine one move at a time, in words that people read."""
