from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cpdef click(Turn turn, Player player, npc, map_id)
