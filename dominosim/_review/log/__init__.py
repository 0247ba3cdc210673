"""A CSV or Parquet log of moves, read as games."""
