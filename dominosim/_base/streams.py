"""Standard output and standard error, for when they lead to a full disk."""

from typing import Any, TextIO

from dominosim._base.errors import StorageError


class Notices:
    """Drops what cannot be written, since no message is worth the result."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self._broken = stream is None

    def write(self, text: str) -> int:
        if text != "":  # Click probes a stream with this, and would swallow the error
            self._attempt("write", text)
        return len(text)

    def flush(self) -> None:
        self._attempt("flush")

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: str, *arguments: str) -> None:
        try:
            if not self._broken:
                getattr(self._stream, action)(*arguments)
        except OSError as error:
            self._failed(error)

    def _failed(self, error: OSError) -> None:
        """Nothing: there may be room for the next message."""


class Results(Notices):
    """Fails once, with the cause, and so leaves Python nothing to complain of as it exits."""

    def _failed(self, error: OSError) -> None:
        self._broken = True
        if isinstance(error, BrokenPipeError):  # the reader has seen enough, as `head` has
            raise SystemExit(1)
        raise StorageError(
            f"Cannot write to standard output: {error.strerror}. Send it elsewhere or free some "
            "space, and run the same command again; stored games are not played twice."
        ) from None
