cimport cython

from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

@cython.locals(player=Player)
cpdef Player actor(Turn turn, player_id)
