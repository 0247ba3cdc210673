"""A game that has been played, position by position, and where its points came from."""
