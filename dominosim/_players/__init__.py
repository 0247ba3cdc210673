"""From what a user names, a spec or a function, to an agent that the engine can seat."""
