cdef class Index:
    cdef public dict collecting, collectors, any_target, listeners
    cdef public set talked_to, kinds
    cdef public bint hears_all_talk
