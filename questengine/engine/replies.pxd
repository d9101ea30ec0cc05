cimport cython

from questengine.state.entry cimport QuestEntry

@cython.locals(at=Py_ssize_t, changed=list)
cdef _build(reply)
cdef _add_quest_changes(list changed, player, quest, QuestEntry old, QuestEntry new)
