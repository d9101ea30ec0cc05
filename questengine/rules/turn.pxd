from questengine.rules.index cimport Index
from questengine.rules.scripts cimport Hooks
from questengine.state.workspace cimport Workspace

cdef class Turn(Workspace):
    cdef public object catalogue, settings, limits, calendar, scripts, scene, run, _printed, _now
    cdef public dict quests, menus
    cdef public Index index
    cdef public Hooks hooks
    cdef public list later
    cdef public long long interaction
    cdef public Py_ssize_t start, floor, max_active, _max_changes
    cdef public bint read_only

    cpdef begin_command(self)
    cpdef now(self)
    cdef _begin_interaction(self)
