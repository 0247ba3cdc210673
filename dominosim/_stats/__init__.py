"""Estimates over deals. Nothing here imports game code."""
