cimport cython

from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cdef class Automatic:
    cdef Turn _turn
    cdef object _watchlist
    cdef dict __dict__
    cdef public bint needed

    @cython.locals(turn=Turn, player=Player, record=tuple, watched=set)
    cpdef follow(self, actors, succeeded)
