from questengine.state.entry cimport QuestEntry

cpdef _quest_row(player, quest, QuestEntry entry)
