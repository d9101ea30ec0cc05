from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cdef class Host:
    cdef public dict globals, definitions
    cdef Turn _turn
    cdef object _bridge, _enter, _enter_npc, _nesting, _dumps

    cpdef call_npc(self, handler, Player player, map_id)
