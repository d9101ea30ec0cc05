"""The engine over HTTP."""

import logging
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from ipaddress import ip_address
from typing import Annotated, Final

import typer

from questengine.cli.declare import OPERATE, command
from questengine.cli.failures import Stop
from questengine.cli.invocation import Invocation
from questengine.server.options import Options

EXTRA: Final = ("httptools", "prometheus_client", "starlette", "uvicorn")
DEFAULT: Final = Options()


@command(OPERATE, example="serve\nserve --port 9000 --watch")
def serve(
    cli: Invocation,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")
    ] = 8080,
    watch: Annotated[bool, typer.Option("--watch", help="Reload whenever a file is saved.")] = False,
    allow_code: Annotated[
        bool,
        typer.Option("--allow-code", help="Take Invoke and Execute, which run any function or Lua code."),
    ] = False,
    max_body: Annotated[
        int, typer.Option(min=1, metavar="BYTES", help="The largest request body.")
    ] = DEFAULT.max_body,
    max_batch: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most commands in one request.")
    ] = DEFAULT.max_batch,
    max_queue: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most commands and reads that may wait.")
    ] = DEFAULT.max_queue,
) -> None:
    """Take commands from a game server over HTTP, and run the timers.

    Every request needs a bearer token: QUESTENGINE_TOKEN, or else the one that is made in the world's
    .questengine/token. SIGTERM or Ctrl-C stops it once the requests in hand are answered.
    """
    if not all(map(find_spec, EXTRA)):
        advice = "run `pip install '.[server]'` in questengine's checkout"
        raise Stop("missing_extra", f"serve needs the server extra, which is not installed\n  help: {advice}")
    from questengine.server import access, running
    from questengine.server.service import Service
    from questengine.tools.play.watching import Watcher

    options = Options(allow_code=allow_code, max_body=max_body, max_batch=max_batch, max_queue=max_queue)
    try:
        listener = running.listen(host, port)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise Stop("os_error", f"cannot listen on --host {host} --port {port}: {cause}") from None
    # Before the engine loads, so that a file saved meanwhile is noticed.
    changed_files = partial(Watcher(cli.world).changed, once_still=True) if watch else None
    running.prepare_process()
    with closing(listener), cli.open() as engine:
        try:
            token = access.find_token(engine.world)
        except access.BadToken as error:
            raise Stop("bad_token", str(error)) from None
        if token.is_short:
            cli.warn(f"the token has under {access.SHORT} characters, and could be guessed")
        if not ip_address(listener.getsockname()[0]).is_loopback:
            cli.warn("the token travels unencrypted; keep to a private network, or put a TLS proxy in front")

        def announce() -> None:
            url = running.url_of(listener)
            lines = [f"Serving {engine.world} at {url}", f"The bearer token is in {token.source}."]
            cli.show({"ok": True, "url": url, "token_source": token.source}, lines)
            cli.out.file.flush()

        logging.getLogger("questengine.server").setLevel(logging.INFO)
        service = Service(engine, options, changed_files)
        running.serve_until_stopped(running.Server(service, token, announce), listener)
