cimport cython

from questengine.rules.turn cimport Turn
from questengine.state.entry cimport QuestEntry
from questengine.state.player cimport Player

cdef object NEVER_TAKEN

cdef class Host:
    cdef public dict globals, definitions
    cdef Turn _turn
    cdef object _bridge, _enter, _enter_npc, _nesting, _dumps

    @cython.locals(run=QuestEntry)
    cpdef call_npc(self, handler, Player player, map_id)
