"""The arrows between quests."""

from collections.abc import Iterator
from typing import Final, Literal

from msgspec import Struct

from questengine.content.catalogue import Catalogue, Quest, index
from questengine.content.conditions import Active, And, Compare, Completions, Condition, Done, Has, Or
from questengine.rules.index import COLLECT
from questengine.tools.reachability import logic

MAX_ITEM_SOURCES: Final = 3  # an item that many quests give ties no two of them together

Kind = Literal["done", "active", "not done", "not active", "count", "item", "gate"]


class Link(Struct, frozen=True):
    """From what is asked about to what asks. Each end is the key of a quest or of a gate."""

    source: str
    target: str
    kind: Kind
    label: str = ""
    optional: bool = False  # one of several ways


class Gate(Struct, frozen=True):
    key: str
    needs: Literal["any", "all"]


def key_of(quest: int) -> str:
    return f"q{quest}"


class Wiring:
    def __init__(self, catalogue: Catalogue) -> None:
        self._items = catalogue.items or {}
        self._givers = index(
            catalogue.quests.values(),
            lambda quest: {*quest.start_items, *quest.reward_items, *quest.reward_choices},
        )
        self.gates: dict[str, Gate] = {}  # by condition: quests that ask the same share a gate
        self.links = [link for q in catalogue.quests.values() for link in dict.fromkeys(self._into(q))]

    def _into(self, quest: Quest) -> Iterator[Link]:
        asked: list[Condition] = [*map(Done, quest.after), *filter(None, [quest.requires])]
        for goal in quest.objectives:
            is_fetched = goal.kind == COLLECT and not goal.optional and not goal.drop_from
            if is_fetched and all(
                self._is_quest_item(n) and n not in quest.start_items for n in goal.targets
            ):
                asked.append(Or(tuple(map(Has, goal.targets))))
        for link in self._wire(logic.rewritten(And(tuple(asked)), logic.signed), key_of(quest.id), False):
            # A limit on its own repeats is no link.
            if link.source != link.target or link.kind in ("done", "active", "item"):
                yield link

    def _wire(self, condition: Condition, target: str, optional: bool) -> Iterator[Link]:
        if not isinstance(condition, And | Or):
            yield from self._of_a_test(condition, target, optional)
            return
        is_any = isinstance(condition, Or)
        drawn = [part for part in condition.parts if self._is_drawn(part)]
        if len(drawn) > 1 and (is_any or optional):
            new = Gate(f"g{len(self.gates) + 1}", "any" if is_any else "all")
            gate = self.gates.setdefault(str(condition), new)
            has_other_way = is_any and len(drawn) < len(condition.parts)
            yield Link(gate.key, target, "gate", optional=optional or has_other_way)
            if gate is not new:
                return
            target, optional = gate.key, False
        for part in drawn:
            yield from self._wire(part, target, optional or is_any)

    def _is_quest_item(self, item: int) -> bool:
        return item in self._items and self._items[item].quest_item

    def _is_drawn(self, condition: Condition) -> bool:
        signed = (logic.signed(test, wanted) for test, wanted in logic.tests(condition))
        return any(link for test in signed for link in self._of_a_test(test, "", False))

    def _of_a_test(self, condition: Condition, target: str, optional: bool) -> Iterator[Link]:
        [(test, wanted)] = logic.tests(condition)
        if isinstance(test, Done) and wanted:
            yield Link(key_of(test.quest), target, "done", "", optional)
        elif isinstance(test, Done):
            yield Link(key_of(test.quest), target, "not done", "not done", optional)
        elif isinstance(test, Active):
            kind: Kind = "active" if wanted else "not active"
            yield Link(key_of(test.quest), target, kind, kind, optional)
        elif isinstance(test, Compare):
            for side in (test.left, test.right):
                if isinstance(side, Completions):
                    yield Link(key_of(side.quest), target, "count", str(condition), optional)
        elif wanted and len(givers := self._givers.get(test.item, [])) <= MAX_ITEM_SOURCES:
            name = self._items[test.item].name if test.item in self._items else f"item {test.item}"
            optional = optional or len(givers) > 1 or not self._is_quest_item(test.item)
            yield from (Link(key_of(giver.id), target, "item", name, optional) for giver in givers)
