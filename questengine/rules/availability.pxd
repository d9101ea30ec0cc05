from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cpdef row(Turn turn, quest)
cpdef obstacle(Turn turn, Player player, quest_id, quest, last)
cpdef no_room(Turn turn, Player player, quest, last)
