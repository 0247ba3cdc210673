"""What the plays that were chosen suggest about the hidden tiles, by a model that is learned.

`policy` says what a player would choose from a hand, and `reader` weighs whole worlds by it.
`clues` and `guesses` are the same inference tile by tile, cheap enough for every evaluation.
"""
