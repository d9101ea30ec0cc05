"""What the game can send and ask."""

from typing import Annotated

from msgspec import Meta, Struct
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from questengine.engine.engine import Engine
from questengine.engine.reads import JournalEntry, Snapshot, Verdict
from questengine.engine.replies import Option, Outcome
from questengine.rules.values import LARGEST
from questengine.server import wire
from questengine.server.openapi import describe
from questengine.server.options import MAX_PAGE, MAX_WAIT
from questengine.server.reloader import Reloaded
from questengine.server.routing import Call, endpoint
from questengine.server.service import Health
from questengine.state.model import Effect

Id = Annotated[int, Meta(ge=1, le=LARGEST)]
After = Annotated[int, Meta(ge=0, le=LARGEST)]
Limit = Annotated[int, Meta(ge=1, le=MAX_PAGE)]
Wait = Annotated[float, Meta(ge=0, le=MAX_WAIT)]


class Named(Struct, frozen=True):
    id: int
    name: str


@endpoint("POST", "/v1/commands", "bad_json", "code_disabled", "batch_too_long")
async def commands(call: Call) -> list[Outcome]:
    """Run commands in order, each whole or not at all. The replies come once the changes are on disk."""
    service = call.service
    replies = await service.worker.run(wire.read_commands(call.body, service.options))
    outcomes = [reply.outcome for reply in replies]
    for outcome in outcomes:
        if outcome.effects:
            service.outbox.wake()
        if outcome.failures:
            service.metrics.failed_steps.inc(len(outcome.failures))
    return outcomes


@endpoint("GET", "/v1/outbox")
async def outbox(call: Call, after: After = 0, limit: Limit = 100, wait: Wait = 0) -> list[Effect]:
    """The effects not yet acknowledged, oldest first. With none, it waits up to `wait` seconds for one."""
    return await call.service.outbox.poll(after, limit, wait, call.request.receive)


@endpoint("GET", "/v1/players")
async def players(call: Call, after: After = 0, limit: Limit = 100) -> list[Named]:
    """The players whose IDs are above `after`, in order of ID."""
    return [Named(*each) for each in (await call.read(Engine.players, after, limit)).items()]


@endpoint("GET", "/v1/players/{player}", "unknown_player")
async def player(call: Call, player: Id) -> Snapshot:
    """All that the player has."""
    return await call.read(Engine.player, player)


@endpoint("GET", "/v1/players/{player}/journal", "unknown_player")
async def journal(call: Call, player: Id) -> list[JournalEntry]:
    """The quests under way, as a quest tracker shows them."""
    return await call.read(Engine.journal, player)


@endpoint("GET", "/v1/players/{player}/menu", "unknown_player")
async def menu(call: Call, player: Id) -> list[Option]:
    """The open menu's options."""
    return await call.read(Engine.menu, player)


@endpoint("GET", "/v1/players/{player}/markers", "unknown_player")
async def markers(
    call: Call, player: Id, npcs: Annotated[list[Id], Meta(max_length=MAX_PAGE)]
) -> dict[int, str]:
    """By NPC: "?" for a quest to hand in or talk about, "!" for one to take, or else ""."""
    return await call.read(Engine.markers, player, npcs)


@endpoint("GET", "/v1/players/{player}/quests/{quest}/why", "unknown_player")
async def why(call: Call, player: Id, quest: Id) -> list[str]:
    """What stops the player from accepting the quest or, once on it, from handing it in."""
    return await call.read(Engine.why, player, quest)


@endpoint("GET", "/v1/players/{player}/quests/{quest}/conditions", "unknown_player")
async def conditions(call: Call, player: Id, quest: Id) -> list[Verdict]:
    """Each condition for the quest's next step, met or not."""
    return await call.read(Engine.conditions, player, quest)


@endpoint("GET", "/v1/npcs/{npc}")
async def npc(call: Call, npc: Id) -> Named:
    """The name from the NPC's script or row; empty if neither has one."""
    return Named(npc, await call.read(Engine.npc_name, npc))


@endpoint("POST", "/v1/reload", "content_error")
async def reload(call: Call) -> Reloaded:
    """Load the world's files aside, and swap them in if they are sound."""
    return await call.service.reloader.reload()


@endpoint("GET", "/health", "stalled")
async def health(call: Call) -> Health:
    """200 while the engine and its database answer."""
    return call.service.health()


@endpoint("GET", "/metrics", media_type=CONTENT_TYPE_PLAIN_0_0_4)
async def metrics(call: Call) -> bytes:
    """Prometheus metrics."""
    return generate_latest(call.service.metrics.registry)


@endpoint("GET", "/openapi.json")
async def openapi(call: Call) -> bytes:
    """This API, in OpenAPI 3.1."""
    return describe(call.service.options)
