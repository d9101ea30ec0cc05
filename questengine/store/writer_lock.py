"""One writer at a time. SQLite's own lock hands over slowly, and older ones race a checkpoint."""

import os
import time

from filelock import lock_descriptor, unlock_descriptor


class WriterLock:
    """Its file is made on first use, so that reading leaves nothing behind."""

    def __init__(self, path: str, patience: float) -> None:
        self._path, self._patience = path, patience
        self._file = -1

    @property
    def is_open(self) -> bool:
        return self._file >= 0

    def __enter__(self) -> None:
        if self._file < 0:
            self._file = os.open(self._path, os.O_RDONLY | os.O_CREAT, 0o666)
        give_up = time.monotonic() + self._patience
        try:
            while not lock_descriptor(self._file, blocking=False):
                if time.monotonic() > give_up:
                    raise TimeoutError("another program has kept it locked")
                time.sleep(0.0002)
        except BaseException:  # Ctrl-C may strike just as the lock is won
            unlock_descriptor(self._file)
            raise

    def __exit__(self, *_: object) -> None:
        unlock_descriptor(self._file)

    def close(self) -> None:
        if self.is_open:
            os.close(self._file)
            self._file = -1
