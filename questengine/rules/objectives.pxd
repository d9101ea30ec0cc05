from questengine.rules.turn cimport Turn
from questengine.state.player cimport Player

cpdef measure(Turn turn, Player player, quest, run, dict progress)
cpdef update(Turn turn, Player player, quest, run, dict progress)
