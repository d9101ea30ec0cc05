cimport cython

cdef class Session:
    cdef dict __dict__

    @cython.locals(players=dict, cache=dict)
    cpdef gather(self, ids)
