"""The ways in which an interaction ends with nothing changed."""


class Refusal(Exception):
    """A rule says no. `reason` is a stable code and `detail` a sentence."""

    def __init__(self, reason: str, detail: str) -> None:
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class Misuse(Refusal):
    """A wrong ID or value, or a limit passed. Where a script did it, it is a script error."""


class ScriptError(Refusal):
    """A script broke. `detail` holds the place, the message and the traceback."""

    def __init__(self, message: str, file: str, line: int, traceback: str = "") -> None:
        super().__init__("script_error", f"{file}:{line}: {message}{traceback}")
        self.message = message
        self.file = file
        self.line = line
