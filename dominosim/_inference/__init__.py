"""The tiles that a seat cannot see: what the history proves, and what it suggests."""
