"""One player's life in any world, with every command, in an order in which each succeeds."""

from collections.abc import Callable, Iterator
from pathlib import Path
from uuid import uuid4

from generate import TOP_LEVEL

import questengine as q
from questengine.content import Catalogue, load_catalogue
from questengine.content.catalogue import Quest

EVENT = 999_999
Step = tuple[str, Callable[[int], q.Command]]  # one with no name only prepares the next


def simplest_quest(catalogue: Catalogue) -> Quest:
    return next(
        quest
        for quest in catalogue.quests.values()
        if quest.givers and not quest.after and [goal.kind for goal in quest.objectives] == ["kill"]
    )


def add_probes(world: Path) -> None:
    """A world of tables alone has nothing for CallNpc, Fire or `test` to run."""
    quest = simplest_quest(load_catalogue(world, lambda _: True))
    body = "Lua_Mession_SetVar(p, 'probed', {}) Lua_Mession_Say(p, 'Hello.') end\n".format
    script = f"function NPC_{quest.givers[0]}_OnProbe(map, p) {body(1)}"
    script += f"function Event_{EVENT}_Request(p) {body(2)}"
    scenario = f"set-var level {TOP_LEVEL}\nclick {quest.givers[0]}\naccept {quest.id}\nfire {EVENT}\n"
    for name, text in (("lua/npc/probe.lua", script), ("scenarios/probe.scenario", scenario)):
        (world / name).parent.mkdir(parents=True, exist_ok=True)
        (world / name).write_text(text, "utf-8")


def life(engine: q.Engine) -> Iterator[Step]:
    row = simplest_quest(engine.catalogue)
    quest, item, hunt = row.id, min(engine.catalogue.items or [1]), row.objectives[0]
    yield "CreatePlayer", lambda p: q.CreatePlayer(p, "Ada")
    yield "SetVar", lambda p: q.SetVar(p, "level", TOP_LEVEL)
    yield "GiveItem", lambda p: q.GiveItem(p, item, 2)
    yield "TakeItem", lambda p: q.TakeItem(p, item)
    yield "GiveItem with a request_id", lambda p: q.GiveItem(p, item, request_id=uuid4().hex)
    yield "CallNpc", lambda p: q.CallNpc(p, row.givers[0], "OnProbe")
    yield "Fire", lambda p: q.Fire(p, EVENT)
    yield "Click", lambda p: q.Click(p, row.givers[0])
    yield "Choose", lambda p: q.Choose(p, next(o.id for o in engine.menu(p) if o.quest == quest))
    yield "Close", q.Close
    if row.accept_talk:
        yield "", lambda p: q.Accept(p, quest)
    yield "Abandon", lambda p: q.Abandon(p, quest)
    yield "", lambda p: q.Accept(p, quest)
    yield "Fail", lambda p: q.Fail(p, quest)
    yield "Accept", lambda p: q.Accept(p, quest)
    yield "Report", lambda p: q.Report(p, hunt.kind, hunt.targets[0], hunt.count)
    yield "Submit", lambda p: q.Submit(p, quest, min(row.reward_choices, default=None))
    yield "Invoke", lambda p: q.Invoke("Lua_Mession_Effect", [p, "mail", "hello"])
    effects = (effect.id for effect in engine.outbox())
    yield "Ack", lambda _: q.Ack([next(effects)])
    yield "Execute", lambda p: q.Execute(f"return Lua_Mession_AddVar({p}, 'gold', 1)")
    yield "Tick", lambda _: q.Tick()
    yield "DeletePlayer", q.DeletePlayer


def settle_in(engine: q.Engine) -> tuple[int, list[int]]:
    """Make player 1, for the reads. Returns their quest, and some NPCs."""
    quest = simplest_quest(engine.catalogue).id
    engine.run_all([q.CreatePlayer(1, "Ada"), q.SetVar(1, "level", TOP_LEVEL), q.Accept(1, quest)])
    return quest, sorted(engine.catalogue.given_by)[:8]
