"""Grading the decisions of games that have been played."""
