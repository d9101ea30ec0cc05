cimport cython

from questengine.state.entry cimport QuestEntry
from questengine.state.player cimport Player

cdef object ACTIVE, READY, QUEST, MISSION
cdef Py_ssize_t RECORD_SIZE

cdef class Workspace:
    cdef public object source, published
    cdef public dict players, shared
    cdef public set absent
    cdef public list log
    cdef public Py_ssize_t log_limit

    cpdef allow(self, Py_ssize_t changes)
    @cython.locals(log=list)
    cpdef record(self, owner, kind, key, old, new)
    cpdef put_field(self, Player player, field, value)
    cpdef put_quest(self, Player player, quest, QuestEntry old, QuestEntry new)
    cpdef put_item(self, Player player, item, count)
    cpdef put_var(self, Player player, name, value)
    cdef _put(self, owner, kind, dict cells, key, value)
