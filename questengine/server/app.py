"""The ASGI application: the token, the body, the endpoint and the answer, in that order."""

import math
from collections.abc import Mapping
from time import perf_counter
from typing import Final

from starlette.requests import ClientDisconnect, Request
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from questengine.errors import StoreError
from questengine.server import endpoints, wire  # noqa: F401 - importing declares them
from questengine.server.access import Token
from questengine.server.options import BODIES_HELD
from questengine.server.rejections import Rejection, explain, logger
from questengine.server.routing import ENDPOINTS, JSON, Call, Endpoint
from questengine.server.service import Service

QUIET_SECONDS: Final = 10  # between two lines of log about a failing database


class App:
    def __init__(self, service: Service, token: Token) -> None:
        self.service, self._token = service, token
        routes = [Route(each.path, _Handler(self, each), methods=[each.method]) for each in ENDPOINTS]
        self._router = Router(routes, redirect_slashes=False)
        # Nearly every request is for a path with no parameters, and need not be matched against patterns.
        self._plain = {
            (method, route.path): route.endpoint
            for route in routes
            for method in route.methods or ()
            if not route.param_convertors
        }
        self.bytes_held = 0
        self._quiet_until = -math.inf

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = perf_counter(), 200
        scope["app"] = self  # so that the router raises for an unknown path, and does not answer itself
        try:
            if not self._token.admits(scope["headers"]):
                raise Rejection("unauthorized", "send the header `Authorization: Bearer <token>`")
            scope["endpoint"] = handler = self._plain.get((scope["method"], scope["path"]))
            await (handler or self._router)(scope, receive, send)
        except ClientDisconnect:
            return
        except Exception as error:
            rejection = explain(error)
            status = rejection.status
            if isinstance(error, StoreError) and started > self._quiet_until:
                self._quiet_until = started + QUIET_SECONDS
                logger.error("requests are getting 503: %s", error)
            # Its frames hold the body in a cycle, and the collector does not go by bytes.
            error.__traceback__ = error.__context__ = error.__cause__ = None
            await _answer(send, status, JSON, wire.write(rejection.body), rejection.headers)
        name = scope["endpoint"].name if scope.get("endpoint") else "none"
        self.service.metrics.request(name, status).observe(perf_counter() - started)


class _Handler:
    def __init__(self, app: App, endpoint: Endpoint) -> None:
        self._app, self._endpoint, self.name = app, endpoint, endpoint.name
        self._max_body = app.service.options.max_body
        self._has_parameters = bool(endpoint.parameters.__struct_fields__)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, endpoint, request = self._app, self._endpoint, Request(scope, receive)
        arguments = endpoint.arguments(request) if self._has_parameters else ()
        for name, value in scope["headers"]:
            if name == b"content-length" and int(value) > self._max_body:
                raise self._too_large()
        body, more = bytearray(), True
        try:
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                chunk, more = message.get("body", b""), message.get("more_body", False)
                if len(body) + len(chunk) > self._max_body:
                    raise self._too_large()
                if app.bytes_held + len(chunk) > self._max_body * BODIES_HELD:
                    raise Rejection("busy", "too many large bodies are in hand")
                app.bytes_held += len(chunk)
                body += chunk
            result = await endpoint.handler(Call(app.service, request, body), *arguments)
        finally:
            app.bytes_held -= len(body)
        await _answer(
            send, 200, endpoint.media_type, result if endpoint.result is bytes else wire.write(result)
        )

    def _too_large(self) -> Rejection:
        return Rejection("body_too_large", f"the body is over {self._max_body:,} bytes (--max-body)")


async def _answer(
    send: Send, status: int, media_type: str, body: bytes, extra: Mapping[str, str] | None = None
) -> None:
    headers = [(b"content-type", media_type.encode("ascii")), (b"content-length", b"%d" % len(body))]
    if extra:
        headers += [(name.encode("ascii"), value.encode("ascii")) for name, value in extra.items()]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
