"""Exit codes, and the words for each way that a command can fail."""

import os
from typing import Final

from questengine.errors import NotFound, StoreError
from questengine.problems import ContentError, Problem

FAILED: Final = 1  # errors found, a refusal or a script error
UNUSABLE: Final = 2  # wrong use, or content or a database that cannot be opened
INTERRUPTED: Final = 130
PIPE_CLOSED: Final = 141


class Stop(Exception):
    """Ends a command with a message. `reason` is the stable code that `--json` gives."""

    def __init__(
        self, reason: str, detail: str, code: int = UNUSABLE, problems: list[Problem] | None = None
    ) -> None:
        super().__init__(detail)
        self.reason, self.detail, self.code, self.problems = reason, detail, code, problems or []

    def to_dict(self) -> dict[str, object]:
        found = {"problems": self.problems} if self.problems else {}
        return {"ok": False, "reason": self.reason, "detail": self.detail, **found}


def is_debugging() -> bool:
    return bool(os.environ.get("QUESTENGINE_DEBUG"))


def explain(error: BaseException) -> Stop:
    match error:
        case Stop():
            return error
        case ContentError(problems=problems):
            count = f"{len(problems)} problem{'s' * (len(problems) != 1)}"
            return Stop("content_error", f"{count} must be corrected first", problems=problems)
        case StoreError():
            return Stop("store_error", str(error))
        case NotFound():
            return Stop(error.reason, error.detail, FAILED)
        case KeyboardInterrupt():
            return Stop("interrupted", "interrupted", INTERRUPTED)
        case OSError():
            return Stop("os_error", ": ".join(str(p) for p in (error.filename, error.strerror or error) if p))
        case MemoryError():
            return Stop("out_of_memory", "the machine ran out of memory")
    advice = "this is a fault in questengine, and QUESTENGINE_DEBUG=1 shows where"
    return Stop("internal_error", f"{type(error).__name__}: {error}; {advice}")
