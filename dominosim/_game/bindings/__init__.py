"""The engine from Python: its records, its packed tiles and moves, and its steps."""
