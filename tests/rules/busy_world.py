"""A world that uses every rule at once, the edits that it may undergo, and random commands for it."""

from rules.playing import NPC, PELT, SWORD, WOLF, goal, item, quest, spelled_out, toml

from questengine import (
    Abandon,
    Accept,
    Ack,
    CallNpc,
    Choose,
    Click,
    Close,
    CreatePlayer,
    DeletePlayer,
    Execute,
    Fail,
    Fire,
    GiveItem,
    Report,
    SetVar,
    Submit,
    TakeItem,
    Tick,
)

PLAYERS = (1, 2, 3)
MEDAL, LETTER, HERB = 500, 301, 302
ONCE, DAILY = (1, 2, 3, 7), 4
EDITS = ("lose 1", "lose 5", "rename", "easier", "lose scripts", "host")

QUESTS = [
    quest(1, accept_talk="Hunt.", complete_talk="Good.", reward_choices="400|302", auto_accept=True),
    quest(2, group="side", start_items=LETTER, time_limit="1m"),
    quest(3, group="side", fail_on="died"),
    quest(4, repeat="daily", auto_accept=True),
    quest(5, repeat="always", time_limit="1h", start_items=HERB),
    quest(6, cooldown="1m", auto_accept=True, auto_submit=True, requires="level >= 2 or active(2)"),
    quest(7, after=1, auto_accept=True, auto_submit=True),
]
OBJECTIVES = [
    goal("kill", WOLF),
    goal("collect", PELT, 1, stage=2, drop_from=WOLF),
    goal("talk", 11, quest=2),
    goal("collect", PELT, 2, quest=5, drop_from=WOLF),
    goal("kill", WOLF, quest=6),
]
HOOKS = """
    local function fragile(p) assert(@GetVar(p, "cursed") == 0, "cursed") end
    function Quest_OnSubmit(p, q) @AddVar(p, "hooked", 1) fragile(p) end
    function Quest_OnFail(p) @AddVar(p, "failures", 1) fragile(p) end
    function Quest_5_OnAccept(p) Event_1_Request(p, 30) end
    function Quest_5_OnReady(p) @AddVar(p, "gold", 1) fragile(p) end
    function Event_1_Request(p, seconds) @StartTimer(p, seconds, 2, @AddWorldVar("timers", 1)) end
    function Event_2_Request(p, number) @Effect(p, "rang", number) fragile(p) end
    function Event_3_Request(p) @AddVar(p, "gold", 2) fragile(p) end
    function Event_4_Request(p, friend)
        local run = @GetInstance(friend)
        @EnterInstance(p, run ~= 0 and run or @CreateInstance(7))
    end
    function Event_5_Request(p) @LeaveInstance(p) end
    function Instance_7_OnEnter(p, run) @AddInstanceVar(run, "visits", 1) @SetWorldVar("run", run) end
    function Instance_7_OnLeave(p) fragile(p) end
    function Instance_7_OnClose(run) @Effect(0, "closed", run) end
    function NPC_11_OnErrand(map, p)
        if not @SetID(p, 90) then @Done(p, @GetID(p)) end
    end
"""
SHOP = """
    function NPC_11_OnDefault(map, p) @Option(p, "Buy", "Buy") @Option(p, "Gift", "Gift", p % 3 + 1) end
    function Buy(map, p) @GiveItem(p, 400) @Effect(p, "sold") @SpendVar(p, "gold", 3) end
    function Gift(map, p, friend) @GiveItem(friend, 300) @Done(friend, 5) @TakeItem(p, 400) end
"""


def write(world, edits):
    """Every hand-in pays one medal and one `paid<quest>`, so payments can be counted."""
    rows = [
        {**row, "reward_items": MEDAL, "reward_vars": f"paid{row['id']}*1"}
        for row in QUESTS
        if f"lose {row['id']}" not in edits
    ]
    goals = [
        row | {"key": row["key"] + "2"} if "rename" in edits else row
        for row in OBJECTIVES[("easier" in edits) :]
        if f"lose {row['quest']}" not in edits
    ]
    if "lose 1" in edits:
        rows[-1] |= {"after": 3}
    tables = {
        "quests": rows,
        "objectives": goals,
        "items": [item(PELT), item(LETTER, True), item(HERB), item(SWORD), item(MEDAL)],
        "triggers": [{"kind": "kill", "event": 3}],
        "instances": [{"id": 7, "name": "Cave", "max_players": 2, "time_limit": "1m"}],
    }
    world.write("data/tables.toml", toml(tables))
    world.write("lua/npc/main.lua", spelled_out(HOOKS + SHOP * ("lose scripts" not in edits)))
    bag = "host" if "host" in edits else "engine"
    world.write("questengine.toml", f'bag = "{bag}"\nbag_slots = 4\nmax_active = 5\n[vars]\ngold = 0')


def random_command(random, engine):
    player, number = random.choice((1, 1, *PLAYERS)), random.randint(1, 7)
    if player not in engine.players() and random.random() < 0.5:
        return CreatePlayer(player, "Again")
    menu = engine.menu(player) if player in engine.players() else []
    if menu and random.random() < 0.5:
        return Choose(player, random.choice(menu).id)
    journal = engine.journal(player) if player in engine.players() else []
    taken = random.choice([entry.quest for entry in journal] or [number])
    thing = random.choice((PELT, LETTER, HERB, SWORD))
    weighted = [
        (5, Accept(player, number)),
        (5, Submit(player, taken, SWORD if taken == 1 else None)),
        (1, Submit(player, number)),
        (1, random.choice((Abandon, Fail))(player, taken)),
        (5, Click(player, random.choice((NPC, NPC, 11)))),
        (1, random.choice((Close(player), Choose(player, "m1.1.1"), Report(player, "died", 1)))),
        (5, Report(random.choice((player, [1, 2], [3, 1, 2, 1])), "kill", WOLF, random.randint(1, 2))),
        (3, random.choice((GiveItem, TakeItem))(player, thing)),
        (1, SetVar(player, "level", random.randint(1, 2))),
        (1, SetVar(player, "cursed", random.choice((None, None, 1)))),
        (1, Fire(player, 1, [random.choice((0, 45))])),
        (3, random.choice((Fire(player, 4, [random.choice(PLAYERS)]), Fire(player, 5)))),
        (1, CallNpc(player, 11, "OnErrand")),
        (1, Execute(spelled_out(f"@SetID({player}, {number}) @Done({player}, {number})"))),
        (1, Execute(spelled_out(f'@Done({player}, {taken}) @AddWorldVar("timers", 1) error("boom")'))),
        (3, Tick()),
        (1, Ack([effect.id for effect in engine.outbox(limit=2)])),
        (0.2, DeletePlayer(player)),
    ]
    weights, commands = zip(*weighted, strict=True)
    return random.choices(commands, weights)[0]
