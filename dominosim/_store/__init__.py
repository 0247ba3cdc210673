"""Run folders: their manifests and Parquet parts, and the tables derived from them."""
