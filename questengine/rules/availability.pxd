from questengine.rules.turn cimport Turn
from questengine.state.entry cimport QuestEntry
from questengine.state.player cimport Player

cdef object ACTIVE, READY

cpdef row(Turn turn, quest)
cpdef obstacle(Turn turn, Player player, quest_id, quest, QuestEntry last)
cpdef no_room(Turn turn, Player player, quest, QuestEntry last)
