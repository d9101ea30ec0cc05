"""The tables turned round, so that no command's cost grows with the world."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from questengine.content.catalogue import Catalogue, Objective, Quest, Trigger

COLLECT = "collect"
KILL = "kill"
TALK = "talk"


class Listeners(Struct):
    """What a report of one kind and target can move, by quest."""

    objectives: dict[int, list[Objective]] = {}
    drops: dict[int, list[Objective]] = {}
    fails: set[int] = set()
    triggers: list[Trigger] = []


class Index:
    def __init__(self, catalogue: Catalogue) -> None:
        found: defaultdict[tuple[str, int], Listeners] = defaultdict(Listeners)
        self.collecting: dict[int, list[Objective]] = {}  # in the order that they get the bag's items
        self.collectors: dict[int, set[int]] = {}  # the quests that collect each item
        for quest in catalogue.quests.values():
            for cause in quest.fail_on:
                found[cause].fails.add(quest.id)
            for objective in quest.objectives:
                if objective.kind != COLLECT:
                    for target in set(objective.targets):
                        found[objective.kind, target].objectives.setdefault(quest.id, []).append(objective)
                for monster in set(objective.drop_from):
                    found[KILL, monster].drops.setdefault(quest.id, []).append(objective)
            self._index_collecting(quest)
        for trigger in catalogue.triggers:
            for target in set(trigger.targets) or {0}:
                found[trigger.kind, target].triggers.append(trigger)
        self.any_target = {kind: listeners for (kind, target), listeners in found.items() if not target}
        self.listeners = dict(found)
        self._add_any_target(catalogue.triggers)
        self.talked_to = {target for kind, target in found if kind == TALK}
        self.hears_all_talk = TALK in self.any_target
        self.kinds = {kind for kind, _ in found}

    def _index_collecting(self, quest: Quest) -> None:
        collected = [objective for objective in quest.objectives if objective.kind == COLLECT]
        if collected:
            self.collecting[quest.id] = sorted(collected, key=lambda objective: objective.optional)
        for objective in collected:
            for item in objective.targets:
                self.collectors.setdefault(item, set()).add(quest.id)

    def _add_any_target(self, triggers: Iterable[Trigger]) -> None:
        row = {id(trigger): number for number, trigger in enumerate(triggers)}
        for (kind, target), listeners in self.listeners.items():
            if target and (general := self.any_target.get(kind)):
                listeners.fails = listeners.fails | general.fails if listeners.fails else general.fails
                both = listeners.triggers + general.triggers
                listeners.triggers = sorted(both, key=lambda trigger: row[id(trigger)])
