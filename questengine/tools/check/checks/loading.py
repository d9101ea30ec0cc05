"""What stops the engine from opening a world. The engine finds these itself; here they are explained."""

from typing import Final

from questengine.tools.check.rule import EXAMPLE_SCRIPT, RULES, Rule, reported_on_loading

QUESTS: Final = "data/quests_north.csv"
SOUND: Final = "id,name,givers\n2,Bears,1002"

reported_on_loading(
    "syntax",
    "A script is not valid Lua. A common cause is a full-width comma or bracket.",
    EXAMPLE_SCRIPT,
    'print("a"，"b")',
    'print("a", "b")',
)
reported_on_loading(
    "load-error",
    "A script fails as it loads, or defines a name that another file has.",
    EXAMPLE_SCRIPT,
    "local today = Lua_Mession_Today()",
    "local function today() return Lua_Mession_Today() end",
)
reported_on_loading(
    "file-state",
    "A function assigns a file-level local, which all players would share and nothing would save.",
    EXAMPLE_SCRIPT,
    "local visits = 0\nfunction NPC_1001_OnDefault(map, p)\n    visits = visits + 1\nend",
    'local visits = 0\nfunction NPC_1001_OnDefault(map, p)\n    Lua_Mession_AddVar(p, "visits", 1)\nend',
)
reported_on_loading(
    "unknown-setting",
    "questengine.toml has a setting that does not exist.",
    "questengine.toml",
    "max_activ = 10",
    "max_active = 10",
)
reported_on_loading("bad-toml", "A file is not valid TOML.", "questengine.toml", "bag = host", 'bag = "host"')

for code, explanation, bad, good in (
    (
        "bad-value",
        "A cell or a setting holds something that it cannot.",
        "id,name,givers\n2,Bears,guard",
        SOUND,
    ),
    ("missing-value", "A required cell is empty.", "id,name,givers\n2,,1002", SOUND),
    (
        "duplicate",
        "Two rows have one ID, or two objectives of a quest one key.",
        f"{SOUND}\n2,Boars,1002",
        f"{SOUND}\n3,Boars,1002",
    ),
    (
        "bad-condition",
        "A `requires` cell is not a condition.",
        "id,name,givers,requires\n2,Bears,1002,gold",
        "id,name,givers,requires\n2,Bears,1002,gold > 0",
    ),
    (
        "conflict",
        "Two cells of a row contradict each other.",
        "id,name,givers,repeat,cooldown\n2,Bears,1002,once,2h",
        "id,name,givers,repeat,cooldown\n2,Bears,1002,always,2h",
    ),
    (
        "unknown-column",
        "A table has no such column. Start it with `#` if it is a comment.",
        "id,name,givers,notes\n2,Bears,1002,",
        "id,name,givers,#notes\n2,Bears,1002,",
    ),
    ("missing-column", "A required column is missing.", "id,givers\n2,1002", SOUND),
    (
        "duplicate-column",
        "A column is there twice.",
        "id,name,givers,givers\n2,Bears,1002,",
        "id,name,givers,enders\n2,Bears,1002,",
    ),
    (
        "unnamed-column",
        "A cell is filled in a column that has no name.",
        "id,name,givers,\n2,Bears,1002,1001",
        "id,name,givers,\n2,Bears,1002|1001,",
    ),
    (
        "extra-cells",
        "A row has more cells than the header.",
        "id,name,givers\n2,Bears,1002,1001",
        "id,name,givers\n2,Bears,1002|1001",
    ),
    (
        "row-above-header",
        "A row of data stands above the header.",
        f"3,Boars,1002\n{SOUND}",
        f"{SOUND}\n3,Boars,1002",
    ),
    (
        "bad-csv",
        "A quote in a CSV file is never closed.",
        'id,name,givers\n2,"Bears,1002',
        'id,name,givers\n2,"Bears",1002',
    ),
):
    reported_on_loading(code, explanation, QUESTS, bad, good)

# These concern a whole file, so there is no line to show.
for code, explanation in {
    "no-header": "A table's file or sheet has no header row.",
    "unknown-table": "A file in data/, a sheet or a TOML section is not named after a table.",
    "unknown-format": "A file in data/ is in a format that is not read, or has .txt added to its name.",
    "bad-workbook": "An xlsx file cannot be read.",
    "misplaced-script": "A script is outside lua/npc, lua/events and lua/lib, and would never be loaded.",
    "encoding": "A file is not UTF-8, and `[encoding]` in questengine.toml does not say what it is.",
    "too-large": "A file is larger than the engine reads.",
    "unreadable": "A script cannot be read.",
    "unreadable-file": "A table or questengine.toml cannot be read.",
    "plugin": "A module named by `plugins` in questengine.toml cannot be imported, or has no registry.",
}.items():
    RULES[code] = Rule(code, "error", explanation, "", "", "")
