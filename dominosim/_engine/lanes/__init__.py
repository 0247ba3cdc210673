"""Many games at once, one in each vector lane, between `random` and `greedy` players.

The turns of a round are played in lock step, a seat at a time, by the family's `lanes.py`. What
happens between rounds is left to the engine's ordinary kernels, one lane after another.
"""
