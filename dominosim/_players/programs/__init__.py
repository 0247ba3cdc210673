"""Agents that are other programs, and the care of the processes that we start."""
