"""Simulated players, for load-testing a world's own content."""

from questengine.tools.bots.load import Load, load_test

__all__ = ["Load", "load_test"]
