from questengine.tools.check import World


def facts_of(world, body):
    return World(world.write("lua/npc/a.lua", f"function F(p, x)\n{body}\nend").path).facts


def test_constants_are_listed_and_rule_the_rest_out(world):
    facts = facts_of(
        world,
        """
        local POTATO = 300
        Lua_Mession_GiveItem(p, POTATO) Lua_Mession_TakeItem(p, 301)
        Lua_Mession_SetID(p, 1) Lua_Mession_Accept(p, 2) Lua_Mession_Done(p, 3)
        Lua_Mession_AddVar(p, "fa" .. "me", 1) Lua_Mession_SetWorldVar("day", 1)
        Lua_Mession_Report(p, "Visit", 5) Lua_Mession_Report(p, "use", x)
        """,
    )
    assert (facts.items_given.values, facts.items_given.open) == ({300}, False)
    assert 301 not in facts.items_given
    assert (facts.quests_accepted.values, facts.quests_handed_in.values) == ({1, 2}, {3})
    assert facts.variables_set.values == {"fame"}
    assert facts.reports == {("visit", 5), ("use", None)}


def test_an_argument_that_is_not_a_constant_could_be_anything_that_fits(world):
    facts = facts_of(world, 'Lua_Mession_GiveItem(p, x) Lua_Mession_SetVar(p, "met_" .. x, 1)')
    assert facts.items_given.open and 999 in facts.items_given
    assert "met_5" in facts.variables_set and "gold" not in facts.variables_set
