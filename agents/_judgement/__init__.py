"""How good a position is for a seat, judged from what that seat can see."""
