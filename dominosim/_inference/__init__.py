"""A history, and the tiles that a seat cannot see: what it proves of them, and what it suggests."""
