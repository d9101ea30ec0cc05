"""The verbs of the prompt and of scenario files. Each turns its words into a step."""

from collections.abc import Callable, Mapping
from datetime import datetime
from difflib import get_close_matches
from typing import Final
from zoneinfo import ZoneInfo

from questengine.content.cells import CellError, quoted
from questengine.content.numbers import duration
from questengine.engine import commands as c
from questengine.tools.scenarios import steps
from questengine.tools.scenarios.arguments import Verb, counted, known_player, named
from questengine.tools.scenarios.lines import StepError, Word, Words, fold, quote
from questengine.tools.scenarios.names import NoSuchName, pick
from questengine.tools.scenarios.stage import Stage
from questengine.tools.scenarios.steps import Step

ALIASES: Final = {"c": "click", "talk": "click", "call": "call-npc", "give": "give-item", "take": "take-item"}
ALIASES.update({"set": "set-var", "hand-in": "submit", "lua": "execute", "as": "player", "pick": "choose"})
REPORTS: Final = ("kill", "visit", "use")
ABOUT_PLAYERS: Final = ("player", "as", "create-player", "load-player")
BEFORE_ANY_PLAYER: Final = (*ABOUT_PLAYERS, "clock", "wait", "skip", "tick", "seed", "restart")


def opening(stage: Stage, words: list[Word]) -> Step | None:
    """The step that creates the first player, if these words need one and there is none."""
    if stage.players or words[0].keyword in BEFORE_ANY_PLAYER:
        return None
    return steps.Switch(stage.player)


def is_verb(word: Word) -> bool:
    return word.keyword in VERBS or word.keyword in ALIASES or word.keyword in REPORTS


def parse(stage: Stage, words: list[Word], other_verbs: tuple[str, ...] = ("expect",)) -> Step:
    if words[0].keyword in REPORTS:
        words = [Word("report"), *words]
    name = ALIASES.get(words[0].keyword, words[0].keyword)
    if name not in VERBS:
        near = get_close_matches(name[:40], [*VERBS, *REPORTS, *other_verbs], n=2)
        advice = f"did you mean {' or '.join(sorted(near))}?" if near else ""
        advice = advice or f"start with one of: {', '.join([*VERBS, *other_verbs])}"
        raise StepError(f"{quoted(words[0].text)} is not a step", advice)
    return VERBS[name](stage, words[1:])


def _map(words: Words) -> int:
    for position, word in enumerate(words.left):
        if word.keyword.startswith("map="):
            return Word(words.left.pop(position).text[4:]).number(0)
    return 0


def _click(stage: Stage, words: Words) -> Step:
    map_id = _map(words)
    return c.Click(stage.player, named(stage, stage.names.npcs, words), map=map_id)


def _choose(stage: Stage, words: Words) -> Step:
    menu = stage.menu()
    answer = words.after("answer", {fold(option.label) for option in menu})
    option = pick(menu, words, stage.loosely)
    if answer is None:
        return c.Choose(stage.player, option.id)
    if not option.asks:
        raise StepError(f"{quote(option.label)} does not ask a question", "leave out the answer")
    text = answer.phrase("the answer").text
    answer.end()
    return c.Choose(stage.player, option.id, text)


def _call_npc(stage: Stage, words: Words) -> Step:
    map_id, npc = _map(words), stage.names.npcs.find(words.first("the NPC"), stage.loosely)
    return c.CallNpc(stage.player, npc, words.first("the hook").text, tuple(words.values()), map=map_id)


def _on_quest(command: Callable[[int, int], Step]) -> Callable[[Stage, Words], Step]:
    return lambda stage, words: command(stage.player, named(stage, stage.names.quests, words))


def _on_item(command: Callable[[int, int, int], Step]) -> Callable[[Stage, Words], Step]:
    return lambda stage, words: command(stage.player, *counted(stage, stage.names.items, words))


def _submit(stage: Stage, words: Words) -> Step:
    choice, item = words.after("choice", stage.names.quests.ids), None
    if choice is not None:
        item = named(stage, stage.names.items, choice)
        choice.end()
    return c.Submit(stage.player, named(stage, stage.names.quests, words), item)


def _report(stage: Stage, words: Words) -> Step:
    party, who = words.after("for"), stage.player
    members = party and [known_player(stage, word) for word in (party.first("the party"), *party.all())]
    kind = words.first("the kind").text
    if not words.left and kind.lower() in REPORTS:
        raise words.wrong("the target is missing")
    if not words.left or words.left[0] == Word("0"):
        del words.left[:1]
        return c.Report(members or who, kind, 0, words.first("the count").number() if words.left else 1)
    try:
        return c.Report(members or who, kind, *counted(stage, stage.names.targets(kind), words))
    except NoSuchName as error:
        if stage.names.targets(kind) is stage.names.items:
            raise
        advice = "monsters and places go by ID, unless the npcs table names them; in play, `journal` shows it"
        raise StepError(f"no target is called {quote(error.name)}", advice) from None


def _set_var(stage: Stage, words: Words) -> Step:
    name = words.first("the variable").text
    if words.left[:1] == [Word("=")]:
        words.first("=")
    return c.SetVar(stage.player, name, words.phrase("the value").value())


def _ack(stage: Stage, words: Words) -> Step:
    return c.Ack([word.number() for word in words.all()] or [effect.id for effect in stage.engine.outbox()])


def _player(stage: Stage, words: Words) -> Step:
    if words.left and words.left[0].is_number:
        player = words.first("the ID").number()
        name = words.phrase("the name").text if words.left else ""
        if name and fold(stage.players.get(player, name)) != fold(name):
            advice = "use another ID, or name the player before the first step"
            raise StepError(f"player {player} is already called {quote(stage.players[player])}", advice)
        return steps.Switch(player, name)
    word = words.phrase("the player")
    if fold(word.text) in map(fold, stage.players.values()):
        return steps.Switch(known_player(stage, word))
    free = next(number for number in range(1, len(stage.players) + 2) if number not in stage.players)
    return steps.Switch(free, word.text)


def _seconds(words: Words) -> int:
    try:
        return duration(words.phrase("the time").text)
    except CellError as error:
        raise StepError(error.message, error.advice) from None


def _clock(stage: Stage, words: Words) -> Step:
    text = words.phrase("the date").text
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise StepError(f"{quoted(text)} is not a date and time", "write it like 2024-03-31 05:59") from None
    zone = moment.tzinfo or ZoneInfo(stage.engine.catalogue.settings.timezone)
    return steps.SetClock(moment.replace(tzinfo=zone).timestamp())


def _seed(stage: Stage, words: Words) -> Step:
    word = words.first("the seed")
    if not word.text.isprintable():
        raise words.wrong(f"{quote(word.text)} cannot be a seed")
    return steps.Seed(word.number(-(2**63)) if word.is_number else word.text)


_TABLE: Final[list[Verb[Step]]] = [
    Verb("click NPC [map=N]", "talk to an NPC", _click),
    Verb("choose OPTION [2nd] [answer TEXT]", "pick an option of the open menu", _choose),
    Verb("close", "leave the open menu", lambda stage, _: c.Close(stage.player)),
    Verb(
        "report KIND [TARGET [COUNT]] [for PLAYER...]", "something happened; also: kill, visit, use", _report
    ),
    Verb("give-item ITEM [COUNT]", "put items in the bag", _on_item(c.GiveItem)),
    Verb("take-item ITEM [COUNT]", "take items from the bag", _on_item(c.TakeItem)),
    Verb("set-var NAME VALUE", "set a variable; nil unsets it", _set_var),
    Verb("accept QUEST", "accept a quest without its giver", _on_quest(c.Accept)),
    Verb("submit QUEST [choice ITEM]", "hand in a quest without its ender", _submit),
    Verb("abandon QUEST", "give up a quest", _on_quest(c.Abandon)),
    Verb("fail QUEST", "fail a quest", _on_quest(c.Fail)),
    Verb("call-npc NPC HOOK [VALUE...] [map=N]", "run another hook of an NPC", _call_npc),
    Verb(
        "fire EVENT [VALUE...]",
        "run an event",
        lambda stage, words: c.Fire(stage.player, words.first("the event").number(), tuple(words.values())),
    ),
    Verb(
        "invoke FUNCTION [VALUE...]",
        "call a global function",
        lambda _, words: c.Invoke(words.first("the function").text, tuple(words.values())),
    ),
    Verb("execute LUA", "run Lua code", lambda _, words: c.Execute(words.phrase("the code").text)),
    Verb("tick", "run the timers that are due", lambda *_: c.Tick()),
    Verb("ack [ID...]", "remove effects from the outbox; all, with no ID", _ack),
    Verb("wait TIME", "let time pass, running timers", lambda _, words: steps.Wait(_seconds(words))),
    Verb("skip TIME", "move the clock on, running nothing", lambda _, words: steps.Skip(_seconds(words))),
    Verb("clock DATE [TIME]", "set the clock, in the world's time zone", _clock),
    Verb("seed NUMBER", "roll other dice from here on", _seed),
    Verb("restart", "stop the engine and start it again", lambda *_: steps.Restart()),
    Verb("player [ID] [NAME]", "switch to a player, creating a new one", _player),
    Verb(
        "create-player ID NAME",
        "add a player without switching",
        lambda _, words: c.CreatePlayer(words.first("the ID").number(), words.phrase("the name").text),
    ),
    Verb(
        "delete-player PLAYER",
        "remove a player",
        lambda stage, words: c.DeletePlayer(known_player(stage, words.phrase("the player"))),
    ),
    Verb(
        "load-player FILE",
        "switch to a copy of an exported player",
        lambda _, words: steps.LoadPlayer(words.phrase("the file").text),
    ),
]
VERBS: Final[Mapping[str, Verb[Step]]] = {verb.usage.split()[0]: verb for verb in _TABLE}
