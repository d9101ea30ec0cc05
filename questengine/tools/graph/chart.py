"""A world's quests as chains."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

import networkx
from msgspec import Struct

from questengine.content.catalogue import Catalogue
from questengine.errors import NotFound
from questengine.problems import ContentError, Problem
from questengine.rules.scripts import QUEST_HOOK
from questengine.tools.check import World, find_problems
from questengine.tools.check.checks.ids import ids_in_calls, ids_in_hooks
from questengine.tools.graph.cards import Card, card_of
from questengine.tools.graph.links import Gate, Link, Wiring, key_of

MAX_CHAIN: Final = 250  # a longer one is cut into parts: laying it out whole would take minutes


class Chain(Struct):
    """Quests that are linked or that exclude each other, named after the first."""

    name: str
    keys: list[str]  # of its quests and gates, each after what it needs


class QuestMap(Struct):
    world: str
    quests: list[Card]
    gates: list[Gate]
    links: list[Link]
    groups: dict[str, list[str]]
    chains: list[Chain]  # in the order of their quests; a quest that stands alone is in none
    problems: list[Problem]  # those of no quest
    player: str | None = None


def chart(world: World, around: int | None = None) -> QuestMap:
    """The whole map, or what is linked to one quest. Raises ContentError if a table is broken."""
    if (catalogue := world.catalogue) is None:
        raise ContentError(world.problems)
    wiring = Wiring(catalogue)
    gates = {gate.key: gate for gate in wiring.gates.values()}
    cards = _cards(
        world, catalogue, {int(link.source[1:]) for link in wiring.links if link.source not in gates}
    )
    elsewhere = []
    for problem in find_problems(world):
        if card := cards.get(key_of(problem.quest or 0)):
            card.problems.append(problem)
            card.unreachable |= problem.code == "unreachable"
        else:
            elsewhere.append(problem)
    groups = {name: [key_of(quest.id) for quest in members] for name, members in catalogue.groups.items()}
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    graph.add_nodes_from([*cards, *gates])
    graph.add_edges_from((link.source, link.target) for link in wiring.links)
    tied: networkx.Graph[str] = networkx.Graph(graph.edges)
    tied.add_edges_from(pair for members in groups.values() for pair in pairwise(members))
    families = list(networkx.connected_components(tied))
    shown = set(graph)
    if around is not None:
        if key_of(around) not in cards:
            raise NotFound("unknown_quest", f"there is no quest {around}")
        families = [family for family in families if key_of(around) in family]
        shown, elsewhere = {key_of(around)}.union(*families), []
    place = {key: number for number, key in enumerate(_in_order(graph))}
    rows = {key: number for number, key in enumerate(graph)}
    families.sort(key=lambda keys: min(map(rows.__getitem__, keys)))
    return QuestMap(
        world.path.resolve().name,
        [card for key, card in cards.items() if key in shown],
        [gate for key, gate in gates.items() if key in shown],
        [link for link in wiring.links if link.target in shown],
        {name: members for name, members in groups.items() if members[0] in shown and members[1:]},
        [chain for keys in families for chain in _parts(sorted(keys, key=place.__getitem__), cards)],
        elsewhere,
    )


def _cards(world: World, catalogue: Catalogue, awaited: set[int]) -> dict[str, Card]:
    cards = {id: card_of(catalogue, quest) for id, quest in sorted(catalogue.quests.items())}
    named: dict[int, set[tuple[str, int]]] = defaultdict(set)
    in_calls = ((place, quest) for _, place, quest in ids_in_calls(world, "quest"))
    for (script, at), quest in (*ids_in_hooks(world, QUEST_HOOK), *in_calls):
        named[quest].add((script.file, script.place(at)[0]))
    accepted = {id for id in named if world.facts.quests_accepted.likely(id, world.facts.loose)}
    for id in sorted((accepted | awaited) - cards.keys()):
        cards[id] = Card(id, key_of(id), f"Quest {id}", "", scripted=True)
    for id, card in cards.items():
        card.scripts = [f"{file}:{line}" for file, line in sorted(named.get(id, ()))]
        card.source = card.source or "".join(card.scripts[:1])
    return {card.key: card for card in cards.values()}


def _in_order(graph: "networkx.DiGraph[str]") -> list[str]:
    """Each after what it needs, cycles aside, and otherwise by ID."""
    return list(networkx.dfs_postorder_nodes(graph.reverse(copy=False)))


def _parts(keys: list[str], cards: dict[str, Card]) -> Iterator[Chain]:
    name = next(cards[key].name for key in keys if key in cards)
    for number, start in enumerate(range(0, len(keys), MAX_CHAIN), 1):
        yield Chain(name + f" (part {number})" * (len(keys) > MAX_CHAIN), keys[start : start + MAX_CHAIN])
