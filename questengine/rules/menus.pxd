from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cdef object Filling, MESSAGE

cpdef say(Turn turn, Player player, text, args=*, kind=*)
cpdef describe(Turn turn, Player player, text, kind)
