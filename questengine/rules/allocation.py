"""Sharing a bag between the collect objectives of one quest, so that no item counts twice."""

from collections.abc import Mapping, Sequence

from questengine.content.catalogue import Objective


def allocate(objectives: Sequence[Objective], held: Mapping[int, int]) -> dict[str, dict[int, int]]:
    """The items that count for each objective, by key. Earlier objectives are served first."""
    free = {item: held.get(item, 0) for objective in objectives for item in objective.targets}
    shares = {objective.key: dict.fromkeys(objective.targets, 0) for objective in objectives}

    def claim(share: dict[int, int], wanted: int, tried: set[int]) -> int:
        for item in share:
            if free[item]:
                amount = min(wanted, free[item])
                free[item] -= amount
                share[item] += amount
                return amount
        # An earlier objective gives up an item if another of its targets will do instead.
        for item in share:
            if item not in tried:
                tried.add(item)
                for other in shares.values():
                    if other is not share and other.get(item):
                        amount = claim(other, min(wanted, other[item]), tried)
                        if amount:
                            other[item] -= amount
                            share[item] += amount
                            return amount
        return 0

    for objective in objectives:
        missing = objective.count
        while missing and (amount := claim(shares[objective.key], missing, set())):
            missing -= amount
    return shares
