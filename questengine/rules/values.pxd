cdef class Scales:
    cdef public object what
    cdef public Py_ssize_t left

    cpdef add(self, Py_ssize_t depth, Py_ssize_t characters=*)

cpdef whole(value, what, lowest=*)
cpdef text(value, what, longest=*)
