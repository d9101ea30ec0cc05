"""Write a world of any size that is shaped like one faction of a large MMO.

    python benchmarks/generate.py big-world --quests 50000

Every quest can be finished at level 65. An NPC gives about two quests at any size, and a larger world
starts with the rows of a smaller one of the same seed, so the two can be compared quest for quest.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path
from random import Random

FIRST_QUEST, FIRST_NPC, FIRST_MONSTER = 1001, 2_000_001, 4_000_001
FIRST_TROPHY, FIRST_REWARD = 180_000_001, 100_000_001
TOP_LEVEL = 65
QUEST_COLUMNS = "id name givers enders after requires repeat reward_items reward_choices reward_vars"
OBJECTIVE_COLUMNS = "quest key kind targets count drop_from drop_chance stage"

Row = dict[str, object]


def generate(folder: Path, quests: int = 1480, seed: int = 1) -> Path:
    """Write the world into `folder`, and return that."""
    random = Random(seed)
    quest_rows: list[Row] = []
    objective_rows: list[Row] = []
    for number in range(quests):
        quest_rows.append(_quest(random, number))
        objective_rows += ({"quest": FIRST_QUEST + number, **row} for row in _objectives(random, number))
    (folder / "data").mkdir(parents=True, exist_ok=True)
    _write(folder / "data" / "quests.csv", QUEST_COLUMNS, quest_rows)
    _write(folder / "data" / "objectives.csv", OBJECTIVE_COLUMNS, objective_rows)
    (folder / "questengine.toml").write_text("[vars]\nlevel = 1\ngold = 0\nexp = 0\n", encoding="utf-8")
    return folder


def _quest(random: Random, number: int) -> Row:
    quest, giver = FIRST_QUEST + number, _nearby(random, FIRST_NPC, number // 2)
    level = min(1 + number // 23, random.randint(1, TOP_LEVEL))
    repeat = random.choices(("once", "always", "daily", "weekly"), (73, 18, 5, 4))[0]
    requires = f"level >= {level}"
    if repeat == "always" and random.random() < 0.6:
        requires += f" and completions({quest}) < {random.choice((5, 10, 100))}"
    elif number > 2 and random.random() < 0.01:
        requires += f" and (done({quest - 1}) or done({quest - 2}))"
    return {
        "id": quest,
        "name": f"Quest {quest}",
        "givers": giver,
        "enders": giver if random.random() < 0.7 else _nearby(random, FIRST_NPC, number // 2),
        "after": _nearby(random, FIRST_QUEST, number - 1) if number and random.random() < 0.17 else "",
        "requires": requires,
        "repeat": repeat,
        "reward_items": _rewards(random, number, random.choices((0, 1, 2), (29, 55, 16))[0]),
        "reward_choices": _rewards(random, number, random.randint(2, 5) if random.random() < 0.18 else 0),
        "reward_vars": f"gold*{random.randint(5, 60) * 10 * level}|exp*{random.randint(50, 900) * level}",
    }


def _objectives(random: Random, number: int) -> Iterator[Row]:
    shape = random.choices(("errand", "kill", "collect", "talk"), (17, 40, 41, 2))[0]
    for place in range(1, 1 + (shape != "errand") * random.choices((1, 2, 3), (65, 25, 10))[0]):
        row: Row = {"key": f"{shape}{place}", "kind": shape, "count": random.choice((1, 3, 5, 8, 10))}
        monsters = "|".join(map(str, sorted({_nearby(random, FIRST_MONSTER, number) for _ in range(2)})))
        if shape == "kill":
            row["targets"] = monsters
        elif shape == "talk":
            row |= {"targets": _nearby(random, FIRST_NPC, number // 2), "count": 1, "stage": place}
        else:
            row["targets"] = FIRST_TROPHY + 3 * number + place
            if random.random() < 0.65:
                row |= {"drop_from": monsters, "drop_chance": random.choice((100, 100, 100, 80, 80, 50, 30))}
        yield row


def _rewards(random: Random, number: int, kinds: int) -> str:
    items = random.sample(range(FIRST_REWARD, FIRST_REWARD + 20 + number // 2), kinds)
    return "|".join(f"{item}*{random.choice((1, 1, 1, 3, 10))}" for item in items)


def _nearby(random: Random, first: int, latest: int) -> int:
    return first + random.randint(max(latest - 5, 0), latest)


def _write(path: Path, columns: str, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns.split())
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="a new or empty folder")
    parser.add_argument("--quests", type=int, default=1480)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.folder.exists() and (options.folder.is_file() or any(options.folder.iterdir())):
        parser.error(f"{options.folder} is not an empty folder")
    print(f"{options.quests:,} quests in {generate(options.folder, options.quests, options.seed)}")


if __name__ == "__main__":
    main()
