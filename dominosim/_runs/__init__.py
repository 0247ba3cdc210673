"""Playing a run's deals on threads or a cluster, and keeping them in a folder."""
