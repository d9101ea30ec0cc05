from datetime import datetime

import pytest
from rules.playing import (
    DAY,
    HOUR,
    quest,
)

from questengine import (
    Accept,
    Submit,
)

NEW_YORK = 'timezone = "America/New_York"\n'


def at(moment):
    return datetime.fromisoformat(moment).timestamp()


@pytest.mark.parametrize(
    ("columns", "settings", "handed_in", "returns"),
    [
        ({"cooldown": "90s"}, "", "2024-01-01T12:00Z", "2024-01-01T12:01:30Z"),
        ({"repeat": "daily"}, "", "2024-01-01T05:59:59Z", "2024-01-01T06:00Z"),
        ({"repeat": "daily"}, "", "2024-01-01T06:00Z", "2024-01-02T06:00Z"),
        ({"repeat": "daily", "cooldown": "2h"}, "", "2024-01-01T05:00Z", "2024-01-01T07:00Z"),
        ({"repeat": "weekly"}, "", "2024-01-01T05:00Z", "2024-01-01T06:00Z"),
        ({"repeat": "weekly"}, "", "2024-01-01T06:00Z", "2024-01-08T06:00Z"),
        ({"repeat": "weekly"}, 'week_starts = "sunday"', "2024-01-01T12:00Z", "2024-01-07T06:00Z"),
        ({"repeat": "daily"}, 'timezone = "Asia/Shanghai"', "2024-01-01T23:00Z", "2024-01-03T06:00+08"),
        # Days of 23 and 25 hours; a reset time that is skipped, and one that happens twice.
        ({"repeat": "daily"}, NEW_YORK, "2024-03-09T06:00-05", "2024-03-10T06:00-04"),
        ({"repeat": "daily"}, NEW_YORK, "2024-11-02T06:00-04", "2024-11-03T06:00-05"),
        ({"repeat": "weekly"}, NEW_YORK, "2024-03-05T06:00-05", "2024-03-11T06:00-04"),
        ({"repeat": "daily"}, NEW_YORK + 'reset_at = "02:30"', "2024-03-09T12:00Z", "2024-03-10T03:30-04"),
        ({"repeat": "daily"}, NEW_YORK + 'reset_at = "01:30"', "2024-11-03T01:10-05", "2024-11-04T01:30-05"),
    ],
)
def test_a_quest_returns_at_its_boundary(start, clock, columns, settings, handed_in, returns):
    game = start(quest(**columns), settings=settings)
    clock.now = at(handed_in)
    game.finish()
    game.restart()
    clock.now = at(returns) - 1
    game.refuses(Accept(1, 1), "not_available")
    clock.now = at(returns)
    game.finish()


def test_downtime_saves_up_no_extra_runs(start, clock):
    game = start(quest(repeat="daily"))
    game.finish()
    clock.advance(10 * DAY)
    game.restart()
    game.finish()
    game.refuses(Accept(1, 1), "not_available")


def test_a_clock_set_back_gives_no_day_twice(start, clock):
    game = start(quest(repeat="daily"))
    game.finish()
    clock.advance(-3 * DAY)
    game.refuses(Accept(1, 1), "not_available")
    clock.advance(4 * DAY)
    game.ok(Accept(1, 1))
    clock.advance(-2 * DAY)
    game.ok(Submit(1, 1))
    clock.advance(2 * DAY)
    game.refuses(Accept(1, 1), "not_available")


def test_the_return_is_stored_so_an_edit_does_not_move_it(start, clock, edit):
    game = start(quest(cooldown="1h"))
    game.finish()
    edit(game, quests=[quest(cooldown="1d")])
    clock.advance(HOUR)
    game.finish()


def test_today_goes_up_by_one_at_each_reset(start, clock):
    game = start(settings=NEW_YORK)
    days = []
    for moment in "2024-03-09T06:00-05", "2024-03-10T05:59:59-04", "2024-03-10T06:00-04":
        clock.now = at(moment)
        today, now = game.ask("@Today(), @Now()")
        assert now == clock.now
        days.append(today)
    assert [day - days[0] for day in days] == [0, 0, 1]
