"""Reading a PostgreSQL URL, and naming its database without the password."""

from typing import Any, Final

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from questengine.errors import StoreError

# The URL may override each.
DEFAULTS: Final = {
    "connect_timeout": 10,
    "fallback_application_name": "questengine",
    "target_session_attrs": "primary",  # a standby would answer from the past
    # Notice within half a minute that the database's machine has gone.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
UNREADABLE: Final = (
    "the database URL cannot be read; write postgresql://user:password@host:5432/database, "
    "with %40 for @, %2F for /, %20 for a space and %25 for % inside any part"
)


class Address:
    def __init__(self, url: str) -> None:
        try:
            given = conninfo_to_dict(f"postgresql://{url.partition('://')[2]}")
        except (ProgrammingError, UnicodeError):
            raise StoreError(UNREADABLE) from None  # the driver's message quotes the URL
        user, host, port, database = (str(given.get(key, "")) for key in ("user", "host", "port", "dbname"))
        # A password with a bare @ or / in it spills into the parts that messages show.
        if "@" in host + database or "?" in user or port.strip("0123456789,"):
            raise StoreError(UNREADABLE)
        self.options: dict[str, Any] = {**DEFAULTS, **given, "client_encoding": "UTF8"}
        self.name = f"postgresql://{user}{'@' * bool(user)}{host}{':' * bool(port)}{port}/{database}"
