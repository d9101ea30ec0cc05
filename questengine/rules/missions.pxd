cimport cython

from questengine.rules cimport accept
from questengine.rules.turn cimport Turn
from questengine.state.entry cimport QuestEntry
from questengine.state.player cimport Player

cpdef make_current(Turn turn, Player player, quest)
@cython.locals(run=QuestEntry, changed=QuestEntry)
cpdef fill_slot(Turn turn, Player player, quest, item)
