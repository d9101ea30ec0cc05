"""Questions about a player, and the outbox. None changes anything."""

from operator import attrgetter
from typing import Annotated

import typer
from rich.text import Text

from questengine.cli import paging, views
from questengine.cli.acting import Player, Quest
from questengine.cli.declare import READ, command
from questengine.cli.invocation import Invocation
from questengine.cli.render import Names, effect_call, journal_lines, option_lines


@command(READ, example="journal 1")
def journal(cli: Invocation, player: Player) -> None:
    """Show what the player's quest tracker shows."""
    with cli.open_to_read() as engine:
        entries = engine.journal(player)
        cli.show(entries, journal_lines(entries, Names(engine)))


@command(READ, example="menu 1")
def menu(cli: Invocation, player: Player) -> None:
    """Show the player's open menu, with the ID of each option."""
    with cli.open_to_read() as engine:
        options = engine.menu(player)
    lines = [
        Text.assemble(line, (f"  [{option.id}]", "dim"))
        for option, line in zip(options, option_lines(options), strict=True)
    ]
    cli.show(options, lines or ["No open menu."])


@command(READ, example="markers 1\nmarkers 1 1001 1003")
def markers(
    cli: Invocation,
    player: Player,
    npcs: Annotated[list[int] | None, typer.Argument(help="By default, every NPC that has a marker.")] = None,
) -> None:
    """Show the ! and ? that the player sees over NPCs."""
    with cli.open_to_read() as engine:
        found = engine.markers(player, npcs or views.quest_npcs(engine.catalogue))
        found = {npc: marker for npc, marker in found.items() if marker or npcs}
        cli.show(found, views.marker_lines(found, Names(engine)) if found else ["No NPC has a marker."])


@command(READ, example="why 1 2")
def why(cli: Invocation, player: Player, quest: Quest) -> None:
    """Show each condition for accepting or handing in a quest, met or not."""
    with cli.open_to_read() as engine:
        verdicts = engine.conditions(player, quest)
        handing_in = any(entry.quest == quest for entry in engine.journal(player))
        in_table = quest in engine.catalogue.quests
        lines = list(views.verdict_lines(Names(engine).quest(quest), handing_in, verdicts))
    if not in_table:
        lines[0] = Text(f"quest {quest} has no table row: it is up to a script to give it and take it back")
    found = {
        "player": player,
        "quest": quest,
        "in_table": in_table,
        "step": "submit" if handing_in else "accept",
        "conditions": verdicts,
        "unmet": [verdict.text for verdict in verdicts if not verdict.met],
    }
    cli.show(found, lines)


@command(READ, example="outbox")
def outbox(cli: Invocation, after: paging.After = 0, limit: paging.Limit = None) -> None:
    """List the effects that the game has not yet acknowledged, oldest first."""
    from questengine.cli.stored import open_store

    with open_store(cli) as store:
        cli.show_rows(
            paging.rows(store.outbox, attrgetter("id"), after, limit),
            lambda effect: f"{effect.id}  player {effect.player}  {effect_call(effect)}",
            "The outbox is empty.",
        )
