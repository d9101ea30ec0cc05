cimport cython

from questengine.rules cimport availability, objectives
from questengine.rules.turn cimport Turn
from questengine.state.entry cimport QuestEntry
from questengine.state.player cimport Player

cdef object ACTIVE, NEVER_TAKEN, NOTHING

@cython.locals(last=QuestEntry, run=QuestEntry)
cpdef attempt(Turn turn, Player player, quest_id, current=*)
cpdef accept(Turn turn, Player player, quest)
cdef _start(Turn turn, Player player, quest, QuestEntry last, QuestEntry run)
