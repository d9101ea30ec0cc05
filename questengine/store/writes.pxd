cimport cython

from questengine.state.player cimport Player
from questengine.state.workspace cimport Workspace

cdef dict HOLDINGS
cdef Py_ssize_t FIELD, HINT, PLAYER, RECORD_SIZE

cdef class Writes:
    cdef public set touched
    cdef set _seen
    cdef dict _by_kind

    @cython.locals(at=Py_ssize_t, kind=Py_ssize_t, log=list)
    cdef _gather(self, Workspace state)
    cdef _add_holdings(self, Workspace state, Player deleted)
    @cython.locals(player=Player, writes=tuple, gone=list, changed=list)
    cdef _add(self, Workspace state, owner, Py_ssize_t kind, key)
