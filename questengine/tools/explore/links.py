"""What depends on what: from the tables, and from watching what scripts read and change."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Final

from questengine.content.catalogue import Quest
from questengine.rules.index import COLLECT, TALK
from questengine.script.observer import Call
from questengine.tools.check.facts import PREFIX
from questengine.tools.explore.moves import BAG, CLOCK, INSIDE, MISSION, Part
from questengine.tools.explore.survey import Survey, parts_of

FAR: Final = 3
Edges = defaultdict[Part, dict[Part, None]]  # dicts, so that the order is the same in every run


class Links:
    def __init__(self, survey: Survey) -> None:
        self.reads: Edges = defaultdict(dict)
        self.readers: Edges = defaultdict(dict)
        self.writers: Edges = defaultdict(dict)
        self.files: defaultdict[str, dict[Part, None]] = defaultdict(dict)  # the parts that ran in each
        self.scripted: set[Part] = set(survey.doors)
        self.fresh: list[tuple[Part, Part]] = []  # reads that nobody has followed up yet
        self._survey = survey
        for quest in survey.tables.quests.values():
            self._link_quest(quest)
        for trigger in survey.tables.triggers:
            for target in trigger.targets or (0,):
                door = ("npc", target) if trigger.kind == TALK else ("report", (trigger.kind, target))
                self.add_reads(door, parts_of(trigger.requires))
                self.files[survey.place_of(f"Event_{trigger.event}_Request")[0]][door] = None

    def add_reads(self, reader: Part, parts: Iterable[Part]) -> None:
        for part in parts:
            if part not in self.reads[reader]:
                self.reads[reader][part] = self.readers[part][reader] = None
                self.fresh.append((reader, part))

    def watch(self, reader: Part, calls: Iterable[Call]) -> None:
        for call in calls:
            file = call.place.rpartition(":")[0]
            self.scripted.add(reader)
            self.files[file][reader] = None
            parts = list(self._read_by(call))
            self.add_reads(reader, parts)
            for part in parts:
                self._survey.landmarks.read_in(part, file)

    def closure(self, roots: Iterable[Part], distance: Callable[[Part], int]) -> dict[Part, int]:
        """The roots and what bears on them, up to where the distances on the way add up to FAR."""
        found = dict.fromkeys(roots, 0)
        waiting = deque(found)
        while waiting:
            part = waiting.popleft()
            # Every scripted quest writes the mission, and one that is in the way can be abandoned.
            if part not in (MISSION, BAG, CLOCK) and found[part] < FAR:
                for other in (*self.reads.get(part, ()), *self.writers.get(part, ())):
                    if (far := found[part] + distance(other)) < found.get(other, 2 * FAR):
                        found[other] = far
                        waiting.append(other)
        return found

    def _link_quest(self, quest: Quest) -> None:
        part, survey = ("quest", quest.id), self._survey
        rivals = [rival.id for rival in survey.tables.groups.get(quest.group, ())]
        collected = [item for goal in quest.objectives if goal.kind == COLLECT for item in goal.targets]
        self.add_reads(part, [("quest", other) for other in (*quest.after, *rivals) if other != quest.id])
        self.add_reads(part, [*parts_of(quest.requires), *(("item", item) for item in collected)])
        for npc in (*quest.givers, *quest.enders):
            if npc in survey.hooks.clicks:
                self.add_reads(part, [("npc", npc)])
        for item in (*collected, *quest.start_items, *quest.reward_items, *quest.reward_choices):
            self.writers["item", item][part] = None
        for name in quest.reward_vars:
            self.writers["var", name][part] = None
        if quest.id in survey.hooks.quests or survey.hooks.for_every_quest:
            self.scripted.add(part)
            self.add_reads(part, [("item", item) for item in quest.start_items])

    def _read_by(self, call: Call) -> Iterator[Part]:
        survey, name = self._survey, call.function.removeprefix(PREFIX)
        function = survey.game.registry.get(call.function)
        if function is None or name in ("SetVar", "SetWorldVar"):
            return
        if name in ("AddVar", "AddWorldVar") and call.place not in survey.landmarks.kept_results:
            if name == "AddVar" and call.args[2:] and type(call.args[2]) is int and call.args[2] < 0:
                survey.landmarks.add(("var", str(call.args[1])), -call.args[2])
            return
        if name in ("IsHave", "GetID", "SetID"):
            yield MISSION
        elif name in ("Now", "Today"):
            yield CLOCK
        elif "Instance" in name:
            yield INSIDE
        elif "WorldVar" in name and call.args:
            yield "world", str(call.args[0])
        elif name == "Report" and call.args[2:] and type(call.args[2]) is int:
            heard = survey.game.turn.index.listeners.get((str(call.args[1]).lower(), call.args[2]))
            yield from (("quest", quest) for quest in (heard.objectives if heard else ()))
        elif name == "StartTimer" and call.args[2:] and type(call.args[2]) is int:
            yield "timer", call.args[2]
        if "GiveItem" in name and survey.tables.settings.bag_slots:
            yield BAG
        for parameter, value in zip(function.parameters, call.args, strict=False):
            kind = {"quest": "quest", "item": "item", "variable": "var"}.get(parameter.kind.role)
            if kind == "item" and name == "SetItemID":
                continue  # the slot is not the bag
            if kind and value and type(value) in (int, str) and name != "GiveItem":
                yield kind, value
                if name in ("SpendVar", "TakeItem") and call.args[2:] and type(call.args[2]) in (int, float):
                    survey.landmarks.add((kind, value), call.args[2])
