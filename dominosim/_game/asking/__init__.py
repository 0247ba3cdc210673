"""Asking an agent about one position, outside a run."""
