"""Every answer but 200: its status, its stable reason and a sentence."""

import logging
from typing import Final

from msgspec import Struct
from starlette.exceptions import HTTPException

from questengine.errors import NotFound, StoreError
from questengine.problems import ContentError, Problem

logger = logging.getLogger("questengine.server")

# By reason: the status, and what it means.
REASONS: Final = {
    "bad_json": (400, "The body is not JSON."),
    "bad_request": (400, "A field or a parameter is missing, unknown or of the wrong type."),
    "unauthorized": (401, "The bearer token is missing or wrong."),
    "code_disabled": (403, "Invoke and Execute are off."),
    "unknown_player": (404, "A read names a player who does not exist."),
    "unknown_path": (404, "There is no such endpoint."),
    "wrong_method": (405, "The endpoint takes another method."),
    "too_slow": (408, "The request did not arrive in time."),
    "body_too_large": (413, "The body is over the limit."),
    "batch_too_long": (413, "The list holds too many commands."),
    "content_error": (422, "The world's files have faults, so the old content stays."),
    "head_too_large": (431, "The URL and headers are over the limit."),
    "internal_error": (500, "A fault in questengine."),
    "busy": (503, "Too much is waiting. Nothing was run."),
    "store_error": (503, "The database failed. Send the same request again, with the same request IDs."),
    "stalled": (503, "The engine has been at one job for a long time."),
}


class Error(Struct, frozen=True, omit_defaults=True):
    """The request as a whole has failed."""

    ok: bool
    reason: str
    detail: str
    field: str = ""  # such as "$[0].player"
    problems: tuple[Problem, ...] = ()


class Rejection(Exception):
    def __init__(self, reason: str, detail: str, field: str = "", problems: tuple[Problem, ...] = ()) -> None:
        super().__init__(detail)
        self.status = REASONS[reason][0]
        self.body = Error(False, reason, detail, field, problems)
        self.headers = {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "1"}}.get(self.status, {})


def explain(error: Exception) -> Rejection:
    match error:
        case Rejection():
            return error
        case StoreError():
            return Rejection("store_error", str(error))
        case NotFound(reason=reason):
            return Rejection(reason if reason in REASONS else "bad_request", error.detail)
        case ContentError(problems=problems):
            return Rejection("content_error", f"the old content is still running:\n{error}", "", (*problems,))
        case HTTPException(status_code=405, headers=headers) if headers:
            rejection = Rejection("wrong_method", f"this endpoint takes {headers['Allow']}")
            rejection.headers = {"allow": headers["Allow"]}
            return rejection
        case HTTPException():
            return Rejection("unknown_path", "there is no such endpoint; /openapi.json lists them")
    detail = f"{type(error).__name__}: {error}"
    logger.error("%s; this is a fault in questengine, and QUESTENGINE_DEBUG=1 shows where", detail)
    logger.error("where it was raised:", exc_info=error)
    return Rejection("internal_error", detail)
