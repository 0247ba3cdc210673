"""Trained networks: their files, and which one plays under some rules."""
