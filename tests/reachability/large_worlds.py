"""Catalogues of any size, in shapes that a careless analysis would take for ever over."""

from questengine.content.catalogue import Catalogue, Item, Objective, Quest
from questengine.content.conditions import Active, Compare, Constant, Done, Not, Or, Var
from questengine.content.settings import Settings


def catalogue(quests):
    rows = {quest.id: quest for quest in quests}
    items = {id: Item(id, "Token", True) for id in rows}
    return Catalogue(Settings(vars={"race": "", "level": 1}), rows, items=items)


def quest(id, after=0, **columns):
    return Quest(id, f"Q{id}", after=(after,) * (after > 0), **columns)


def is_race(name):
    return Compare(Var("race"), "==", Constant(name))


def chain(size):
    return [
        quest(n, n - 1, requires=Compare(Var("level"), ">=", Constant(n % 65))) for n in range(size, 0, -1)
    ]


def choices(size):
    """Two rivals at each step, and either leads on."""
    return [
        quest(n, group=f"g{(n + 1) // 2}", requires=Or((Done(last), Done(last - 1))) if last else None)
        for n in range(1, size + 1)
        for last in [(n - 1) // 2 * 2]
    ]


def dead_ends(size):
    """At each step of a chain, a rival that leads to one more quest and no further."""
    steps = range(1, size - 1, 3)
    return [
        row
        for n in steps
        for row in (quest(n, n - 3, group=f"g{n}"), quest(n + 1, n - 3, group=f"g{n}"), quest(n + 2, n + 1))
    ]


def races(size):
    """A chain for each of five races, with their rows mixed."""
    return [quest(n, n - 5, requires=is_race(f"race {n % 5}")) for n in range(1, size + 1)]


def relay(size):
    """Each quest collects the quest item that the one before it pays."""
    return [
        quest(n, reward_items={n: 1}, objectives=(Objective(n, "token", "collect", (n - 1,)),) * (n > 1))
        for n in range(1, size + 1)
    ]


def missable(size):
    """A chain with side quests that are open only during one step, or only before it."""
    return [
        row
        for n in range(1, size - 1, 3)
        for row in (
            quest(n, n - 3),
            quest(n + 1, requires=Active(n)),
            quest(n + 2, n - 3, requires=Not(Done(n))),
        )
    ]


def one_group(size):
    return [quest(n, group="all") for n in range(1, size + 1)]


def earned(size):
    """Each quest asks for the renown of all those before it."""
    return [
        quest(n, reward_vars={"renown": 1}, requires=Compare(Var("renown"), ">=", Constant(n - 1)))
        for n in range(1, size + 1)
    ]


SOUND = [chain, choices, dead_ends, races, relay, missable, one_group, earned]
