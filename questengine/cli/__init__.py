"""The command line: parse, call, render. Start-up imports neither SQLAlchemy nor lupa."""

import gc
from collections.abc import Sequence


def main(args: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    try:
        from questengine.cli import app

        return app.main(args)
    except KeyboardInterrupt:  # while the app loads, or a second time while it reports the first
        return 130


def launch() -> int:
    """`main` as a whole process. Collecting during imports and at exit would take a fifth of its time."""
    gc.set_threshold(250_000)
    code = main()
    gc.freeze()
    return code
