"""Each command: check its values, then hand over to a rule."""

from collections.abc import Callable, Set
from itertools import islice
from typing import Any, Final

from questengine.engine import commands as c
from questengine.engine import relay, transfer
from questengine.problems import did_you_mean
from questengine.rules import (
    accept,
    availability,
    dialogue,
    effects,
    endings,
    inventory,
    menus,
    players,
    reports,
    settling,
    values,
    variables,
)
from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.rules.values import LARGEST
from questengine.state.model import Value

MAX_ACKS: Final = 1_000_000
MAX_CODE: Final = 1 << 20


def _create_player(turn: Turn, command: c.CreatePlayer) -> None:
    players.create(
        turn,
        values.whole(command.player, "a player ID"),
        values.text(command.name, "the name", values.MAX_NAME),
    )


def _delete_player(turn: Turn, command: c.DeletePlayer) -> None:
    players.delete(turn, turn.player(command.player))


def _click(turn: Turn, command: c.Click) -> None:
    player = settling.actor(turn, command.player)
    turn.scene = command
    npc, map_id = command.npc, command.map
    if type(npc) is not int or type(map_id) is not int or not 0 <= map_id <= LARGEST:
        npc, map_id = values.whole(npc, "an NPC ID"), values.whole(map_id, "a map ID", 0)
    dialogue.click(turn, player, npc, map_id)


def _call_npc(turn: Turn, command: c.CallNpc) -> None:
    player = settling.actor(turn, command.player)
    turn.scene = command
    npc, map_id, hook = command.npc, command.map, command.hook
    if type(npc) is not int or type(map_id) is not int or not 0 <= map_id <= LARGEST or type(hook) is not str:
        npc, map_id, hook = (
            values.whole(npc, "an NPC ID"),
            values.whole(map_id, "a map ID", 0),
            values.name(hook, "the hook"),
        )
    hooks = turn.hooks.npcs.get(npc)
    if hooks is None or hook not in hooks:
        dialogue.check_known(turn, npc)
        raise _missing("unknown_hook", f"NPC_{npc}_{values.name(hook, 'the hook')}", turn)
    if type(command.args) is tuple and not command.args:
        turn.scripts.call_npc(hooks[hook], player, map_id)
    else:
        turn.scripts.call_with(hooks[hook], player.id, [map_id, player.id, *values.arguments(command.args)])


def _choose(turn: Turn, command: c.Choose) -> None:
    dialogue.choose(turn, settling.actor(turn, command.player), command.option, command.text)


def _close(turn: Turn, command: c.Close) -> None:
    menus.close(turn, settling.actor(turn, command.player))


def _fire(turn: Turn, command: c.Fire) -> None:
    player, event = settling.actor(turn, command.player), values.whole(command.event, "an event ID")
    if event not in turn.hooks.events:
        raise Misuse("unknown_event", f"there is no Event_{event}_Request")
    turn.scripts.call_with(turn.hooks.events[event], player.id, [player.id, *values.arguments(command.args)])


def _accept(turn: Turn, command: c.Accept) -> None:
    player = settling.actor(turn, command.player)
    accept.accept(turn, player, availability.row(turn, values.whole(command.quest, "a quest ID")).id)


def _submit(turn: Turn, command: c.Submit) -> None:
    player = settling.actor(turn, command.player)
    choice = 0 if command.choice is None else values.whole(command.choice, "the choice", 0)
    endings.submit(turn, player, availability.row(turn, values.whole(command.quest, "a quest ID")).id, choice)


def _abandon(turn: Turn, command: c.Abandon) -> None:
    endings.abandon(turn, settling.actor(turn, command.player), values.whole(command.quest, "a quest ID"))


def _fail(turn: Turn, command: c.Fail) -> None:
    endings.fail(turn, settling.actor(turn, command.player), values.whole(command.quest, "a quest ID"))


def _report(turn: Turn, command: c.Report) -> None:
    named = command.players
    if type(named) is not int and isinstance(named, list | tuple | range | Set):
        party = list(dict.fromkeys([settling.actor(turn, member) for member in named]))
    else:
        party = [settling.actor(turn, named)]
    kind, target, count = command.kind, command.target, command.count
    if type(kind) is not str or kind not in turn.index.kinds:
        kind = values.name(kind, "the kind").lower()
    reports.report(
        turn, party, kind, values.whole(target, "the target", 0), values.whole(count, "the count"), True
    )


def _give_item(turn: Turn, command: c.GiveItem) -> None:
    player = settling.actor(turn, command.player)
    inventory.give(
        turn, player, values.whole(command.item, "an item ID"), values.whole(command.count, "the count"), True
    )


def _take_item(turn: Turn, command: c.TakeItem) -> None:
    player = settling.actor(turn, command.player)
    inventory.take(
        turn, player, values.whole(command.item, "an item ID"), values.whole(command.count, "the count"), True
    )


def _set_var(turn: Turn, command: c.SetVar) -> None:
    player, name = settling.actor(turn, command.player), values.name(command.name, "a variable's name")
    variables.mirror(turn, player, name, values.plain(command.value, "the value"))


def _tick(turn: Turn, command: c.Tick) -> None:
    settling.tick(turn)


def _ack(turn: Turn, command: c.Ack) -> None:
    if not isinstance(command.ids, list | tuple | range | Set):
        raise values.wrong("ids", "a list of effect IDs", command.ids)
    if list(islice(command.ids, MAX_ACKS, MAX_ACKS + 1)):
        raise Misuse("limit", f"one Ack takes at most {MAX_ACKS:,} IDs")
    effects.acknowledge(turn, [values.whole(effect, "an effect ID") for effect in command.ids])


def _invoke(turn: Turn, command: c.Invoke) -> list[Value]:
    name = values.name(command.function, "the function's name")
    if name not in turn.hooks.functions:
        raise _missing("unknown_function", name, turn)
    return turn.scripts.ask(turn.hooks.functions[name], 0, values.arguments(command.args))


def _execute(turn: Turn, command: c.Execute) -> list[Value]:
    return turn.scripts.execute(values.text(command.code, "the code", MAX_CODE))


def _missing(reason: str, function: str, turn: Turn) -> Misuse:
    advice = did_you_mean(function, turn.hooks.functions)
    return Misuse(reason, f"no script defines {function}" + (advice and f"; {advice}"))


HANDLERS: Final[dict[type[c.Command], Callable[[Turn, Any], list[Value] | None]]] = {
    c.CreatePlayer: _create_player,
    c.DeletePlayer: _delete_player,
    c.Click: _click,
    c.Choose: _choose,
    c.Close: _close,
    c.CallNpc: _call_npc,
    c.Fire: _fire,
    c.Accept: _accept,
    c.Submit: _submit,
    c.Abandon: _abandon,
    c.Fail: _fail,
    c.Report: _report,
    c.GiveItem: _give_item,
    c.TakeItem: _take_item,
    c.SetVar: _set_var,
    c.Tick: _tick,
    c.Ack: _ack,
    c.Invoke: _invoke,
    c.Execute: _execute,
    relay.RelayedTick: relay.tick,
    transfer.ImportPlayer: transfer.bring_in,
}
