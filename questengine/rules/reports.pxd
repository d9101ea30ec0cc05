cimport cython

from questengine.rules cimport objectives
from questengine.rules.turn cimport Turn
from questengine.state.entry cimport QuestEntry
from questengine.state.player cimport Player

@cython.locals(player=Player)
cpdef report(Turn turn, players, kind, target, count, by_game=*)
@cython.locals(run=QuestEntry, progress=dict)
cdef list _advance(Turn turn, Player player, dict matching, count)
