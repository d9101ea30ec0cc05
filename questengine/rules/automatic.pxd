cimport cython

from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cdef Py_ssize_t RECORD_SIZE

cdef class Automatic:
    cdef Turn _turn
    cdef object _watchlist
    cdef dict __dict__
    cdef public bint needed

    @cython.locals(turn=Turn, player=Player, log=list, at=Py_ssize_t, watched=set)
    cpdef follow(self, actors, succeeded)
