"""Following a history, with no hand known, or some, or all. `follow.py` has the one step."""
