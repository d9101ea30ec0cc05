from questengine.state.workspace cimport Workspace

cdef object Report

cdef class Cache:
    cdef dict _players

    cpdef list take(self, ids, Workspace state)
