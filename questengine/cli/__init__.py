"""The command line: parse, call, render. Start-up imports neither SQLAlchemy nor lupa."""

from questengine.cli.app import main

__all__ = ["main"]
