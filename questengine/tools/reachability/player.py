"""A player as the model sees one, and each move that is open to them."""

from collections.abc import Iterator, Mapping
from typing import Any, Final, TypeAlias

from questengine.content.catalogue import Objective, Quest
from questengine.content.conditions import Active, And, Completions, Condition, Has, Or, Var
from questengine.rules.allocation import allocate
from questengine.rules.index import COLLECT
from questengine.tools.reachability import logic
from questengine.tools.reachability.model import Model, self_defeating

# The values that each trait may still have, as positions among its samples.
Traits: TypeAlias = Mapping[Var, frozenset[int]]

PLENTY: Final = 1 << 80  # of an item: more than any quest can use up
RUNNING: Final = "running"
TRAITS: Final = "traits"


class Player:
    """Each move answers whether it could be made, and changes nothing if not."""

    def __init__(self, model: Model) -> None:
        self.model = model
        # By subject, where Active holds the open stage. What is 0 or empty is left out.
        self.state: dict[Any, Any] = {}
        self.trail: list[tuple[Any, Any]] = []

    def __getitem__(self, key: object) -> Any:
        return self.state.get(key, 0)

    def __setitem__(self, key: object, value: object) -> None:
        self.trail.append((key, self.state.pop(key, 0)))
        if value:
            self.state[key] = value

    def rewind(self, mark: int) -> None:
        while len(self.trail) > mark:
            key, value = self.trail.pop()
            self.state.pop(key, 0)
            if value:
                self.state[key] = value

    @property
    def running(self) -> frozenset[int]:
        return self[RUNNING] or frozenset()

    def ways(self, condition: Condition, traits: Traits | None = None) -> Iterator[Traits]:
        """For each way that it holds now, what that says of the player's traits."""
        traits = dict(self[TRAITS] or ()) if traits is None else traits
        if isinstance(condition, Or):
            for part in condition.parts:
                yield from self.ways(part, traits)
        elif isinstance(condition, And):
            found = [traits]
            for part in condition.parts:
                found = [way for known in found for way in self.ways(part, known)]
                if found[1:]:
                    found = list({frozenset(way.items()): way for way in found}.values())
            yield from found
        else:
            [(test, wanted)] = logic.tests(condition)
            if trait := self.model.trait_of(test):
                values = self.model.trait_values(test, trait, wanted)
                if values := values & traits.get(trait, values):
                    yield {**traits, trait: values}
            elif logic.passes(test, self.__getitem__) == wanted:
                yield traits

    def assume(self, condition: Condition, way: int = 0) -> bool:
        """Whether it holds, once the traits are narrowed to suit it."""
        for number, traits in enumerate(self.ways(condition)):
            if number == way:
                if traits:
                    self[TRAITS] = frozenset(traits.items())
                return True
        return False

    def is_barred(self, quest: Quest) -> bool:
        """For good: by a hand-in of its own, or of its group."""
        return bool(self["closed", quest.group or quest.id])

    def accept(self, quest: Quest, way: int = 0) -> bool:
        if self.is_barred(quest) or self["taken", quest.group or quest.id]:
            return False
        if len(self.running) >= self.model.catalogue.settings.max_active:
            return False
        if not self.assume(self.model.opens[quest.id], way):
            return False
        self._set_running(quest, True)
        for item, count in quest.start_items.items():
            self._add(item, count - self["withheld", quest.id, item])
        return True

    def advance(self, quest: Quest) -> bool:
        """Open every stage that can be opened now."""
        stage = min((goal.stage for goal in self.unmet(quest)), default=PLENTY)
        useful = [
            goal.stage for goal in self.model.drops(quest) if self[Active(quest.id)] < goal.stage <= stage
        ]
        if useful:
            self[Active(quest.id)] = max(useful)
        return bool(useful)

    def loot(self, quest: Quest, goal: Objective) -> bool:
        """Kill until nothing more drops."""
        stage, item = self[Active(quest.id)], goal.targets[0]
        if goal.stage > stage:
            return False
        counted = [each for each in quest.objectives if each.kind == COLLECT and each.stage <= stage]
        if missing := goal.count - sum(self._shares(counted)[goal.key].values()):
            self._add(item, missing)
        return missing > 0

    def lose(self, item: int, keep: int) -> bool:
        if self[Has(item)] <= keep:
            return False
        self[Has(item)] = keep
        return True

    def unmet(self, quest: Quest) -> list[Objective]:
        needs = self.model.needs(quest)
        shares = self._shares(needs)
        short = (o for o in needs if not o.optional and sum(shares[o.key].values()) < o.count)
        return [*self_defeating(quest), *short]

    def hand_in(self, quest: Quest, choice: int = 0) -> bool:
        if quest.id not in self.running or self.unmet(quest):
            return False
        needs = self.model.needs(quest)
        shares = self._shares(needs)
        for goal in needs:
            share = shares[goal.key]
            for item, count in share.items() if sum(share.values()) == goal.count else ():
                self._add(item, -count)
        self._end(quest)
        for item in quest.start_items:
            self["withheld", quest.id, item] = 0
        for item, count in quest.reward_items.items():
            self._add(item, count)
        if choice:
            self._add(choice, quest.reward_choices[choice])
        for name, amount in quest.reward_vars.items():
            if Var(name) in self.model.asked:
                self[Var(name)] += amount
        self[Completions(quest.id)] += 1
        if quest.repeat == "once":
            self["closed", quest.group or quest.id] = True
        return True

    def give_up(self, quest: Quest) -> bool:
        if quest.id not in self.running or not self.model.can_give_up(quest):
            return False
        for item in filter(self.model.is_scarce, quest.start_items):
            given = quest.start_items[item] - self["withheld", quest.id, item]
            found = min(given, self[Has(item)])
            self._add(item, -found)
            self["withheld", quest.id, item] += given - found
        self._end(quest)
        return True

    def _end(self, quest: Quest) -> None:
        self._set_running(quest, False)
        for item in self.model.owned(quest):
            if not any(item in self.model.owned(self.model.quests[other]) for other in self.running):
                self[Has(item)] = 0

    def _set_running(self, quest: Quest, running: bool) -> None:
        self[RUNNING] = self.running ^ {quest.id}
        self[Active(quest.id)] = int(running)
        self["taken", quest.group or quest.id] = quest.id * running

    def _add(self, item: int, count: int) -> None:
        if self.model.is_scarce(item) and self[Has(item)] != PLENTY:
            self[Has(item)] += count

    def _shares(self, goals: list[Objective]) -> dict[str, dict[int, int]]:
        held = {item: self[Has(item)] for goal in goals for item in goal.targets}
        # As in the rules, an optional objective gets only what the required ones leave.
        return allocate(sorted(goals, key=lambda goal: goal.optional), held) if goals else {}
