"""Why a quest can never be finished, in a designer's words."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Final, Literal

from msgspec import Struct

from questengine.content.catalogue import Objective, Quest
from questengine.content.conditions import Completions, Has, Var
from questengine.tools.reachability import logic
from questengine.tools.reachability.clauses import Clause, Fact
from questengine.tools.reachability.model import Model, helpers, self_defeating
from questengine.tools.reachability.supply import Supply

MAX_LISTED: Final = 6
MAX_CYCLE: Final = 300  # in a larger knot, finding the shortest way round from each quest takes too long

Cause = Literal["cycle", "condition", "item", "objective", "conflict", "follows"]


class Unreachable(Struct, frozen=True):
    cause: Cause  # "follows" if it only waits for another unreachable quest
    reason: str
    help: str
    through: tuple[int, ...] = ()  # the other quests in the reason


class Reasons:
    def __init__(self, model: Model, supply: Supply) -> None:
        self._model, self._supply = model, supply

    def of_the_unsupplied(self, quests: Collection[int]) -> Iterator[tuple[int, Unreachable]]:
        """For those that lack something even if nothing gets in anything's way."""
        import networkx

        waits: networkx.DiGraph[int] = networkx.DiGraph()
        for id in quests:
            for _, awaited in self._lacks(self._model.quests[id]):
                waits.add_edges_from((id, other) for other in awaited)
        knots = {id: knot for knot in networkx.strongly_connected_components(waits) for id in knot}
        for id in quests:
            quest, knot = self._model.quests[id], knots.get(id, {id})
            found = self.of_a_lack(quest)
            assert found is not None
            if found.through and len(knot) > MAX_CYCLE:
                reason = f"{len(knot):,} quests wait for each other: {self._wait(id, knot)}"
                found = Unreachable("cycle", reason, "remove one link of the circle", found.through)
            elif found.through and (len(knot) > 1 or waits.has_edge(id, id)):
                onward = (other for other in waits[id] if other in knot)
                found = self._of_a_cycle(
                    id, min((networkx.shortest_path(waits, n, id) for n in onward), key=len)
                )
            yield id, found

    def of_a_lack(self, quest: Quest) -> Unreachable | None:
        """None if it lacks nothing. What is wrong in its own row comes first."""
        for goal in self_defeating(quest):
            return Unreachable(
                "objective", f"it {self._said(goal)}", "change fail_on, or the objective's targets"
            )
        for lack, awaited in sorted(self._lacks(quest), key=lambda pair: len(pair[1])):
            if not awaited:
                return self._of_its_own(lack)
            names = self._titles(awaited)
            if isinstance(lack, Clause) and lack.is_after:
                reason = f"it comes after {names}, which cannot be finished"
            else:
                reason = f"it {self._said(lack)}, and {names} cannot be finished"
            return Unreachable("follows", reason, f"mend quest {awaited[0]} first", tuple(awaited))
        return None

    def of_a_conflict(self, id: int, facts: Sequence[Fact]) -> Unreachable:
        said = []
        through: dict[int, None] = {}
        links = _mere_links(id, facts)
        for quest, fact in facts:
            through[quest.id] = None
            if quest.id in links:
                continue
            earlier, between = _earlier(fact), []
            while earlier in links:
                between.append(earlier)
                earlier = links[earlier]
            if between:
                way = f"quest {between[0]}" + f" and {len(between) - 1:,} more" * (len(between) > 1)
                said.append(
                    f"{self._subject(id, quest.id)} comes after {self._titles([earlier])}, by way of {way}"
                )
            elif isinstance(fact, Quest):
                through[fact.id] = None
                said.append(
                    f'{self._titles([quest.id, fact.id])} exclude each other in the group "{fact.group}"'
                )
            else:
                said.append(f"{self._subject(id, quest.id)} {self._said(fact)}")
        asked = (
            test for _, fact in facts if isinstance(fact, Clause) for test, _ in logic.tests(fact.condition)
        )
        about = list(dict.fromkeys(subject for test in asked for subject in logic.subjects(test)))
        for name in (each.name for each in about if isinstance(each, Var) and not self._model.is_unset(each)):
            if earners := [quest.id for quest in self._model.earners.get(name, ())]:
                said.append(f"{name} is not under [vars], so only {self._titles(earners)} can change it")
            else:
                said.append(f"{name} stays the same for one player")
        advice = "these cannot all hold for one player, so loosen one of them"
        return Unreachable("conflict", _abridged(said, "; "), advice, tuple(q for q in through if q != id))

    def of_a_search(self, id: int, played: Collection[int], short_of: list[Objective] | None) -> Unreachable:
        others = tuple(quest for quest in played if quest != id)
        however = f", however {self._titles(others)} {'are' if others[1:] else 'is'} played" if others else ""
        lacks: Sequence[Clause | Objective] = short_of or self._model.clauses[id]
        asks = _abridged([self._said(lack) for lack in lacks], " and ")
        if short_of:
            reason = f"it {asks}, and a player on it never holds enough{however}"
        else:
            reason = f"it {asks}, and that is never so when it could be accepted{however}"
        if items := {item for lack in lacks for item in self._items(lack)}:
            owners = [n for n in others if not items.isdisjoint(self._model.owned(self._model.quests[n]))]
            reason += (
                f"; the item is removed when {self._titles(owners)} end{'s' * (len(owners) == 1)}"
                if owners
                else ""
            )
            return Unreachable("item", reason, "give more of it, or give it later, as a reward", others)
        return Unreachable("conflict", reason, "look at can_abandon, the groups and max_active too", others)

    def _of_its_own(self, lack: Clause | Objective) -> Unreachable:
        said = f"it {self._said(lack)}"
        if any(item not in self._model.sources for item in self._items(lack)):
            advice = "give it in drop_from, start_items, a reward or a script, or turn its quest_item off"
            return Unreachable("item", said, advice)
        assert isinstance(lack, Clause)
        for subject in (each for test, _ in logic.tests(lack.written) for each in logic.subjects(test)):
            if isinstance(subject, Var) and self._model.is_unset(subject):
                advice = f"if the game sets {subject}, declare it under [vars] in questengine.toml"
                return Unreachable("condition", f"{said}, and nothing sets {subject}", advice)
            if (
                isinstance(subject, Var)
                and subject.name in self._model.earners
                and not self._model.is_free(subject)
            ):
                least, most = self._model.span(subject.name)
                reason = f"{said}, and rewards keep {subject} between {least:,} and {most:,}"
                return Unreachable("condition", reason, f"reward more, or declare {subject} under [vars]")
            if not isinstance(subject, Var | Has) and self._model.is_unset(subject):
                reason = f"{said}, and no script accepts quest {subject.quest}, which has no row"
                return Unreachable("condition", reason, "correct the ID, or add the quest")
            if isinstance(subject, Completions) and str(subject) in str(lack.written):
                for quest in (each for each in helpers(self._model, subject) if each.repeat == "once"):
                    reason = f"{said}, and {self._titles([quest.id])} can be done only once"
                    return Unreachable("condition", reason, "change the count, or that quest's repeat")
        return Unreachable("condition", f"{said}, which is never true", "correct the condition")

    def _of_a_cycle(self, id: int, path: list[int]) -> Unreachable:
        links = [self._wait(quest, {then}, id) for quest, then in zip([id, *path], path, strict=False)]
        circle = "it waits for itself" if len(path) == 1 else f"{len(path)} quests wait for each other"
        advice = "remove one link of the circle" if path[1:] else "name another quest, or another source"
        return Unreachable("cycle", f"{circle}: {_abridged(links, '; ')}", advice, tuple(path[:-1]))

    def _wait(self, id: int, awaited: set[int], told_of: int = 0) -> str:
        lacks = self._lacks(self._model.quests[id])
        lack = next(lack for lack, others in lacks if not awaited.isdisjoint(others))
        return f"{self._subject(told_of or id, id)} {self._said(lack)}"

    def _lacks(self, quest: Quest) -> Iterator[tuple[Clause | Objective, list[int]]]:
        """Each thing that it cannot have, and the quests that would supply it."""
        supply = self._supply
        lacks: list[Clause | Objective] = [*supply.closed_by(quest)] or [*supply.starved_of(quest)]
        for lack in lacks:
            asked = logic.tests(lack.condition) if isinstance(lack, Clause) else ()
            missing = [
                s
                for test, wanted in asked
                if not supply.allows(logic.signed(test, wanted))
                for s in logic.subjects(test)
            ]
            awaited = [q for s in missing if not isinstance(s, Has) for q in helpers(self._model, s)]
            items = (item for item in self._items(lack) if Has(item) not in supply.possible)
            awaited += (source for item in items for source in self._model.sources.get(item, ()))
            yield lack, list(dict.fromkeys(each.id for each in awaited))

    def _items(self, lack: Clause | Objective) -> list[int]:
        if isinstance(lack, Objective):
            return list(lack.targets) if lack.kind == "collect" else []
        return [test.item for test, wanted in logic.tests(lack.condition) if wanted and isinstance(test, Has)]

    def _said(self, fact: Clause | Objective) -> str:
        items = self._items(fact)
        names = " or ".join(f"item {n} ({(self._model.catalogue.items or {})[n].name})" for n in items)
        sources = list(dict.fromkeys(quest.id for n in items for quest in self._model.sources.get(n, ())))
        origin = (
            f"a quest_item that {f'comes only from {self._titles(sources)}' if sources else 'nothing gives'}"
        )
        if isinstance(fact, Objective):
            if not items:
                return f'fails on the very {fact.kind} that its objective "{fact.key}" asks for'
            return f"needs {fact.count} of {names}, {origin}"
        if fact.is_after:
            return f"comes after {self._titles([_earlier(fact)])}"
        return f"requires {fact.written}" + f", where {names} is {origin}" * bool(items)

    def _subject(self, told_of: int, quest: int) -> str:
        return "it" if quest == told_of else f"quest {quest}"

    def _titles(self, ids: Iterable[int]) -> str:
        rows = self._model.quests
        *rest, last = (f"quest {id} ({rows[id].name})" if id in rows else f"quest {id}" for id in ids)
        return f"{_abridged(rest, ', ')} and {last}" if rest else last


def _earlier(fact: Clause | Objective | Quest) -> int:
    return getattr(fact.written, "quest", 0) if isinstance(fact, Clause) and fact.is_after else 0


def _mere_links(id: int, facts: Sequence[Fact]) -> dict[int, int]:
    """The quests that matter only as one step of a chain, each with the step before it."""
    told = Counter(quest.id for quest, _ in facts)
    told.update(fact.id for _, fact in facts if isinstance(fact, Quest))
    asked = (test for _, fact in facts if isinstance(fact, Clause) for test, _ in logic.tests(fact.condition))
    named = Counter(getattr(subject, "quest", 0) for test in asked for subject in logic.subjects(test))
    steps = {quest.id: _earlier(fact) for quest, fact in facts if _earlier(fact)}
    followed = {_earlier(fact) for _, fact in facts} - {id}
    return {n: earlier for n, earlier in steps.items() if n in followed and told[n] == named[n] == 1}


def _abridged(parts: Sequence[str], separator: str) -> str:
    if len(parts) > MAX_LISTED + 1:
        half = MAX_LISTED // 2
        parts = [*parts[:half], f"({len(parts) - 2 * half:,} more)", *parts[-half:]]
    return separator.join(parts)
