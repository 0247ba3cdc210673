"""Runs on disk: run.json, Parquet parts, and the folder that holds them."""
