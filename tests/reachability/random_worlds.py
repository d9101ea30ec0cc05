"""Small random worlds, and every way of playing one on the real engine."""

import json
from collections import deque
from random import Random

from questengine import (
    Abandon,
    Accept,
    CreatePlayer,
    DeletePlayer,
    GiveItem,
    Report,
    SetVar,
    Submit,
    TakeItem,
)

QUEST_ITEMS, PLAIN_ITEM, MONSTER = (300, 301), 302, 100
RACES, LEVELS = ("elf", "orc", "other"), (1, 5, 10)
MOST = 4  # completions of a quest, or copies of an item, beyond which play is not followed
THEMES = {
    "order": ["done", "done", "active", "active", "completions"],
    "values": ["done", "race", "race", "level", "honour", "plain"],
    "items": ["done", "active", "has", "has"],
}


def tables(seed):
    """The files of a world of three or four quests."""
    random = Random(seed)
    theme = random.choice(list(THEMES))
    ids = range(1, 4 + (theme == "order"))

    def condition(own, depth):
        if depth and random.random() < 0.5:
            left, joint = condition(own, depth - 1), random.choice(["and", "and", "or"])
            return f"({left} {joint} {condition(own, depth - 1)})"
        quest = random.choice([id for id in ids if id != own or random.random() < 0.1])
        test = {
            "done": f"done({quest})",
            "active": f"active({quest})",
            "completions": f"(completions({quest}) {random.choice(['==', '>=', '<'])} "
            f"{random.choice([1, 2])})",
            "race": f'(race == "{random.choice(RACES[:2])}")',
            "level": f"(level >= {random.choice(LEVELS[1:])})",
            "honour": f"(honour {random.choice(['>=', '=='])} {random.choice([1, 2])})",
            "plain": f"has({PLAIN_ITEM})",
            "has": f"has({random.choice(QUEST_ITEMS)}, {random.choice([1, 1, 2])})",
        }[random.choice(THEMES[theme])]
        return f"not {test}" if random.random() < 0.35 else test

    def some(chance, value):
        return value if random.random() < chance else None

    def amounts(chance):
        return some(chance * (theme == "items"), [f"{random.choice(QUEST_ITEMS)}*{random.choice([1, 1, 2])}"])

    rows = [
        ("items", {"id": item, "name": "Thing", "quest_item": item in QUEST_ITEMS})
        for item in range(300, 303)
    ]
    for id in ids:
        quest = {
            "id": id,
            "name": f"Q{id}",
            "givers": [1],
            "after": some(0.4 * (id > 1), [random.randint(1, max(id - 1, 1))]),
            "requires": some(0.3 if id == 1 else 0.7, condition(id, 2)),
            "group": some(0.35, "g"),
            "repeat": some(0.2, "always"),
            "can_abandon": some(0.3, False),
            "start_items": amounts(0.4),
            "reward_items": amounts(0.35),
            "reward_choices": some(0.1 * (theme == "items"), list(QUEST_ITEMS)),
            "reward_vars": some(0.5 * (theme == "values"), [f"honour*{random.choice([1, 1, -1])}"]),
        }
        rows.append(("quests", quest))
        for stage in (1, 2) if theme == "items" else ():
            objective = {
                "quest": id,
                "key": f"stage{stage}",
                "kind": "collect",
                "targets": random.sample(QUEST_ITEMS, random.choice([1, 1, 1, 2])),
                "count": random.choice([1, 1, 2]),
                "stage": stage,
                "optional": some(0.1, True),
                "drop_from": some(0.3, [MONSTER + id]),
            }
            rows += [("objectives", objective)] * (random.random() < 0.4)
    text = "".join(
        f"[[{table}]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in row.items() if v is not None)
        for table, row in rows
    )
    settings = f'max_active = {random.choice([1, 2, 25, 25, 25])}\n[vars]\nrace = "other"\nlevel = 1\n'
    return {"data/tables.toml": text, "questengine.toml": settings}


def finished_by_brute_force(engine):
    """The quests that some sequence of commands hands in."""
    quests = engine.catalogue.quests
    conditions = " ".join(str(quest.requires) for quest in quests.values())
    moves = [[TakeItem(1, item)] for item in QUEST_ITEMS]
    supplies = [[SetVar(1, "level", level)] for level in (LEVELS if "level" in conditions else [1])]
    if str(PLAIN_ITEM) in conditions:
        supplies += [[*supply, GiveItem(1, PLAIN_ITEM)] for supply in supplies]
    for id, quest in quests.items():
        moves += (
            [*supply, Accept(1, id), TakeItem(1, PLAIN_ITEM), SetVar(1, "level", 1)] for supply in supplies
        )
        moves += ([Submit(1, id, choice)] for choice in quest.reward_choices or [None])
        moves += [[Abandon(1, id)], [Report(1, "kill", MONSTER + id)]]
    finished, seen, queue = set(), set(), deque()

    def note():
        player = engine.player(1)
        finished.update(id for id, entry in player.quests.items() if entry.completions)
        counts = [*player.items.values(), *(entry.completions for entry in player.quests.values())]
        document = engine.export_player(1)
        if (state := _essence(document)) not in seen and max(counts, default=0) <= MOST:
            seen.add(state)
            queue.append(document)

    for race in RACES if "race" in conditions else RACES[:1]:
        engine.run_all([CreatePlayer(1, "Ada"), SetVar(1, "race", race), SetVar(1, "level", 1)])
        note()
        engine.run(DeletePlayer(1))
    while queue and len(finished) < len(quests):
        document, is_loaded = queue.popleft(), False
        for commands in moves:
            if not is_loaded:
                engine.run(DeletePlayer(1))
                assert engine.import_player(document).ok
            replies = engine.run_all(commands)
            is_loaded = not any(
                change.kind == "quest" or len(commands) == 1 for r in replies for change in r.changes
            )
            if not is_loaded:
                note()
    return finished


def _essence(document):
    return json.dumps(json.loads(document), sort_keys=True)
