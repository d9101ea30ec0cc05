cimport cython

@cython.no_gc
cdef class QuestEntry:
    cdef public object state, completions, scripted, current, item, returns_at
    cdef public object progress, stage, was_ready, given, withheld

    cpdef tuple fields(self)
    @cython.locals(twin=QuestEntry)
    cpdef QuestEntry copy(self)
