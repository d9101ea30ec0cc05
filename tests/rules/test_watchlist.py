"""The engine tries only the automatic quests that a change may open. Here `why` is asked about them all."""

from random import Random

import pytest
from rules.playing import EFFORT, HOUR, WOLF, goal, quest, toml

from questengine import Abandon, Accept, CreatePlayer, GiveItem, Report, SetVar, Submit, TakeItem

QUESTS = range(1, 31)
VALUES = [0, 1, 2, 2.5, 3, -1, "elf", "orc", True, False]


def condition(random, number, depth=0):
    if depth < 2 and random.random() < 0.5:
        left, right = (condition(random, number, depth + 1) for _ in range(2))
        return random.choice([f"({left} and {right})", f"({left} and {right})", f"({left} or {right})"])
    other, value = random.choice([other for other in QUESTS if other != number]), random.choice(VALUES)
    relation = random.choice(["==", "~="] + ["<", "<=", ">", ">="] * (type(value) in (int, float)))
    variable, constant = random.choice("abc"), repr(value).lower()
    test = random.choice(
        [
            f"done({other})",
            f"active({other})",
            f"completions({other}) == {random.randint(1, 2)}",
            f"has({random.randint(1, 2)}, {random.randint(1, 3)})",
            f"a {relation} b",
            f"{constant} {relation} {variable}",
            *[f"{variable} {relation} {constant}"] * 3,
        ]
    )
    return f"not ({test})" if random.random() < 0.2 else test


def row(random, number):
    return quest(
        number,
        requires=condition(random, number) if number % 5 else "",
        after=random.randrange(number) * (random.random() < 0.2),
        group=random.choice(["", "", "", "", "north", "south"]) if number % 5 else str(number % 3),
        auto_accept=random.random() < 0.85,
        auto_submit=random.random() < 0.6,
        reward_items=random.choice([0, 0, 0, 1]),
        **random.choice(
            [{}, {"repeat": "always"}, {"repeat": "always"}, {"cooldown": "1h"}, {"repeat": "daily"}]
        ),
    )


def command(random, running):
    return random.choice(
        [
            random.choice([Submit, Abandon])(1, random.choice(running or QUESTS)),
            *[SetVar(1, random.choice("abc"), random.choice([*VALUES, None]))] * 4,
            random.choice([GiveItem, TakeItem, TakeItem])(1, random.randint(1, 2), random.randint(1, 2)),
            random.choice([Accept, Submit, Submit, Submit, Abandon])(1, random.choice(QUESTS)),
            Report(1, "kill", WOLF),
        ]
    )


@pytest.mark.parametrize("seed", range(5 * EFFORT))
def test_no_automatic_quest_is_left_untaken(world, clock, seed):
    random = Random(seed)
    rows = [row(random, number) for number in QUESTS]
    goals = [goal("kill", WOLF, quest=number) for number in QUESTS if number % 4]
    world.write("data/tables.toml", toml({"quests": rows, "objectives": goals}))
    world.write("questengine.toml", f"max_active = {random.choice([4, 25, 25])}\n[vars]\nb = 2\nc = 'elf'")
    engine = world.open(db=":memory:")
    engine.run(CreatePlayer(1, "Ada"))
    moves = 0
    for _ in range(120):
        clock.advance(random.choice([0, 0, 0, HOUR, 9 * HOUR, -HOUR]))
        if random.random() < 0.03:
            engine.reload()
        running = [entry.quest for entry in engine.journal(1)]
        if not (reply := engine.run(command(random, running))).ok:
            continue
        changes = [change for change in reply.changes if change.kind == "quest"]
        taken = {change.id for change in changes if change.old not in ("active", "ready")}
        handed_in = {change.id for change in changes if change.new == "done"}
        moves += len(changes)
        states = {number: standing.state for number, standing in engine.player(1).quests.items()}
        for number, columns in enumerate(rows, 1):
            if columns["auto_accept"] and states.get(number, "done") == "done" and number not in taken:
                assert engine.why(1, number), f"quest {number} is available: {columns}"
            if columns["auto_submit"] and number not in handed_in:
                assert states.get(number) != "ready"
    assert moves
