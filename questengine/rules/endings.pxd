from questengine.rules cimport objectives
from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cpdef obstacle(Turn turn, Player player, quest_id)
cpdef attempt(Turn turn, Player player, quest_id, choice=*)
cpdef submit(Turn turn, Player player, quest, choice=*)
cdef _trade(Turn turn, Player player, quest, choice)
cdef _returns_at(Turn turn, quest, run)
