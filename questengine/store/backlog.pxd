cimport cython

cdef class Backlog:
    cdef dict _tables, _rows

    @cython.locals(by_player=dict, held=dict, row=tuple, last_key=Py_ssize_t)
    cpdef add(self, commit)
