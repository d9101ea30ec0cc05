"""The command line: parse, call, render. Start-up imports neither SQLAlchemy nor lupa."""

from collections.abc import Sequence


def main(args: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    try:
        from questengine.cli import app

        return app.main(args)
    except KeyboardInterrupt:  # while the app loads, or a second time while it reports the first
        return 130
