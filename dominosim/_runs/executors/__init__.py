"""Where shards are played: in threads, in worker processes or on a Dask cluster."""
