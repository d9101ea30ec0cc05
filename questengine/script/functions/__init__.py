"""The engine's own script functions, a module for each family."""

from questengine.script.functions import dialogue, game, instances, items, missions, quests, time, variables
from questengine.script.registry import Registry

standard = Registry()
for family in (missions, dialogue, quests, items, variables, time, instances, game):
    standard.include(family.registry)
