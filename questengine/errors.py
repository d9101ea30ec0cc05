"""The failures that are raised rather than replied."""


class StoreError(Exception):
    """The database could not be opened, read or written. No reply was given for the batch in hand."""


class NotFound(LookupError):
    """A read named a player who does not exist, or gave an ID that cannot be one."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
