"""uvicorn's HTTP/1.1, with a bound on the size of a head and on the time to arrive, and no upgrades."""

import asyncio
from http import HTTPStatus

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from questengine.server import wire
from questengine.server.options import MAX_HEAD
from questengine.server.rejections import Rejection


class Connection(HttpToolsProtocol):
    arrival_seconds: float
    _alarm: asyncio.TimerHandle | None = None
    _is_arriving = False
    _head = 0  # bytes since the last piece of a body, or the end of a request

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._alarm = self.loop.call_later(self.timeout_keep_alive, transport.close)

    def connection_lost(self, exc: Exception | None) -> None:
        self._silence()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        if not self._is_arriving:
            self._silence()
        self._is_arriving = True
        self._head += len(data)
        super().data_received(b"")  # stops its idle timer
        self._parse(bytes(data))
        if self._head > MAX_HEAD:
            self._turn_away("head_too_large", f"the URL and headers are over {MAX_HEAD:,} bytes")
        elif self._is_arriving and self._alarm is None:
            detail = f"a request must arrive whole within {self.arrival_seconds:g} seconds"
            self._alarm = self.loop.call_later(self.arrival_seconds, self._turn_away, "too_slow", detail)

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._head, self._is_arriving = 0, False
            self._silence()
            super().on_message_complete()

    def _parse(self, data: bytes) -> None:
        """Java's client offers HTTP/2 with each request, and the parser would drop the body of those."""
        while True:
            try:
                self.parser.feed_data(data)
                return
            except HttpParserUpgrade as offer:
                kept = [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
                if len(kept) == len(self.headers):  # CONNECT
                    break
                line = b"%s %s HTTP/1.1" % (self.parser.get_method(), self.url)
                data = b"\r\n".join([line, *kept, b"", data[offer.args[0] :]])
                self.parser = HttpRequestParser(self)
            except HttpParserError:
                break
        self.send_400_response("This is not a valid HTTP/1.1 request with one Host header.")

    def _silence(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None

    def _turn_away(self, reason: str, detail: str) -> None:
        # Say why, unless that could pass for the answer to another request, or follow this one's.
        cycle, rejection = self.cycle, Rejection(reason, detail)
        is_next = cycle is None or (
            not cycle.response_started if cycle.more_body else cycle.response_complete
        )
        if is_next and not self.pipeline and not self.transport.is_closing():
            body = wire.write(rejection.body)
            head = (
                f"HTTP/1.1 {rejection.status} {HTTPStatus(rejection.status).phrase}\r\nconnection: close\r\n"
                f"content-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n"
            )
            self.transport.write(head.encode("ascii") + body)
        self.transport.close()
