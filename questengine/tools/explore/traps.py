"""Menus in which every option only leads to more menus."""

from collections.abc import Hashable, Iterator
from typing import Final

from questengine.engine.replies import options_of
from questengine.problems import Problem
from questengine.tools.explore.findings import Suspect, shortest
from questengine.tools.explore.ground import Ground
from questengine.tools.explore.moves import Pick, Spot
from questengine.tools.explore.search import Search
from questengine.tools.explore.states import menu_key
from questengine.tools.scenarios.names import listed

BUDGET: Final = 3000  # moves


def traps(ground: Ground) -> Iterator[Suspect]:
    reported: set[Hashable] = set()
    for key, spot in sorted(ground.menus.items(), key=lambda pair: pair[1].depth):
        if key not in reported and not _has_exit(ground, spot):
            inside = _closed_circle(ground, spot)
            if inside and reported.isdisjoint(menu_key(each.menu) for each in inside):
                yield _suspect(ground, spot, inside[0])
            reported.update(menu_key(each.menu) for each in inside)


def _has_exit(ground: Ground, spot: Spot) -> bool:
    """A quest's pages always end, and a question may have an answer that was not guessed."""
    menu = spot.menu
    return not menu or menu_key(menu) in ground.exits or any(each.action != "call" for each in menu.options)


def _closed_circle(ground: Ground, start: Spot) -> list[Spot]:
    """Where each pick leads from here on, if none of them ends the conversation."""
    parts: list[tuple[str, object]] = []
    inside: list[Spot] = []
    while len(wider := [start.part, *ground.links.reads[start.part]]) > len(parts):
        parts, inside = wider, []
        search = Search(
            ground,
            start,
            parts,
            BUDGET,
            allowed=lambda move: isinstance(move.steps[0], Pick),
            on_move=inside.append,
        )
        if any(_has_exit(ground, spot) for spot in search) or not search.exhausted:
            return []
    # An option that breaks may be the way out, and is a finding of its own.
    broken = {menu_key(spot.parent.menu) for spot, _ in ground.errors.values() if spot.parent}
    return inside if broken.isdisjoint(menu_key(spot.menu) for spot in (start, *inside)) else []


def _suspect(ground: Ground, spot: Spot, onward: Spot) -> Suspect:
    key = menu_key(spot.menu)
    spot = shortest(ground, spot, lambda at: menu_key(at.menu) == key)
    assert spot.menu is not None
    shown = listed(options_of(spot.menu))
    problem = Problem(
        "no-way-out",
        *ground.survey.place_of(spot.menu.options[0].function),
        f"no choice ever ends the conversation once the menu has the {shown}",
        "add an option whose function offers nothing more",
    )
    with ground.unhurried():
        end = ground.make(spot, onward.move) or spot
    notes = [(spot.depth, f"expect {shown}"), (end.depth, f"expect {listed(options_of(end.menu))}")]
    return Suspect(problem, end, list(dict.fromkeys(notes)))
