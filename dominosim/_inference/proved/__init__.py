"""What the round's history proves about the hidden tiles, whoever the players are.

A draw, a pass or the end of a chain proves that the tiles then in that hand lack the numbers that
were open to it. Tiles drawn later are free of that.
"""
