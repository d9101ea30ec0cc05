cimport cython

from questengine.rules.turn cimport Turn
from questengine.state.entry cimport QuestEntry
from questengine.state.player cimport Player

@cython.locals(measured=QuestEntry)
cpdef QuestEntry measure(Turn turn, Player player, quest, QuestEntry run, dict progress)
@cython.locals(measured=QuestEntry)
cpdef update(Turn turn, Player player, quest, QuestEntry run, dict progress)
