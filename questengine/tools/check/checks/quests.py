"""Quests that do not exist, or that a player cannot take or hand in."""

from collections import Counter
from collections.abc import Iterator

from questengine.content.catalogue import Catalogue, Quest, Trigger
from questengine.content.conditions import Active, Completions, Done, walk
from questengine.rules.scripts import QUEST_HOOK
from questengine.tools.check.checks.ids import Rows, ids_in_calls, ids_in_hooks
from questengine.tools.check.rule import EXAMPLE_SCRIPT, Finding, Severity, rule
from questengine.tools.check.world import World


@rule("unknown-quest", bad="Lua_Mession_Submit(p, 11)", good="Lua_Mession_Submit(p, 1)")
def unknown_quest(world: World) -> Iterator[Finding]:
    """A quest has no row, and the scripts do not treat it as a scripted quest either.

    A quest with no row is fine if some script accepts it. Beside a quests table, some script must
    also end it, or else its ID is probably a slip; that is a warning.
    """
    if world.catalogue is None:
        return
    quests, facts = world.catalogue.quests, world.facts
    rows = Rows("quests", quests)
    uses = [
        (bool(call.with_role("objective")), place, quest)
        for call, place, quest in ids_in_calls(world, "quest")
    ]
    uses += ((False, place, quest) for place, quest in ids_in_hooks(world, QUEST_HOOK))
    yield from _unknown_prerequisites(world, world.catalogue, rows)
    mentions = Counter(quest for *_, quest in uses)
    for needs_row, place, quest in uses:
        if quest in quests:
            continue
        severity: Severity = "warning"
        if needs_row:
            severity, message = "error", f"quest {quest} is not in the quests table, so it has no objectives"
        elif not facts.quests_accepted.likely(quest, facts.loose):
            message = f"quest {quest} is in no table, and no script accepts it"
            if (
                quests
                and quest not in facts.quests_accepted
                and not world.names.exists(f"Event_{quest}_Request")
            ):
                severity = "error"
        elif quests and quest in facts.quests_accepted.values and not _may_end(world, quest, mentions[quest]):
            message = f"quest {quest} is not in the quests table, and no script ever ends it"
        else:
            continue
        advice = rows.advice(quest) if quests else "correct the ID, or accept the quest somewhere"
        yield Finding(place, message, advice, quest, severity)


@rule(
    "no-giver",
    "warning",
    file="data/quests_north.csv",
    bad="id,name,givers\n2,Bears,",
    good="id,name,givers\n2,Bears,1002",
)
def no_giver(world: World) -> Iterator[Finding]:
    """Nothing starts a quest: it has no givers, no `auto_accept`, and no script accepts it.

    If the game starts it with the Accept command, suppress this.
    """
    for quest in world.catalogue.quests.values() if world.catalogue else ():
        if not _can_start(world, quest):
            advice = "name an NPC in givers, set auto_accept, or call Lua_Mession_Accept in a script"
            yield Finding(quest.source, f"nobody gives quest {quest.id} ({quest.name})", advice, quest.id)


@rule(
    "no-ender",
    "warning",
    file="data/quests_north.csv",
    bad="id,name,auto_accept,enders\n2,Bears,yes,",
    good="id,name,auto_accept,enders\n2,Bears,yes,1002",
)
def no_ender(world: World) -> Iterator[Finding]:
    """Nothing takes a quest back: it has no enders, no `auto_submit`, and no script hands it in.

    If the game hands it in with the Submit command, suppress this.
    """
    for quest in world.catalogue.quests.values() if world.catalogue else ():
        # Enders default to the givers, so a quest with neither is one mistake.
        if not (quest.enders or quest.auto_submit or _may_hand_in(world, quest.id)) and _can_start(
            world, quest
        ):
            advice = "name an NPC in enders, set auto_submit, or call Lua_Mession_Submit in a script"
            yield Finding(
                quest.source, f"nobody takes quest {quest.id} ({quest.name}) back", advice, quest.id
            )


@rule(
    "quests-not-offered",
    "warning",
    file=EXAMPLE_SCRIPT,
    bad='function NPC_1002_OnDefault(map, p) Lua_Mession_Say(p, "Halt") end',
    good='function NPC_1002_OnDefault(map, p) Lua_Mession_Say(p, "Halt") Lua_Mession_OfferQuests(p) end',
)
def quests_not_offered(world: World) -> Iterator[Finding]:
    """An NPC gives or takes back quests, but its script replaces the menu and never offers them."""
    if (catalogue := world.catalogue) is None:
        return
    facts = world.facts
    for npc in {**catalogue.given_by, **catalogue.ended_by}:
        if (found := world.names.functions.get(f"NPC_{npc}_OnDefault")) is None:
            continue
        stranded = [
            *(
                q
                for q in catalogue.given_by.get(npc, ())
                if not q.auto_accept and not facts.quests_accepted.likely(q.id, facts.loose)
            ),
            *(
                q
                for q in catalogue.ended_by.get(npc, ())
                if not q.auto_submit and not _may_hand_in(world, q.id)
            ),
        ]
        script, function = found
        if stranded and function not in facts.offering_functions:
            quest = stranded[0]
            message = f"NPC {npc} deals with quest {quest.id} ({quest.name}), but this script never offers it"
            yield Finding((script, function.at), message, "call Lua_Mession_OfferQuests(p) in it", quest.id)


def _unknown_prerequisites(world: World, catalogue: Catalogue, rows: Rows) -> Iterator[Finding]:
    """The engine lets these pass if any script has the number, for whatever purpose."""
    waiting: list[Quest | Trigger] = [*catalogue.quests.values(), *catalogue.triggers]
    for row in waiting:
        nodes = walk(row.requires) if row.requires else ()
        named = [
            *getattr(row, "after", ()),
            *(n.quest for n in nodes if isinstance(n, Done | Active | Completions)),
        ]
        for quest in named:
            if quest not in catalogue.quests and quest not in world.facts.quests_accepted:
                message = f"this waits for quest {quest}, which is in no table, and which no script accepts"
                yield Finding(row.source, message, rows.advice(quest), getattr(row, "id", None))


def _can_start(world: World, quest: Quest) -> bool:
    return bool(quest.givers or quest.auto_accept) or world.facts.quests_accepted.likely(
        quest.id, world.facts.loose
    )


def _may_hand_in(world: World, quest: int) -> bool:
    facts = world.facts
    # A script that is told the ID, by a hook or as the current mission, need not spell it out.
    is_told = world.names.exists(f"Quest_{quest}_OnReady") or world.names.exists("Quest_OnReady")
    if facts.quests_handed_in.open and (is_told or facts.quests_made_current.likely(quest, facts.loose)):
        return True
    return facts.quests_handed_in.likely(quest, facts.loose)


def _may_end(world: World, quest: int, mentions: int) -> bool:
    facts = world.facts
    if mentions > 1 and (facts.quests_handed_in.open or facts.quests_given_up.open):
        return True
    return _may_hand_in(world, quest) or facts.quests_given_up.likely(quest, facts.loose)
