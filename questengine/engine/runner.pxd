cimport cython

from questengine.rules.automatic cimport Automatic
from questengine.rules.turn cimport Turn

cdef dict HANDLERS
cdef object Reply, RelayedTick

cdef class Runner:
    cdef Turn _turn
    cdef Automatic _automatic

    @cython.locals(turn=Turn, automatic=Automatic, log=list, replies=list)
    cpdef list run(self, commands)
