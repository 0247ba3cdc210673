"""Value networks: the chance of winning the game, from what one seat can see.

`clues` keeps what the round's history suggests, each family's `inputs.py` describes a position, and
`judge` puts that through a `network`. `self_play` and `descent` train one.
"""
