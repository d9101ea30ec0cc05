cimport cython

@cython.no_gc
@cython.final
cdef class QuestEntry:
    cdef public object state, completions, scripted, current, item, returns_at
    cdef public object progress, stage, was_ready, given, withheld

    cpdef tuple fields(self)
    cpdef QuestEntry copy(self)
