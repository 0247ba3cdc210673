"""Plots and web pages of results."""
