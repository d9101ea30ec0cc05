cimport cython

from questengine.rules cimport objectives
from questengine.rules.turn cimport Turn
from questengine.state.entry cimport QuestEntry
from questengine.state.player cimport Player

cdef object DONE, NOTHING, READY

@cython.locals(run=QuestEntry)
cpdef obstacle(Turn turn, Player player, quest_id)
@cython.locals(run=QuestEntry, done=QuestEntry)
cpdef attempt(Turn turn, Player player, quest_id, choice=*)
cpdef submit(Turn turn, Player player, quest, choice=*)
@cython.locals(ended=QuestEntry)
cdef QuestEntry _ended(QuestEntry run, state)
cdef _trade(Turn turn, Player player, quest, choice)
cdef _returns_at(Turn turn, quest, QuestEntry run)
