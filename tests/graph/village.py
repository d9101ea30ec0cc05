"""A world with one of everything that the map draws."""

import json

QUESTS = """
id,name,givers,after,requires,group,reward_items,reward_vars,repeat
1,Rats,1001,,,,300,gold*10,
2,For the law,1001,1,,side,,,
3,For the money,1001,1,,side,,,
4,The crypt,1001,,(done(2) or done(3)) and has(300) and level >= 5,,,,
5,Both ways,1001,2|3,,,,,
6,Before the rats,1001,,not done(1),,,,
7,Café herbs,1001,,completions(7) < 3,,,,daily
"""
TABLES = {
    "data/objectives.csv": "quest,key,kind,targets,count,text\n1,rats,kill,101,3,Kill <b>rats</b>\n",
    "data/npcs.csv": "id,name\n1001,Miller\n",
    "data/items.csv": "id,name,quest_item\n300,Lantern,yes\n",
    "questengine.toml": "[vars]\nlevel = 1\ngold = 0\n",
    "lua/events/errand.lua": "function Event_9_Request(p)\n"
    "    Lua_Mession_SetID(p, 900)\n    Lua_Mession_Done(p, 900)\nend\n",
}
AWKWARD = '</script><img src=x onerror="document.title=1"> &amp; \\N "]; `x` #35; $data <!-- 采药'


def awkward_rows(id):
    """A quest and its rival, with markup of every kind in each of their texts."""
    text = json.dumps(AWKWARD)
    return "".join(
        f"[[quests]]\nid = {n}\nname = {text}\ndescription = {text}\ngroup = {text}\ngivers = [1001]\n"
        f'[[objectives]]\nquest = {n}\nkey = "a"\nkind = "kill"\ntargets = [1]\ntext = {text}\n'
        for n in (id, id + 1)
    )
