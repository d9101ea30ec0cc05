"""What the game tells the engine about quests, bags and time."""

from typing import Annotated

import typer

import questengine as qe
from questengine.cli.acting import VALUE_HELP, Count, Item, Player, Quest, RequestId, act
from questengine.cli.declare import PLAY, command
from questengine.cli.failures import Stop
from questengine.cli.invocation import Invocation
from questengine.tools.words import value_of


@command(PLAY, example="accept 1 1")
def accept(cli: Invocation, player: Player, quest: Quest, request_id: RequestId = None) -> int:
    """Accept a table quest. Every rule applies but standing at its giver."""
    return act(cli, qe.Accept(player, quest, request_id=request_id))


@command(PLAY, example="submit 1 1")
def submit(
    cli: Invocation,
    player: Player,
    quest: Quest,
    choice: Annotated[int | None, typer.Argument(help="The item picked from its `reward_choices`.")] = None,
    request_id: RequestId = None,
) -> int:
    """Hand in a table quest."""
    return act(cli, qe.Submit(player, quest, choice, request_id=request_id))


@command(PLAY, example="abandon 1 1")
def abandon(cli: Invocation, player: Player, quest: Quest, request_id: RequestId = None) -> int:
    """Give up an active quest."""
    return act(cli, qe.Abandon(player, quest, request_id=request_id))


@command(PLAY, example="fail 1 1")
def fail(cli: Invocation, player: Player, quest: Quest, request_id: RequestId = None) -> int:
    """Fail an active quest."""
    return act(cli, qe.Fail(player, quest, request_id=request_id))


@command(PLAY, example="report 1 kill 101\nreport 1,2 kill 101 3")
def report(
    cli: Invocation,
    players: Annotated[str, typer.Argument(help="A player's ID, or a party such as `1,2,3`.")],
    kind: Annotated[str, typer.Argument(help="What happened: `kill`, `visit`, `use` or a word of your own.")],
    target: Annotated[int, typer.Argument(help="The ID of what it happened to.")],
    count: Count = 1,
    request_id: RequestId = None,
) -> int:
    """Say that something happened: objectives, drops, then triggers."""
    try:
        party = [int(member) for member in players.split(",")]
    except ValueError:
        raise Stop("usage", f"the players must be IDs, as in 1 or 1,2,3, not {players!r}") from None
    return act(
        cli, qe.Report(party if len(party) > 1 else party[0], kind, target, count, request_id=request_id)
    )


@command(PLAY, example="give-item 1 300 2")
def give_item(
    cli: Invocation, player: Player, item: Item, count: Count = 1, request_id: RequestId = None
) -> int:
    """Put items in a player's bag."""
    return act(cli, qe.GiveItem(player, item, count, request_id=request_id))


@command(PLAY, example="take-item 1 300")
def take_item(
    cli: Invocation, player: Player, item: Item, count: Count = 1, request_id: RequestId = None
) -> int:
    """Take items from a player's bag."""
    return act(cli, qe.TakeItem(player, item, count, request_id=request_id))


@command(PLAY, example="set-var 1 level 12\nset-var 1 honour -5")
def set_var(
    cli: Invocation,
    player: Player,
    name: Annotated[str, typer.Argument(help="The variable's name.")],
    value: Annotated[str, typer.Argument(help=f"{VALUE_HELP} `nil` unsets it.")],
    request_id: RequestId = None,
) -> int:
    """Set a player's variable."""
    return act(cli, qe.SetVar(player, name, value_of(value), request_id=request_id))


@command(PLAY, example="tick")
def tick(cli: Invocation, request_id: RequestId = None) -> int:
    """Run the timers and deadlines that are due."""
    return act(cli, qe.Tick(request_id=request_id))


@command(PLAY, example="ack 1 2")
def ack(
    cli: Invocation,
    ids: Annotated[list[int], typer.Argument(help="IDs of effects, as `outbox` lists them.")],
    request_id: RequestId = None,
) -> int:
    """Remove effects that the game has carried out from the outbox."""
    return act(cli, qe.Ack(ids, request_id=request_id))
