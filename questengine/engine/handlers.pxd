cimport cython

from questengine.rules cimport accept, availability, dialogue, endings, reports, settling, values
from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cdef object LARGEST

@cython.locals(player=Player)
cpdef _click(Turn turn, command)
@cython.locals(player=Player, hooks=dict)
cpdef _call_npc(Turn turn, command)
cpdef _accept(Turn turn, command)
cpdef _submit(Turn turn, command)
cpdef _report(Turn turn, command)
