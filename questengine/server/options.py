"""What an operator can set, and the limits that are fixed."""

from typing import Final

from msgspec import Struct

MAX_HEAD: Final = 65_536  # bytes of request line and headers
BODIES_HELD: Final = 32  # all the bodies in hand may weigh this many of the largest
MAX_PAGE: Final = 1000  # rows in a page, and NPCs in one question
MAX_WAIT: Final = 60  # seconds of one long poll
MAX_POLLS: Final = 1000  # long polls at once
IDLE_SECONDS: Final = 75  # longer than a proxy keeps a connection, so that it is the one to close it
DRAIN_SECONDS: Final = 25


class Options(Struct, frozen=True, kw_only=True):
    allow_code: bool = False  # Invoke and Execute
    max_body: int = 1 << 20  # bytes
    max_batch: int = 1000  # commands in a request
    max_queue: int = 10_000  # commands and reads that wait for the engine
    arrival_seconds: float = 10  # for a request to arrive whole
    pulse_seconds: float = 0.1  # between looks at timers, and at other servers' effects
    watch_seconds: float = 0.25  # between looks at the world's files
