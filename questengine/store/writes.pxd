cimport cython

from questengine.state.player cimport Player
from questengine.state.workspace cimport Workspace

cdef object FIELD, HINT, PLAYER
cdef dict HOLDINGS

cdef class Writes:
    cdef public set touched
    cdef public list cleared
    cdef list _upserts, _deletes

    @cython.locals(player=Player)
    cdef _add(self, Workspace state, owner, kind, key)
