"""The rules, as data and as compiled code. `families.py` says what a family of games provides."""
