cimport cython

cdef object ITEM, QUEST, VAR

@cython.no_gc
cdef class Player:
    cdef public object id, name, birth, desc, serial, instance, menu, mission, waiting
    cdef public dict quests, items, vars, timers, running
    cdef public double due

    cpdef dict holding(self, kind)
