"""`blame`, for callers that have yet to take it from `provenance`."""

from dominosim._players.provenance import blame

__all__ = ["blame"]
