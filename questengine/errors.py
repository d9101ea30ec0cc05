"""The failures that are raised rather than replied."""


class StoreError(Exception):
    """The database could not be opened, read or written. No reply was given for the batch in hand."""


class DamagedRow(StoreError):
    """A stored row cannot be read, so nothing was committed. Commands that do not need the row can run."""


class NotFound(LookupError):
    """A read named a player who does not exist, or gave an ID that cannot be one."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
