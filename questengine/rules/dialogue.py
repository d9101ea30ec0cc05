"""Talking to an NPC: clicks, the quest menu, and the pages that lead to accepting and handing in."""

from collections.abc import Iterator

from questengine.content.catalogue import Quest
from questengine.rules import (
    accept,
    availability,
    bag,
    endings,
    markup,
    menus,
    objectives,
    quest_hooks,
    reports,
    values,
)
from questengine.rules.index import TALK
from questengine.rules.refusal import Misuse, Refusal
from questengine.rules.turn import Turn
from questengine.state.model import NEVER_TAKEN, READY, MenuOption
from questengine.state.player import Player


def npc_name(turn: Turn, npc: int) -> str:
    row = turn.catalogue.npcs.get(npc) if turn.catalogue.npcs else None
    return turn.hooks.npc_names.get(npc) or (row.name if row else "")


def click(turn: Turn, player: Player, npc: int, map_id: int) -> None:
    if player.menu is not None:
        menus.close(turn, player)
    if npc in turn.index.talked_to or turn.index.hears_all_talk:
        reports.report(turn, (player,), TALK, npc, 1)
    handler = turn.hooks.clicks.get(npc)
    if handler is not None:
        turn.scripts.call_npc(handler, player, map_id)
        return
    check_known(turn, npc)
    row = turn.catalogue.npcs.get(npc) if turn.catalogue.npcs else None
    if row and row.talk:
        menus.say(turn, player, turn.source.random().choice(row.talk) if row.talk[1:] else row.talk[0])
    offer_quests(turn, player, npc)


def check_known(turn: Turn, npc: int) -> None:
    tables = turn.catalogue
    mentions = (turn.hooks.npcs, tables.npcs or (), tables.given_by, tables.ended_by, turn.index.talked_to)
    if not any(npc in mentioned for mentioned in mentions):
        raise Misuse("unknown_npc", f"there is no NPC {npc}: no table or script names it")


def offer_quests(turn: Turn, player: Player, npc: int) -> int:
    """Offer what the NPC takes back, then what it gives. Returns how many."""
    options = [
        _option(player, f"Hand in: {quest.name}", "submit", quest) for quest in to_hand_in(turn, player, npc)
    ]
    options += (_option(player, quest.name, "accept", quest) for quest in to_accept(turn, player, npc))
    if options:
        menus.offer(turn, player, *options)
    return len(options)


def to_hand_in(turn: Turn, player: Player, npc: int) -> Iterator[Quest]:
    for quest_id, run in sorted(player.running.items()):
        quest = turn.quests.get(quest_id)
        if quest and run.state == READY and npc in quest.enders:
            yield quest


def to_accept(turn: Turn, player: Player, npc: int) -> Iterator[Quest]:
    """Room in the log and the bag is left out: the player can make some, once told."""
    for quest in turn.catalogue.given_by.get(npc, ()):
        if (
            availability.meets_requirements(turn, player, quest)
            and quest_hooks.veto(turn, player, quest.id) is None
        ):
            yield quest


def is_awaited(turn: Turn, player: Player, npc: int) -> bool:
    """Whether talking to the NPC would move an objective."""
    listeners = turn.index.listeners.get((TALK, npc))
    return listeners is not None and any(
        objectives.still_needed(objective, run)
        for quest, run in player.running.items()
        for objective in listeners.objectives.get(quest, ())
    )


def choose(turn: Turn, player: Player, option_id: object, text: object) -> None:
    menu = player.menu
    option = menus.by_id(menu).get(values.text(option_id, "the option's ID"))
    if menu is None or option is None:
        raise menus.stale("that option is not in the player's open menu")
    turn.scene = menu
    menus.close(turn, player)
    if option.function:
        _call(turn, player, option, menu.map, text)
        return
    quest = turn.quests.get(option.quest)
    if quest is None or menu.npc not in (quest.givers if option.action == "accept" else quest.enders):
        raise menus.stale(f"NPC {menu.npc} no longer deals with quest {option.quest}")
    if option.action == "accept":
        _accept_page(turn, player, quest, option.page)
    else:
        _complete_page(turn, player, quest, option.page, option.choice)


def _call(turn: Turn, player: Player, option: MenuOption, map_id: int, text: object) -> None:
    handler = turn.hooks.functions.get(option.function)
    if handler is None:
        raise menus.stale("the script behind that option is gone")
    answer = []
    if option.action == "ask":
        if text is None:
            raise Refusal("text_needed", "that option asks a question, so it needs a text")
        answer.append(values.text(text, "the answer"))
    turn.scripts.call_with(handler, player.id, (map_id, player.id, *answer, *option.args))


def _accept_page(turn: Turn, player: Player, quest: Quest, page: int) -> None:
    if page >= len(quest.accept_talk):
        accept.accept(turn, player, quest.id)
    elif refusal := availability.obstacle(
        turn, player, quest.id, quest, player.quests.get(quest.id, NEVER_TAKEN)
    ):
        raise refusal
    else:
        menus.say(turn, player, quest.accept_talk[page])
        label = _button(quest.accept_talk, quest.accept_reply, page, "Accept")
        menus.offer(turn, player, _option(player, label, "accept", quest, page + 1))


def _complete_page(turn: Turn, player: Player, quest: Quest, page: int, choice: int) -> None:
    if choice and choice not in quest.reward_choices:
        raise menus.stale("that reward is no longer offered")
    if choice or (page >= len(quest.complete_talk) and not quest.reward_choices):
        endings.submit(turn, player, quest.id, choice)
    elif refusal := endings.obstacle(turn, player, quest.id):
        raise refusal
    elif page < len(quest.complete_talk):
        menus.say(turn, player, quest.complete_talk[page])
        label = _button(quest.complete_talk, quest.complete_reply, page, "Hand in")
        menus.offer(turn, player, _option(player, label, "submit", quest, page + 1))
    else:
        menus.say(turn, player, "Choose your reward.")
        for item, count in quest.reward_choices.items():
            label = bag.item_name(turn, item) + (f" x{count}" if count > 1 else "")
            menus.offer(turn, player, _option(player, label, "submit", quest, page, item))


def _button(pages: tuple[str, ...], replies: tuple[str, ...], page: int, last: str) -> str:
    return (replies[page] if page < len(replies) else "") or ("Continue" if pages[page + 1 :] else last)


def _option(
    player: Player, label: str, action: str, quest: Quest, page: int = 0, choice: int = 0
) -> MenuOption:
    return MenuOption(*markup.render(label, player.name), action, quest=quest.id, page=page, choice=choice)
