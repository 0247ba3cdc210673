"""The engine one move at a time: `Game`, `View` and `Replay`."""
