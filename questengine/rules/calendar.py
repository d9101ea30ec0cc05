"""Reset days and weeks, in the world's time zone."""

from datetime import date, datetime, time, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

from questengine.content.settings import Settings, Weekday

DAY = timedelta(days=1)
EPOCH = date(1970, 1, 1)


class Calendar:
    def __init__(self, settings: Settings) -> None:
        self._reset = time.fromisoformat(settings.reset_at).replace(tzinfo=ZoneInfo(settings.timezone))
        self._first_weekday = get_args(Weekday).index(settings.week_starts)

    def today(self, now: float) -> int:
        return (self._day(now) - EPOCH).days

    def next_day(self, now: float) -> float:
        return self._start(self._day(now) + DAY)

    def next_week(self, now: float) -> float:
        day = self._day(now)
        return self._start(day + DAY * ((self._first_weekday - day.weekday() - 1) % 7 + 1))

    def _start(self, day: date) -> float:
        return datetime.combine(day, self._reset).timestamp()

    def _day(self, now: float) -> date:
        # Compare instants, not wall times: an hour may be skipped or happen twice.
        day = datetime.fromtimestamp(now, self._reset.tzinfo).date() + DAY
        while self._start(day) > now:
            day -= DAY
        return day
