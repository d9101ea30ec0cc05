cdef dict _slots(name, args)
cdef _filled(slot, dict slots)
