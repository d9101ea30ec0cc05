cdef class Hooks:
    cdef public object functions, npc_names
    cdef public dict npcs, events, quests, instances, clicks
    cdef public bint for_every_quest
