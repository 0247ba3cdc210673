"""Playing deals on threads or a cluster, into a folder or not: what every command is built on."""

from dominosim._runner.job import Job, deals_for
from dominosim._runner.session import Session
from dominosim._runner.stream import Stream
from dominosim._storage.columns import Rows

__all__ = ["Job", "Rows", "Session", "Stream", "deals_for"]
