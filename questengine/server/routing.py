"""An endpoint is declared once, as a typed function. Its route, checks and OpenAPI entry come from that."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, Final, TypeVar, get_origin, get_type_hints

import msgspec
from starlette.requests import Request

from questengine.server import wire
from questengine.server.service import Service

JSON: Final = "application/json"

Result = TypeVar("Result")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])


class Call:
    """What a handler is given first."""

    __slots__ = ("body", "request", "service")

    def __init__(self, service: Service, request: Request, body: bytearray) -> None:
        self.service, self.request, self.body = service, request, body

    def read(self, read: Callable[..., Result], *args: object) -> Awaitable[Result]:
        """Run one of Engine's reads, in turn with the commands."""
        return self.service.worker.call(lambda: read(self.service.engine, *args))


class Endpoint:
    def __init__(
        self,
        method: str,
        path: str,
        handler: Callable[..., Awaitable[Any]],
        reasons: tuple[str, ...],
        media_type: str,
    ) -> None:
        self.method, self.path, self.handler, self.reasons = method, path, handler, reasons
        self.media_type = media_type
        self.name, self.description = handler.__name__, inspect.getdoc(handler)
        hints = get_type_hints(handler, include_extras=True)
        self.result = hints["return"]
        own = list(inspect.signature(handler).parameters.values())[1:]
        self.parameters = msgspec.defstruct(
            self.name,
            [(p.name, hints[p.name], msgspec.NODEFAULT if p.default is p.empty else p.default) for p in own],
            forbid_unknown_fields=True,
        )
        self.lists = {name for name, hint in get_type_hints(handler).items() if get_origin(hint) is list}

    def arguments(self, request: Request) -> tuple[Any, ...]:
        given: dict[str, Any] = {}
        if request.scope["query_string"]:
            for name, value in request.query_params.multi_items():
                if name in self.lists:
                    given.setdefault(name, []).extend(value.split(",") if value else ())
                else:
                    given[name] = value
        given.update(request.path_params)
        try:
            return msgspec.structs.astuple(msgspec.convert(given, self.parameters, strict=False))
        except msgspec.ValidationError as error:
            raise wire.misfit(error) from None


ENDPOINTS: Final[list[Endpoint]] = []


def endpoint(method: str, path: str, *reasons: str, media_type: str = JSON) -> Callable[[Handler], Handler]:
    """Parameters that are not in `path` are the query's. A result of bytes is sent as it is.

    `reasons` are the ways to fail that not every endpoint has.
    """

    def declare(handler: Handler) -> Handler:
        ENDPOINTS.append(Endpoint(method, path, handler, reasons, media_type))
        return handler

    return declare
