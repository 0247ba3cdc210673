"""Experiment files: reading one, checking each run that it asks for, and stacking results."""
