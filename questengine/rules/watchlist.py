"""Which automatic quests a change could have moved on, without looking at the others."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from questengine.content.catalogue import Catalogue, Quest
from questengine.content.conditions import Active, Compare, Completions, Constant, Done, Has, Var, walk
from questengine.state.changes import ITEM, QUEST, VAR
from questengine.state.model import Value


class Watchlist:
    def __init__(self, catalogue: Catalogue) -> None:
        self.quests = [quest for quest in catalogue.quests.values() if quest.auto_accept or quest.auto_submit]
        self._catalogue = catalogue
        self._always: defaultdict[tuple[int, int | str], list[int]] = defaultdict(list)
        self._texts: defaultdict[tuple[str, Value], list[int]] = defaultdict(list)
        self._thresholds: defaultdict[tuple[int, int | str], list[tuple[float, int]]] = defaultdict(list)
        self._groups: defaultdict[str, list[int]] = defaultdict(list)
        for quest in self.quests:
            self._watch(quest)
        for thresholds in self._thresholds.values():
            thresholds.sort()
        # Any ID or name whose change may wake something, whatever its kind.
        self.keys = {key for _, key in (*self._always, *self._thresholds)} | {name for name, _ in self._texts}
        self.keys.update(rival.id for group in self._groups for rival in catalogue.groups[group])

    def woken_by(self, kind: int, key: int | str, old: Value, new: Value) -> Iterator[int]:
        if kind == QUEST:
            if old.state == new.state:
                return
            row = self._catalogue.quests.get(int(key))
            yield from self._groups.get(row.group, ()) if row else ()
        elif kind in (ITEM, VAR):
            unset = self._catalogue.settings.vars.get(str(key), 0) if kind == VAR else 0
            yield from self._crossed(kind, key, [unset if value is None else value for value in (old, new)])
        yield from self._always.get((kind, key), ())

    def _crossed(self, kind: int, key: int | str, ends: list[Value]) -> Iterable[int]:
        for value in ends:
            if isinstance(value, str | bool):
                yield from self._texts.get((str(key), value), ())
        thresholds = self._thresholds.get((kind, key), [])
        if all(type(value) in (int, float) for value in ends):
            first = bisect_left(thresholds, min(ends), key=lambda entry: entry[0])
            thresholds = thresholds[first : bisect_right(thresholds, max(ends), key=lambda entry: entry[0])]
        yield from (quest for _, quest in thresholds)

    def _watch(self, quest: Quest) -> None:
        self._always[QUEST, quest.id].append(quest.id)
        if not quest.auto_accept:
            return
        for watched in quest.after:
            self._always[QUEST, watched].append(quest.id)
        if quest.group:
            self._groups[quest.group].append(quest.id)
        for node in walk(quest.requires) if quest.requires else ():
            if isinstance(node, Done | Active | Completions):
                self._always[QUEST, node.quest].append(quest.id)
            elif isinstance(node, Has):
                self._thresholds[ITEM, node.item].append((node.count, quest.id))
            elif isinstance(node, Compare):
                self._watch_comparison(quest.id, node)

    def _watch_comparison(self, quest: int, node: Compare) -> None:
        for variable, other in ((node.left, node.right), (node.right, node.left)):
            if not isinstance(variable, Var):
                continue
            value = other.value if isinstance(other, Constant) else None
            if isinstance(value, int | float) and not isinstance(value, bool):
                self._thresholds[VAR, variable.name].append((value, quest))
            elif value is not None and node.operator in ("==", "~="):
                self._texts[variable.name, value].append(quest)
            else:
                self._always[VAR, variable.name].append(quest)
