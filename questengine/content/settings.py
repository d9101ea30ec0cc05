"""The shape of questengine.toml."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Positive = Annotated[int, Meta(ge=1, le=2**63 - 1)]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


class Encodings(Struct, frozen=True, forbid_unknown_fields=True):
    scripts: str = "utf-8"
    tables: str = "utf-8"


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    instructions: Positive = 20_000_000
    seconds: Annotated[float, Meta(gt=0, le=86_400)] = 0.5
    memory_mb: Annotated[int, Meta(ge=1, le=65_536)] = 32
    nesting: Annotated[int, Meta(ge=1, le=60)] = 32
    changes: Positive = 10_000
    timers: Positive = 100
    variables: Positive = 10_000
    instances: Positive = 10_000
    outbox: Positive = 1_000_000
    cached_players: Positive = 100_000


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    max_active: Positive = 25
    bag_slots: Positive | None = None
    bag: Literal["engine", "host"] = "engine"
    reset_at: str = "06:00"
    timezone: str = "UTC"
    week_starts: Weekday = "monday"
    plugins: tuple[str, ...] = ()
    encoding: Encodings = Encodings()
    vars: dict[str, bool | int | float | str] = {}
    limits: Limits = Limits()
