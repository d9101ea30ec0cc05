cpdef _quest_row(player, quest, entry)
