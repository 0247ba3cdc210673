"""Playing a run: its spec, and its shards on threads or a cluster."""
