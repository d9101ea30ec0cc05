"""Finish every table quest of a world once through Click and Choose, then audit the player.

    python benchmarks/bot.py my-world

The bot also plays the game's part: it reports kills, supplies items that nothing drops, and sets the
variables that quests require. Its ledger is added up from the tables alone, and is compared with the
player as read from the reopened scratch database. What scripts and automatic quests pay shows
up as a difference.
"""

import argparse
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from questengine import (
    Choose,
    Click,
    Command,
    ContentError,
    CreatePlayer,
    Engine,
    GiveItem,
    Reply,
    Report,
    SetVar,
    Snapshot,
)
from questengine.content.catalogue import Objective, Quest
from questengine.content.conditions import And, Compare, Constant, Var

PLAYER = 1
MOST_KILLS = 10_000  # for one objective's drops


class Stuck(Exception):
    """The engine did not allow what the tables say that it should."""


@dataclass
class Audit:
    quests: int
    finished: int
    commands: int
    player: Snapshot
    differences: list[str]


class Bot:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.commands = 0
        self.finished: set[int] = set()
        self.items: Counter[int] = Counter()
        self.vars: dict[str, Any] = dict(engine.catalogue.settings.vars)

    def play(self) -> None:
        self._run(CreatePlayer(PLAYER, "Bot"))
        left = list(self.engine.catalogue.quests.values())
        while len(blocked := [quest for quest in left if not self._finish(quest)]) < len(left):
            left = blocked

    def _finish(self, quest: Quest) -> bool:
        self._qualify(quest)
        if not (quest.givers and quest.enders and self._talk_through(quest.givers[0], quest)):
            return False
        self.items.update(quest.start_items)
        for objective in quest.objectives:
            self._meet(objective)
        if not self._talk_through(quest.enders[0], quest):
            raise Stuck(f"quest {quest.id} cannot be handed in: {self.engine.why(PLAYER, quest.id)}")
        self._book_hand_in(quest)
        return True

    def _qualify(self, quest: Quest) -> None:
        """Set what the game would have by now, such as the level."""
        for part in quest.requires.parts if isinstance(quest.requires, And) else [quest.requires]:
            match part:
                case Compare(Var(name), ">=" | "==" as relation, Constant(value)):
                    held = self.vars.get(name, 0)
                    if held != value and (relation == "==" or held < value):
                        self._run(SetVar(PLAYER, name, value))
                        self.vars[name] = value

    def _talk_through(self, npc: int, quest: Quest) -> bool:
        """Follow the quest's pages to their end. Returns whether the NPC offered any."""
        reply, pages = self._run(Click(PLAYER, npc)), 0
        while options := [option for option in reply.options if option.quest == quest.id]:
            reply = self._run(Choose(PLAYER, options[quest.id % len(options)].id))
            pages += 1
        return pages > 0

    def _meet(self, objective: Objective) -> None:
        target = objective.targets[0]
        if objective.kind == "collect":
            self._collect(objective, target)
        elif objective.kind == "talk":
            for _ in range(objective.count):
                self._run(Click(PLAYER, target))
        else:
            for number in range(objective.count):
                self._run(Report(PLAYER, objective.kind, objective.targets[number % len(objective.targets)]))

    def _collect(self, objective: Objective, item: int) -> None:
        needed = sum(
            other.count
            for other in self.engine.catalogue.quests[objective.quest].objectives
            if other.kind == "collect" and other.targets[0] == item and other.stage <= objective.stage
        )
        missing = max(needed - self.items[item], 0)
        self.items[item] += missing
        if not objective.drop_from:
            if missing:
                self._run(GiveItem(PLAYER, item, missing))
            return
        for _ in range(MOST_KILLS):
            if self._progress(objective) == objective.count:
                return
            self._run(Report(PLAYER, "kill", objective.drop_from[0]))
        raise Stuck(f"item {item} does not drop for quest {objective.quest}")

    def _progress(self, objective: Objective) -> int:
        entries = (entry for entry in self.engine.journal(PLAYER) if entry.quest == objective.quest)
        return sum(row.progress for entry in entries for row in entry.objectives if row.key == objective.key)

    def _book_hand_in(self, quest: Quest) -> None:
        self.finished.add(quest.id)
        spent = list(quest.start_items)
        for objective in quest.objectives:
            if objective.kind == "collect":
                self.items[objective.targets[0]] -= objective.count
                spent += objective.targets
        rows = self.engine.catalogue.items or {}
        for item in spent:
            if item in rows and rows[item].quest_item:
                del self.items[item]
        self.items.update(quest.reward_items)
        if choices := list(quest.reward_choices.items()):
            item, count = choices[quest.id % len(choices)]
            self.items[item] += count
        for name, amount in quest.reward_vars.items():
            self.vars[name] = self.vars.get(name, 0) + amount

    def _run(self, command: Command) -> Reply:
        self.commands += 1
        reply = self.engine.run(command)
        if not reply.ok or reply.failures:
            raise Stuck(f"{command}: {reply.detail or reply.failures[0].detail}")
        return reply


def play(world: Path) -> Audit:
    with TemporaryDirectory() as scratch:
        database = Path(scratch) / "bot.sqlite"
        with Engine(world, database, seed=1) as engine:
            bot = Bot(engine)
            bot.play()
        with Engine(world, database) as engine:
            player, quests = engine.player(PLAYER), engine.catalogue.quests
            differences = [
                f"quest {quest} is left: {'; '.join(engine.why(PLAYER, quest)) or 'no NPC offers it'}"
                for quest in quests
                if quest not in bot.finished
            ]
    completions = {quest: standing.completions for quest, standing in player.quests.items()}
    differences += _compare("hand-ins of quest", dict.fromkeys(bot.finished, 1), completions)
    differences += _compare("variable", bot.vars, player.vars) + _compare("item", bot.items, player.items)
    return Audit(len(quests), len(bot.finished), bot.commands, player, differences)


def _compare(what: str, expected: dict[Any, Any], actual: dict[Any, Any]) -> list[str]:
    return [
        f"{what} {key}: the tables say {expected.get(key, 0)}, the engine {actual.get(key, 0)}"
        for key in sorted({*expected, *actual})
        if expected.get(key, 0) != actual.get(key, 0)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("world", type=Path)
    started = time.perf_counter()
    try:
        audit = play(parser.parse_args().world)
    except (ContentError, Stuck) as error:
        sys.exit(str(error))
    seconds, bag = time.perf_counter() - started, audit.player.items
    print(f"{audit.finished:,} of {audit.quests:,} quests, {audit.commands:,} commands, {seconds:.1f} s")
    print(f"variables: {audit.player.vars}; bag: {sum(bag.values()):,} items of {len(bag):,} kinds")
    if audit.differences:
        sys.exit("\n".join(audit.differences))
    print("verified: the variables, the bag and the hand-ins equal what the tables add up to")


if __name__ == "__main__":
    main()
